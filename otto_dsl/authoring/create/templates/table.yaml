description: Say here what the table holds.
steps:
  - navigate: /stock

  # The headers become the columns' names.
  - extract: table
    # To pick columns, rename them or read numbers, take the "# " off these lines:
    # fields:
    #   name: {column: Plant}
    #   price: {column: Price, type: number}
    # What to click for the next page. A table with no such link ends on the first.
    next: {text: Next}
    as: rows

  - return:
      rows: ${{ rows }}
