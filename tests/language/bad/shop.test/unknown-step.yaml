description: A mistake.
steps:
  - clik: {text: Add to basket}
  - Navigate: /
  - frobnicate: x
