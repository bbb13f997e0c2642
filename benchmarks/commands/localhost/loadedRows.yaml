description: The rows of the page that the tab shows.
steps:
  - extract: .row
    fields: {title: .title, maker: .maker, price: .price, stock: .stock}
