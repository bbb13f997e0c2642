displayName: Posts
description: Posts from your LinkedIn feed or from a search, without the promoted and suggested ones.
tags: [posts, read]
requiresAuth: true
requiresDebuggerFocus: true
readOnly: true
inputFields:
  - {name: source, type: string, default: home, enum: [home, search], description: Your feed or a search.}
  - {name: keyword, type: string, requiredWhen: ${{ input.source == 'search' }}, description: What to search for.}
  - {name: sort, type: string, default: top, enum: [top, latest], description: The order of a search.}
  - {name: t, type: string, default: day, enum: [day, week, month], description: How far back a search goes.}
  - {name: minReturnedPosts, type: number, default: 5, clamp: [1, 200], description: How many posts.}
  - name: getClipboardPermission
    type: boolean
    default: false
    description: Take one post, and wait for you to allow the clipboard if the browser asks.
timeoutPolicy:
  defaultMs: 60000
  scaling: {inputField: minReturnedPosts, baseMs: 45000, perUnitMs: 4000, minMs: 45000, maxMs: 300000}
returns:
  posts: content.post

steps:
  # checkLogin has just opened the feed, unless it was skipped.
  - navigate: https://www.linkedin.com/feed/
    if: ${{ input.source == 'home' and (authMode == 'skip' or (page.url | url).path != '/feed/') }}
  - set:
      orders: {top: relevance, latest: date_posted}
      periods: {day: past-24h, week: past-week, month: past-month}
  - navigate: https://www.linkedin.com/search/results/content/
    if: ${{ input.source == 'search' }}
    query:
      keywords: ${{ input.keyword }}
      origin: FACETED_SEARCH
      sortBy: '["${{ orders[input.sort] }}"]'
      datePosted: '["${{ periods[input.t] }}"]'

  - call: _readFeed
    with:
      limit: ${{ 1 if input.getClipboardPermission else input.minReturnedPosts | int }}
      waitForPermission: ${{ input.getClipboardPermission }}
    as: found
  - assert: ${{ not found or found | selectattr('url') }}
    error: linkedin_post_link_missing
    message: '"Copy link to post" did not give the address of any post.'

  - each: ${{ found | selectattr('url') }}
    fields:
      kind: content.post
      id: linkedin:${{ item.url | match('([^/]+)/?$') }}
      title: ""
      url: ${{ item.url }}
      author:
        id: ${{ item.profileUrl | match('linkedin\.com/(\w+/[^/]+)') }}
        username: ${{ item.profileUrl | match('linkedin\.com/\w+/([^/]+)') }}
        displayName: ${{ item.author }}
        platform: linkedin
        originalEntity: {profileUrl: "${{ item.profileUrl }}"}
      publishedAt: ${{ item.age | date }}
      editedAt: null
      content: ${{ item.content }}
      community: null
      score: ${{ item.others + 1 if item.others else item.reactions }}
      commentCount: ${{ item.comments }}
      comments: []
      meta: {site: linkedin.com, source: "${{ input.source }}"}
    uniqueBy: url
    as: posts
  - return:
      posts: ${{ posts }}
