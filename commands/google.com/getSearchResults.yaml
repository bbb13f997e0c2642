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
  - navigate: https://www.google.com/search
    query: {q: ${{ input.query }}}

  # The consent dialog only lies over the results, so it is left for you to answer.
  - extract: >-
      :is(a[jsname=UWckNb], a[href^="/url?"]):has(h3):not(.related-question-pair *, [data-text-ad] *),
      [data-text-ad]
    fields:
      title: h3, [role=heading]
      href: {css: ":scope[href], a:has(h3, [role=heading])", attr: href}
      isAd: {css: ":scope[data-text-ad]", exists: true}
      description:
        in: &box {xpath: "ancestor-or-self::*[@data-snc or @data-text-ad or @data-hveid][1][count(.//h3) < 2]"}
        css: "[data-snf=nke7rc], .VwiC3b, .p4wth"
        without: a.vzmbzf, a[href*="#:~:text="]  # "Read more"
        default: null
      image: {in: *box, css: "[data-snf]:not(:has(h3)) img", attr: src, default: null}
      links:
        in: *box
        css: "[data-snf=gdePb] a[href], .HiHjCd a[href], a.aphJLc"
        all: true
        fields:
          text: {anyOf: [.aFn4tc, ":scope"]}
          href: {attr: href}
        default: []
    empty: "#center_col:not(:has(#search a[href])) :is(#topstuff, #botstuff) :is(p, [role=heading])"
    uniqueBy: [title, href]
    next: a#pnnext
    maxPages: ${{ input.pages }}
    limit: ${{ input.limit }}
    as: found

  - each: ${{ found }}
    parallel: 8
    fields:
      kind: content.search_result
      id: google:${{ index }}
      title: ${{ item.title }}
      url:
        do:
          - call: _destination
            with: {link: ${{ item.href }}}
      description: ${{ item.description }}
      links:
        do:
          - each: ${{ item.links }}
            fields:
              text: ${{ item.text }}
              url:
                do:
                  - call: _destination
                    with: {link: ${{ item.href }}}
      image: ${{ item.image }}
      rank: ${{ index }}
      isAd: ${{ item.isAd }}
      meta: {site: google.com, source: search}
    as: results

  - return:
      query: ${{ input.query }}
      results: ${{ results }}
