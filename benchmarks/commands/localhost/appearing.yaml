description: Click each button as it appears.
inputFields:
  - {name: url, type: string}
  - {name: turns, type: number}
steps:
  - navigate: ${{ input.url }}
  - each: ${{ range(input.turns) }}
    do:
      - click: "#turn${{ item }}"
  - extract: output
    one: true
