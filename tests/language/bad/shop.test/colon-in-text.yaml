description: A mistake.
steps:
  - fill: input
    with: Note: call first
