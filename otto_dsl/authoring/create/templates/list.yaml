description: Say here what the list holds.
inputFields:
  # Give it as: limit=10
  - {name: limit, type: number, optional: true, min: 1, description: The most rows to read.}
steps:
  - navigate: /plants

  # Each element that matches is one row. `otto learn` finds these for you, from values that you can see.
  - extract: .plant
    fields:
      # A column's name, then where its text is inside the row.
      name: .name
      price: {css: .price, type: number}
      link: {css: a, attr: href}
    # What to click for the next page. For a list that grows as you scroll, write `scroll: true` instead.
    next: {text: Next}
    limit: ${{ input.limit }}
    as: rows

  - return:
      rows: ${{ rows }}
