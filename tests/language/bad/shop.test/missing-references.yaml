description: A mistake.
steps:
  - call: helper
  - call: execute
  - hook: history
  - each: []
    shape: comment
