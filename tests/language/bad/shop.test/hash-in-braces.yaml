description: A mistake.
steps:
  - click: {css: #submit}
