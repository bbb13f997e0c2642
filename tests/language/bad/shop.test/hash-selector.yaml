description: A mistake.
steps:
  - click: #submit
  - click: form #submit
  - fill: input
    with: Order #123
