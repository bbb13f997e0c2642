description: Fill in each field, then click each button.
inputFields:
  - {name: url, type: string}
  - {name: texts, type: array}
  - {name: buttons, type: number}
steps:
  - navigate: ${{ input.url }}
  - each: ${{ input.texts }}
    do:
      - fill: "#field${{ index - 1 }}"
        with: ${{ item }}
  - each: ${{ range(input.buttons) }}
    do:
      - click: "#button${{ item }}"
  - extract: "#receipt"
    one: true
