displayName: Front page
description: Stories on the Hacker News front page.
tags: [news, read]
readOnly: true
inputFields:
  - name: limit
    type: number
    default: 30
    min: 1
    description: How many stories. A page holds 30; otto follows "More" for the rest.
steps:
  - navigate: https://news.ycombinator.com/
  - extract: tr.athing
    fields:
      title: .titleline > a, a.titlelink, a.storylink
      href: {css: ".titleline > a, a.titlelink, a.storylink", attr: href}
      id: {attr: id}
      rank: {css: .rank, type: number, default: null}
      # A job has no score, author or comments.
      score: {css: + tr .score, type: number, default: null}
      author: {css: + tr .hnuser, default: null}
      _comments: {css: '+ tr a[href*="item?id="]', contains: [comment, discuss], default: null}
      comments: ${{ 0 if _comments == 'discuss' else _comments | number }}
      publishedAt: {css: + tr .age, attr: title, match: '^\S+', type: date, default: null}
    # A story can slip to the next page while otto reads this one.
    uniqueBy: id
    next: a.morelink
    limit: ${{ input.limit | int }}
    as: stories
  - return:
      stories: ${{ stories }}
