def test_text_follows_shadow_roots_and_slots_in_the_order_shown(browser):
    browser.show("""<article><x-post><template shadowrootmode="open"><style>p { margin: 0 }</style>
        <h2><slot name="title">Untitled</slot></h2>
        <div>by <slot name="author">nobody</slot>!</div><slot></slot>
      </template><p>Body <i hidden>draft</i> text</p>
      <b slot="title">Tea</b><i slot="unused">Unused</i></x-post></article>""")
    assert browser.text("article") == "Tea\nby nobody!\n\nBody text"


def test_a_shadow_root_changes_nothing_about_how_text_is_laid_out(browser):
    content = """<p>One  <b>two</b><br>three</p><ul><li>a<li style="visibility: hidden">b<li>c</ul>
      <pre>x  y</pre><table><tr><td>1<td>2<tr><td>3<td>4</table>
      <details><summary>More</summary>Folded</details>"""
    browser.show(
        f'<div id="a">{content}</div><div id="b"><template shadowrootmode="open">{content}</template></div>'
    )
    assert browser.text("#b") == browser.text("#a")


def test_text_that_waits_to_be_laid_out_until_scrolled_to_is_read(browser):
    browser.show(
        '<div style="height: 9000px"></div><div style="content-visibility: auto"><p>Far below</p></div>'
    )
    assert browser.text("p") == "Far below"
