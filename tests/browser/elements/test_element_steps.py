import pytest

from otto_dsl.core.errors import CommandError


def test_a_saved_element_is_data_and_a_target(run, web):
    web.page(
        "https://shop.test/", """<p data-id="7">Tea <button onclick="this.after('!')">Buy</button></p>"""
    )
    result = run("""
        - deep-query: p
          as: row
        - deep-query: .absent
          as: nothing
        - click: {text: Buy, in: ${{ row }}}
        - deep-query: p
          all: true
          as: after
        - return: [${{ row.attributes['data-id'] }}, ${{ nothing }}, ${{ after[0].text }}]
    """)
    assert result == ["7", None, "Tea Buy!"]


def test_hover_opens_a_menu_and_dialogs_get_the_answer_given(run, web):
    web.page(
        "https://shop.test/",
        """<style>nav:not(:hover) button { display: none }</style><nav>Account
          <button onclick="document.title += prompt()">Rename</button>
          <button onclick="document.title += confirm()">Delete</button></nav>""",
    )
    result = run("""
        - hover: nav
        - click: {text: Rename}
          dialog: accept
          answer: Ada
        - click: {text: Delete}
          dialog: dismiss
        - return: ${{ page.title }}
    """)
    assert result == "Adafalse"


def test_steps_go_on_in_a_popup(run, web):
    web.page("https://shop.test/", '<a href="/receipt" target="_blank">Receipt</a>')
    web.page("https://shop.test/receipt", "<h1>Paid</h1>")
    assert run("- click: a\n  popup: true\n- wait: h1\n- deep-query: h1")["text"] == "Paid"


def test_a_popup_that_closes_itself_hands_back_to_its_opener(run, web):
    web.page("https://shop.test/", """<button onclick="window.open('/ask')">Connect</button>""")
    web.page(
        "https://shop.test/ask", """<p onclick="opener.document.title = 'Yes'; window.close()">Allow</p>"""
    )
    steps = "- click: button\n  popup: true\n- click: p\n- wait: button\n- return: ${{ page.title }}"
    assert run(steps) == "Yes"


def test_files_go_to_a_hidden_input_or_through_a_button(run, web):
    web.page(
        "https://shop.test/",
        """<script>show = async ({target}) => document.body.append(Object.assign(
            document.createElement("p"), {textContent: await target.files[0].text()}))</script>
          <label>Photo <input type="file" hidden onchange="show(event)"></label>
          <button onclick="Object.assign(document.createElement('input'),
            {type: 'file', onchange: show}).click()">
          Attach</button>""",
    )
    (run.folder / "a.txt").write_text("first")
    (run.folder / "b.txt").write_text("second")
    result = run("""
        - upload: {label: Photo}
          with: a.txt
        - wait: {text: first}
        - upload: {text: Attach}
          with: b.txt
        - wait: {text: second}
        - deep-query: p
          all: true
    """)
    assert [paragraph["text"] for paragraph in result] == ["first", "second"]
    with pytest.raises(CommandError, match="There is no file at") as caught:
        run("- upload: input\n  with: absent.txt")
    assert not caught.value.committed


def test_scroll_moves_the_part_of_the_page_that_scrolls(run, web):
    web.page(
        "https://shop.test/",
        """<!doctype html><main style="position: fixed; inset: 0; overflow: auto"
          onscroll="document.title += scrollTop > 8000 ? 'B' : scrollTop ? 'M' : 'T'">
          <div style="height: 5000px"></div><p>Middle</p><div style="height: 5000px"></div></main>""",
    )
    assert run("- scroll: bottom\n- scroll: p\n- scroll: top\n- return: ${{ page.title }}") == "BMT"
