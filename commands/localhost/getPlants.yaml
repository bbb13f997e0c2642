description: Plants in the practice shop.
tags: [practice]
inputFields:
  - {name: search, type: string, optional: true, description: Part of a name.}
steps:
  - navigate: /plants
    query:
      q: ${{ input.search }}
  - extract: .plant
    fields:
      name: .name
      species: .species
      price: {css: .price, type: number}
    next: {text: Next}
    empty: {text: No plants found.}
    as: plants
  - return:
      plants: ${{ plants }}
