description: A mistake.
steps:
  - navigate: /
  -click: .a
  - fill: input
    with:hello
  - click:.a
  - click: {text:Save}
