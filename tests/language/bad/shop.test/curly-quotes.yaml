description: A mistake.
steps:
  - fill: input[name=“q”]
    with: “hello”
  - return: ${{ page.title == ‘Shop’ }}
