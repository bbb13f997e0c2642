description: A mistake.
steps:
  - click: {xpath: '//a['}
  - click: {xpath: "//a[ends-with(@href, 'x')]"}
