description: The rows of a grid that draws only what is in view.
inputFields:
  - {name: url, type: string}
steps:
  - navigate: ${{ input.url }}
  - extract: {role: grid}
