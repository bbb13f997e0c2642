description: The rows of a list that recycles its elements.
inputFields:
  - {name: url, type: string}
steps:
  - navigate: ${{ input.url }}
  - extract: .row
    fields: {title: .title, maker: .maker, price: .price, stock: .stock}
    scroll: true
