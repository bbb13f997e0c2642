"""A site with one command that reads and one that posts, and batches of them."""

from tests.support.web import Reply

PRICE = """
description: A plant's price.
inputFields:
  - {name: plant, type: string}
steps:
  - navigate: https://shop.test/plants/${{ input.plant }}
  - extract: main
    one: true
    fields: {price: b}
    timeout: 5s
"""
ORDER = """
description: Order a plant.
inputFields:
  - {name: plant, type: string}
steps:
  - fetch: https://shop.test/orders
    json: {plant: "${{ input.plant }}"}
    commit: true
"""


class Shop:
    """`on_page` and `on_order` get a plant's name, and may block or give another answer."""

    def __init__(self, otto, web):
        self.otto, self.web = otto, web
        self.on_page = self.on_order = lambda plant: None
        otto.write("price.yaml", PRICE)
        otto.write("order.yaml", ORDER)
        self.site("pace: 0s")
        web.route("https://shop.test/plants/*", self._page)
        web.route(
            "https://shop.test/orders", lambda request: self.on_order(request.json["plant"]) or {"ok": 1}
        )

    def site(self, text):
        self.otto.write("site.yaml", text)

    def line(self, command, plants, *flags):
        """Write the file of inputs, and give the arguments of its batch."""
        (self.otto.folder / "plants.csv").write_text("\n".join(["Plant", *plants]), "utf-8")
        return ("batch", "shop.test", command, "--inputs", "plants.csv", *flags)

    def batch(self, command, plants, *flags):
        return self.otto(*self.line(command, plants, *flags))

    @property
    def ordered(self):
        return [request.json["plant"] for request in self.web.requests_to("https://shop.test/orders")]

    @property
    def visited(self):
        return [_plant(request) for request in self.web.requests_to("https://shop.test/plants/*")]

    def _page(self, request):
        return self.on_page(_plant(request)) or Reply(f"<main><b>price of {_plant(request)}</b></main>")


def statuses(outcome):
    return [row["status"] for row in outcome.envelope["value"]["rows"]]


def _plant(request):
    return request.path.rpartition("/")[2]
