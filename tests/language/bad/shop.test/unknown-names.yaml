description: A mistake.
steps:
  - extract: li
    fields: {price: .price}
    where: ${{ prise > 3 }}
    as: rows
  - set: {a: ${{ row }}, b: ${{ later }}, c: ${{ item }}}
  - each: ${{ rows }}
    where: ${{ price }}
    as: later
