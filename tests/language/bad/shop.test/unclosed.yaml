description: A mistake.
steps:
  - click: {text: Save
  - fill: input
    with: "hello
  - click: .a
