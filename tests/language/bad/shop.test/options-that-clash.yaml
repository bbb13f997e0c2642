description: A mistake.
steps:
  - fetch: /a
    json: {a: 1}
    form: {a: 1}
    maxPages: 3
  - extract: li
    fields:
      a: {attr: href, html: true}
