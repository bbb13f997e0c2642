description: The practice shop's stock table, from all of its pages.
tags: [practice]
steps:
  - navigate: /stock
  - extract: table.stock tbody tr
    fields:
      plant: {column: Plant}
      code: {column: Code}
      price: {column: Price, type: number}
      inStock: {column: In stock, type: number}
    next: {text: Next}
    as: stock
  - return:
      stock: ${{ stock }}
