displayName: Check login
description: Whether you are signed in to LinkedIn.
tags: [auth]
readOnly: true
steps:
  - navigate: https://www.linkedin.com/feed/
    accept: [401, 403, 999]
  - return: {authenticated: false}
    if: {url: '^https://[^/]+(/uas)?/(login|signup|authwall|checkpoint)'}
  - fetch: https://www.linkedin.com/litms/api/metadata/user
    accept: [401, 403, 404]
    full: true
    as: reply
  - return:
      # Without this service, having reached the feed is the answer.
      authenticated: ${{ reply.body.client.isUserLoggedIn | default(reply.status == 404) }}
