"""otto's peers, each doing the benchmark's work as its own experts would write it."""

# The peers reach localhost, which has no dot in it, and 127.0.0.1, and nothing else.
BROWSER_ARGS = ["--no-proxy-server", "--host-resolver-rules=MAP *.* ~NOTFOUND, EXCLUDE 127.0.0.1"]

GITEA_LINKS = "#issue-list .issue-title"
GITEA_NEXT = ".pagination a.navigation[href]:has(.octicon-chevron-right)"
GITEA_NOTE = ".first .render-content"

READ_ISSUE = f"""({{
  title: document.querySelector("meta[property='og:title']").content,
  note: document.querySelector("{GITEA_NOTE}").innerText,
}})"""

READ_ROWS = """[...document.querySelectorAll(".row")].map((row) => ({
  title: row.querySelector(".title").innerText,
  maker: row.querySelector(".maker").innerText,
  price: row.querySelector(".price").innerText,
  stock: row.querySelector(".stock").innerText,
}))"""

READ_PRODUCT = """({
  title: document.querySelector("h1").innerText,
  price: document.querySelector(".price").innerText,
  sku: document.querySelector(".sku").innerText,
})"""
