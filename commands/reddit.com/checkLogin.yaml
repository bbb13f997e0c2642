displayName: Check login
description: Whether you are signed in to Reddit, and as whom.
tags: [auth]
readOnly: true
steps:
  - fetch: https://www.reddit.com/api/me.json
    query: {raw_json: 1}
    accept: [401, 403]
    errors: {429: reddit_rate_limited}
    as: me
  - return:
      authenticated: ${{ me.data.name is not none }}
      username: ${{ me.data.name }}
