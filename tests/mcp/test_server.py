import base64

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters

from otto_dsl.core import limits
from tests.support.cli import program

SEARCH = """
description: Search the shop.
inputFields:
  - {name: query, type: string, description: What to look for., pattern: "(?i)."}
  - {name: colours, type: array, optional: true}
steps:
  - navigate: https://shop.test/
  - return: ["${{ page.title }}", "${{ input.query }}"]
"""
BUY = "description: Buy.\nsteps:\n  - fetch: /basket\n  - fetch: /buy\n    method: POST"


def with_client(otto, use, *flags):
    async def connected():
        server = StdioServerParameters(command=program(), args=["mcp", *flags], env=otto.env)
        async with Client(server) as client:
            return await use(client)

    otto.write("search.yaml", SEARCH)
    otto.write("buy.yaml", BUY)
    otto.write("broken.yaml", "steps: 5")
    return anyio.run(connected)


def test_the_official_client_lists_the_tools_and_runs_them(otto, web):
    web.page("https://shop.test/", "<title>Shop</title>")
    web.json("https://shop.test/basket", [])
    (otto.folder / "private.txt").write_text("private")

    async def use(client):
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        search, buy = tools["shop_test__search"], tools["shop_test__buy"]
        assert {"tab_open", "dom_extract_markdown", "reddit_com__getPosts"} <= tools.keys()
        assert "shop_test__broken" not in tools
        assert search.input_schema["required"] == ["query"]
        query, colours = search.input_schema["properties"].values()
        assert query == {"type": "string", "description": "What to look for. It must match (?i)."}
        assert colours == {"type": "array", "items": {}}
        assert (search.annotations.read_only_hint, search.annotations.destructive_hint) == (True, False)
        assert (buy.annotations.read_only_hint, buy.annotations.destructive_hint) == (False, True)

        found = await client.call_tool(search.name, {"query": "é"})
        assert found.structured_content == {"result": ["Shop", "é"]}

        mistyped = await client.call_tool(search.name, {"query": 5})
        assert mistyped.is_error
        assert mistyped.structured_content["error"]["code"] == "invalid_command_input_type"

        dry = await client.call_tool(buy.name, {"dryRun": False})
        assert dry.structured_content["dryRun"] is True
        assert "--allow-writes" in dry.content[-1].text

        picture = await client.call_tool("page_screenshot", {"url": "https://shop.test/"})
        assert base64.b64decode(picture.content[0].data).startswith(b"\x89PNG")

        for url in ((otto.folder / "private.txt").as_uri(), "chrome://version"):
            refused = await client.call_tool("dom_extract_text", {"url": url})
            assert refused.structured_content["error"]["code"] == "invalid_url"

        with pytest.raises(MCPError, match="is not a tool"):
            await client.call_tool("command_run", {})

        return (await client.call_tool("tab_open", {})).structured_content["tabSessionId"]

    forgotten_tab = with_client(otto, use)
    assert forgotten_tab not in otto("cmd", "--action", "primitive.tab.query").stdout
    assert not web.requests_to("shop.test/buy")


def test_allow_writes_lets_a_command_commit_unless_its_call_is_cancelled(otto, web):
    web.json("https://shop.test/buy", {"bought": True})

    async def use(client):
        web.route("https://shop.test/basket", lambda request: web.pause())
        async with anyio.create_task_group() as calls:
            calls.start_soon(client.call_tool, "shop_test__buy", {})
            await anyio.to_thread.run_sync(web.wait_for_request, "https://shop.test/basket")
            calls.cancel_scope.cancel()
        web.json("https://shop.test/basket", [])
        assert (await client.call_tool("shop_test__buy", {})).structured_content == {"bought": True}
        assert "shop.test buy failed with cancelled" in otto.plain("logs", "--lines", 5).stdout

    with_client(otto, use, "--allow-writes")
    assert len(web.requests_to("shop.test/buy")) == 1


def test_a_long_result_is_cut_flagged_and_can_be_read_to_its_end(otto, web):
    rows = [{"n": number, "name": "紅茶" * 10} for number in range(1000)]
    web.json("https://shop.test/rows", {"rows": rows, "shop": "Tea"})
    web.page("https://shop.test/long", "<p>" + "word " * 20_000)
    otto.write("rows.yaml", "description: Rows.\nsteps:\n  - fetch: /rows")

    async def use(client):
        first = await client.call_tool("shop_test__rows", {})
        assert sum(len(part.text.encode()) for part in first.content) <= limits.MCP_RESULT_BYTES
        assert "incomplete" in first.content[1].text
        shown, flag = first.structured_content, first.structured_content["_truncated"]
        (cut,) = flag["parts"]
        assert (shown["shop"], cut) == ("Tea", {"path": "/rows", "offset": len(shown["rows"]), "total": 1000})

        asked = {"resultId": flag["resultId"], "path": "/rows", "offset": cut["offset"]}
        rest = await client.call_tool("result_read", asked)
        assert rest.structured_content == {"result": rows[cut["offset"] :]}
        for wrong in ({"resultId": "unknown"}, {"path": "/row"}, {"offset": -1}):
            assert (await client.call_tool("result_read", asked | wrong)).is_error

        page = await client.call_tool("dom_extract_text", {"url": "https://shop.test/long"})
        assert page.structured_content["truncated"] is True

    with_client(otto, use)
    assert len(web.requests_to("shop.test/rows")) == 1
