"""otto's peers, each doing the benchmark's work as its own experts would write it."""

# The peers reach localhost, which has no dot in it, and nothing else.
BROWSER_ARGS = ["--no-proxy-server", "--host-resolver-rules=MAP *.* ~NOTFOUND"]

READ_ROWS = """[...document.querySelectorAll(".row")].map((row) => ({
  title: row.querySelector(".title").innerText,
  maker: row.querySelector(".maker").innerText,
  price: row.querySelector(".price").innerText,
  stock: row.querySelector(".stock").innerText,
}))"""
