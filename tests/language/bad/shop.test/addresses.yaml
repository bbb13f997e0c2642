description: x
steps:
  - navigate: htps://shop.test/a
  - navigate: https//shop.test/a
  - navigate: about:blank
  - return: ${{ page.titel }}
