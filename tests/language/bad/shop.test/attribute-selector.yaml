description: A mistake.
steps:
  - click: [disabled]
  - click: [name=q] input
  - click: {css: a[href], nth: 1}
