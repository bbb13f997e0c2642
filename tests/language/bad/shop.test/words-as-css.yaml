description: A mistake.
steps:
  - click: Sign in
  - click: Search
  - click: Yes, delete
  - click: checkout
  - click: Next >
  - wait: Thank you!
