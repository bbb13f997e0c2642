description: A mistake.
steps:
  - click: {text: Yes, delete}
  - click: {text: Yes, please, delete, nth: 1}
