description: A mistake.
steps:
  - navigate /
  - fill: input
    with hello
