displayName: Posts
description: Posts from your home feed, a subreddit or a user, each with its tree of comments.
tags: [posts, read]
requiresAuth: true
readOnly: true
preloadHost: www.reddit.com
inputFields:
  - {name: source, type: string, default: home, enum: [home, subreddit, user], description: Which feed to read.}
  - name: subreddit
    type: string
    requiredWhen: ${{ input.source == 'subreddit' }}
    pattern: '^\s*(/?[rR]/)?[\w+.-]*\w/?\s*$'
    description: The subreddit's name, with or without r/.
  - name: username
    type: string
    requiredWhen: ${{ input.source == 'user' }}
    pattern: '^\s*(/?([uU]|user)/)?[\w-]+/?\s*$'
    description: The user's name, with or without u/.
  - {name: sort, type: string, default: best, enum: [best, hot, new, top, rising], description: "The order. For a user, best means hot."}
  - {name: t, type: string, default: day, enum: [hour, day, week, month, year, all], description: The period for top.}
  - {name: minReturnedPosts, type: number, default: 20, clamp: [1, 100], description: How many posts.}
timeoutPolicy:
  defaultMs: 85000
  scaling: {inputField: minReturnedPosts, baseMs: 45000, perUnitMs: 2000, minMs: 45000, maxMs: 245000}
returns:
  posts: content.post

steps:
  - assert: ${{ input.source != 'user' or input.sort != 'rising' }}
    error: invalid_command_input
    message: Reddit cannot sort a user's posts by "rising".
    hint: Use sort=hot, sort=new or sort=top.
    details: {field: sort}
  - set:
      feeds:
        home: /${{ input.sort }}.json
        subreddit: /r/${{ input.subreddit | match('([\w+.-]+)/?\s*$') }}/${{ input.sort }}.json
        user: /user/${{ input.username | match('([\w-]+)/?\s*$') }}/submitted.json
  - fetch: ${{ feeds[input.source] }}
    query:
      raw_json: 1
      limit: ${{ input.minReturnedPosts | int }}
      sort: ${{ input.sort | replace('best', 'hot') if input.source == 'user' else none }}
      t: ${{ input.t if input.sort == 'top' else none }}
    errors: {429: reddit_rate_limited}
    items: ${{ body.data.children | selectattr('kind', 'eq', 't3') | map(attribute='data') }}
    next:
      after: ${{ body.data.after }}
    uniqueBy: id
    limit: ${{ input.minReturnedPosts | int }}
    parallel: 4
    fields:
      kind: content.post
      id: ${{ item.id }}
      title: ${{ item.title }}
      url: https://www.reddit.com${{ item.permalink }}
      author: ${{ item | shape('author') }}
      publishedAt: ${{ item.created_utc | date }}
      editedAt: ${{ item.edited | date if item.edited is number else none }}
      content: ${{ item.selftext }}
      community: ${{ item.subreddit }}
      score: ${{ item.score }}
      commentCount: ${{ item.num_comments }}
      comments:
        do:
          - fetch: /comments/${{ item.id }}.json
            query: {raw_json: 1, limit: 500}
            items: ${{ body[1].data.children | selectattr('kind', 'eq', 't1') | map(attribute='data') }}
            shape: comment
            optional: true
        default: []
      meta: {site: reddit.com, source: "${{ input.source }}"}
      originalEntity: ${{ item }}
    as: posts

  # For a subreddit that does not exist, Reddit answers with a search.
  - fetch: ${{ feeds.subreddit }}
    if: ${{ input.source == 'subreddit' and not posts }}
    full: true
    as: reply
  - fail: reddit_subreddit_not_found
    if: ${{ reply.url | match('/subreddits/search') }}
    message: Reddit has no subreddit "${{ input.subreddit }}".
  - return:
      posts: ${{ posts }}
