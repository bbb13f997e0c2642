home: https://www.reddit.com/
hosts: [matrix.redditspace.com]
pace: 1s
aliases:
  command.reddit_posts: getPosts
blockedWhen:
  - html:has(input[name=js_challenge])
  # The rate limit's page has the same heading, but it passes with time.
  - xpath: /html[not(head/title = 'Too Many Requests')]/body/h1[normalize-space() = 'whoa there, pardner!']

shapes:
  author:
    id: ${{ item.author_fullname }}
    username: ${{ item.author }}
    displayName: ${{ item.author }}
    platform: reddit

  comment:
    kind: content.post_comment
    id: ${{ item.id }}
    parentPostId: ${{ item.link_id[3:] }}
    parentCommentId: ${{ item.parent_id | match('^t1_(.+)') }}
    author: ${{ item | shape('author') }}
    content: ${{ item.body }}
    publishedAt: ${{ item.created_utc | date }}
    editedAt: ${{ item.edited | date if item.edited is number else none }}
    score: ${{ item.score }}
    depth: ${{ item.depth }}
    # Kind t1 is a comment. The other kind, "more", stands for those that Reddit left out.
    comments: ${{ item.replies.data.children | default([]) | selectattr('kind', 'eq', 't1') | map(attribute='data') | shape('comment') }}
