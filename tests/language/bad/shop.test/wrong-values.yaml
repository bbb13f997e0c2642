description: A mistake.
steps:
  - wait: 5
  - click: .a
    timeout: 5000
    optional: maybe
    button: rihgt
  - extract: li
    limit: 1,000
    as: my rows
  - click: {css: a, nth: 0}
  - click:
