description: Choose from a list that the page draws itself.
inputFields:
  - {name: url, type: string}
  - {name: option, type: string}
steps:
  - navigate: ${{ input.url }}
  - select: {label: Choice}
    with: ${{ input.option }}
  - extract: "#box"
    one: true
