description: x
inputFields:
  - {name: query, type: string}
steps:
  - fill: input.query
    with: input.query
  - extract: .row
    limit: $input.query
    as: rows
  - each: rows
    fields:
      title: title
      price: item.price
      word: "item.price"
  - emit: ${rows}
  - return: {rows: rows, kind: rows}
