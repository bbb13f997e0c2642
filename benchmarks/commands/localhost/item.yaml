description: The title of a page.
inputFields:
  - {name: url, type: string}
steps:
  - navigate: ${{ input.url }}
  - extract: h1
    one: true
    fields: {title: {css: ":scope"}}
