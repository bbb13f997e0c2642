description: x
steps:
  - extract: .row
    fields:
      title: h2
      "where": .place
      next: a.more
      limit: 10
