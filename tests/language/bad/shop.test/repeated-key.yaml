description: A mistake.
steps:
  - click: .a
    click: .b
