description: A mistake.
steps:
  - navigate: https://shop.test${{ input.path }}
  - navigate: https://other.test/
