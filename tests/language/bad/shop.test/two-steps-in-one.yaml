description: A mistake.
steps:
  - navigate: /
    click: .a
