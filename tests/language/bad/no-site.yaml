description: x
steps:
  - navigate: https://www.shop.test/
