description: Products of aisle NUMBER that match a search.
readOnly: true
inputFields:
  - name: query
    type: string
    description: What to search for.
  - name: limit
    type: number
    default: 30
steps:
  - navigate: https://shop.test/aisle/NUMBER
  - fill: {label: Search}
    with: ${{ input.query }}
  - click: {role: button, name: Search}
  - extract: .aisle-NUMBER .product
    fields:
      name: h2
      link: {css: a, attr: href}
      price: {css: .price, type: number}
    where: ${{ price > NUMBER }}
    next: {text: Next}
    limit: ${{ input.limit }}
    as: products
  - return:
      products: ${{ products }}
