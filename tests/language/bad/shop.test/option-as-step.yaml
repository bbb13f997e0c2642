description: A mistake.
steps:
  - fill: input
  - with: hello
