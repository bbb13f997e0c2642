description: x
inputs: []
steps:
  - goto: https://shop.test
  - fill: input
    text: hello
  - scrape: .row
  - if: .banner
    then:
      - click: .close
  - click: {selector: .a}
  - click: {button: Save}
  - return: ${{ len(page.title) }}
