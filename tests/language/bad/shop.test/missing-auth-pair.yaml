description: x
requiresAuth: true
steps:
  - navigate: /
