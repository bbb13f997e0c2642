def test_steps_go_back_and_forth_between_a_tab_and_its_popup(run, web):
    web.page("https://shop.test/", "<a href=/code target=_blank>Code</a><input>")
    web.page("https://shop.test/code", "<p onclick=this.textContent++>41</p>")
    steps = """
    - click: a
      popup: true
    - click: p
    - switch-tab: first
    - fill: input
      with: ${{ page.url }}
    - switch-tab: popup
    - {extract: p, one: true, as: code}
    - switch-tab: first
    - {extract: input, one: true, as: typed}
    - return: ${{ [code, typed] }}"""
    assert run(steps) == ["42", "https://shop.test/"]
    assert len(web.requests_to("*/code")) == 1


def test_there_must_be_a_popup_to_switch_to(run, web, fails):
    web.page("https://shop.test/", "Shop")
    with fails("popup_not_opened"):
        run("- switch-tab: popup\n  timeout: 200ms")
