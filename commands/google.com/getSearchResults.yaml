displayName: Search results
description: Google's results for a search, ads included, in the order of the page.
tags: [search, read]
readOnly: true
inputFields:
  - {name: query, type: string, notBlank: true, description: What to search for.}
  - {name: pages, type: number, default: 1, clamp: [1, 5], description: The most pages of results to read.}
  - {name: limit, type: number, default: 10, clamp: [1, 100], description: "The most results, over all pages."}
returns:
  results: content.search_result
steps:
  - set: {found: [], next: null}
  - repeat: ${{ input.pages | int }}
    do:
      # Where a page has no "Next" link, only asking tells whether there is more.
      - set:
          isSure: ${{ index == 1 or next is not none }}
          hadNext: ${{ next is not none }}
      - navigate: https://www.google.com/search
        query:
          q: ${{ input.query }}
          start: ${{ (index - 1) * 10 or none }}
        accept: ${{ [] if isSure else [404] }}
      - deep-query: a h3
        as: heading
      - call: _readPage
        if: ${{ isSure or heading }}
        as: rows
      - deep-query: a#pnnext
        as: next
      - each: ${{ found + (rows or []) }}
        uniqueBy: [title, href]
        limit: ${{ input.limit | int }}
        as: more
      - set:
          isLast: ${{ more == found or (hadNext and not next) }}
          found: ${{ more }}
    until: ${{ isLast or index >= input.pages | int or found | length >= input.limit | int }}

  - each: ${{ found }}
    parallel: 8
    fields:
      kind: content.search_result
      id: google:${{ index }}
      title: ${{ item.title }}
      url:
        do:
          - call: _destination
            with: {link: "${{ item.href }}"}
      description: ${{ item.description }}
      links:
        do:
          - each: ${{ item.links }}
            fields:
              text: ${{ item.text }}
              url:
                do:
                  - call: _destination
                    with: {link: "${{ item.href }}"}
      image: ${{ item.image }}
      rank: ${{ index }}
      isAd: ${{ item.isAd }}
      meta: {site: google.com, source: search}
    as: results

  - return:
      query: ${{ input.query }}
      results: ${{ results }}
