description: A mistake.
steps:
  - fill: input
    with: @ada
  - fill: input
    with: *bold*
  - fill: input
    with: !important
  - fill: input
    with: &nbsp
  - extract: li
    fields:
      link: > a
