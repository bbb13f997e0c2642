description: A mistake.
steps:
  - set: {count: 3}
  - click: .a
    if: count > 3
  - click: .a
    if: ${{ count }} > 3
  - each: [1]
    where: item > 1
