description: A mistake.
steps:
  - call: calls-itself
