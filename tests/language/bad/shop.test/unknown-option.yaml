description: A mistake.
steps:
  - fill: input
    wiht: x
  - click: a
    text: Next
  - click: {txt: Next}
