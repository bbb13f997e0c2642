description: A mistake.
steps:
  - fill: input
    with: {{ page.title }}
  - navigate: /items/{{ now }}
  - navigate: /items/${input.id}
