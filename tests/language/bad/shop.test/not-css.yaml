description: x
steps:
  - click: <button class="btn primary">
  - click: button "Save"
  - click: .btn primary
  - click: {role: buton, name: Save}
  - click: .a // the button
  - fill: Your name
    with: Ada
  - scroll: down
  - extract: .row
    fields:
      link: a@href
