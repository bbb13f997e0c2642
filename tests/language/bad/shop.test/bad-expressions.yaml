description: A mistake.
steps:
  - set:
      a: ${{ now | uper }}
      b: ${{ now && now }}
      c: ${{ now.upper() }}
      d: ${{ now | replace }}
      e: ${{ now }
      f: ${{ now is nil }}
      g: ${{ now | map('title2') }}
      h: ${{ now = 1 }}
      i: ${{ }}
