description: Say here what the search finds.
# Searching changes nothing on the site, so otto may try again when it fails.
readOnly: true
inputFields:
  # Give it as: query="some words"
  - {name: query, type: string, notBlank: true, description: What to search for.}
steps:
  - navigate: /plants

  # Name the box by the grey words in it, or by its label: {label: Search}
  - fill: {placeholder: Search plants}
    with: ${{ input.query }}
  - press: Enter

  # Each element that matches is one result.
  - extract: .plant
    fields:
      title: .name
      link: {css: a, attr: href}
    next: {text: Next}
    # What the site says when it finds nothing. Without this, no results is an error.
    empty: {text: No plants found.}
    as: rows

  - return:
      rows: ${{ rows }}
