description: A mistake.
steps:
  - extract: li
    fields:
      a: {css: a, atr: href}
      b: {css: b, type: numbr}
      c: ${{ index }} of them
      d: https://shop.test/
