description: A mistake.
steps:
  - fill:
      css: input
      with: hello
