description: x
steps:
  - extract: .row
    fields:
    title: h2
    price: .price
  - repeat: 3
    do:
    click: .more
