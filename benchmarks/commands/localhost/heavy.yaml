description: How many of a page's scripts ran.
inputFields:
  - {name: url, type: string}
steps:
  - navigate: ${{ input.url }}
  - extract: "#ran.ready"
    one: true
