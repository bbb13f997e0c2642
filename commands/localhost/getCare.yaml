description: How to look after each plant that a search finds, read from the plant's own page.
tags: [practice]
inputFields:
  - {name: search, type: string, description: Part of a name.}
steps:
  - navigate: /plants
    query:
      q: ${{ input.search }}
  - extract: .plant
    fields:
      name: .name
      url: {css: .name a, attr: href}
      care:
        do:
          - navigate: ${{ url }}
          - extract: .details
            one: true
            fields:
              light: .light
              water: .water
    next: {text: Next}
    empty: {text: No plants found.}
    as: plants
  - return:
      plants: ${{ plants }}
