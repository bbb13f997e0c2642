description: A mistake.
steps:
  - fill: input
    with: 'it's'
  - wait: {url: x}
    name: "\d+"
