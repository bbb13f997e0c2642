description: x
steps:
  - extract: .row
    fields: {title: h2, price: .price}
    sortBy: [title, -prise]
    uniqueBy: link
