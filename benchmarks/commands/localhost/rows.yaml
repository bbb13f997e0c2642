description: The rows of one page.
inputFields:
  - {name: url, type: string}
steps:
  - navigate: ${{ input.url }}
  - extract: .row
    fields: {title: .title, maker: .maker, price: .price, stock: .stock}
