description: Where a link on a results page leads. Google wraps some in /url, and hides others behind /goto.
readOnly: true
inputFields:
  - {name: link, type: string, optional: true}
steps:
  - set:
      wrapper: ${{ input.link | match('^https://(?:www\.)?google\.com/(url|goto)\?') }}
  - return: ${{ input.link }}
    if: ${{ not wrapper }}

  - fetch: ${{ input.link }}
    if: ${{ wrapper == 'goto' }}
    redirects: false
    full: true
    timeout: 5s
    optional: true
    as: reply
  - set:
      query: ${{ (input.link | url).query }}
      address: ${{ reply.headers.location if wrapper == 'goto' else query.q or query.url }}
  - return: ${{ address }}
    if: ${{ address | match('^https?://(?!www\.google\.com/sorry/|consent\.google\.com/).') }}

  - warn: Google did not say where some links lead, so they are given as Google's own /${{ wrapper }} links.
  - return: ${{ input.link }}
