displayName: Go to login
description: Open the Hacker News sign-in page, for you to sign in.
tags: [auth]
readOnly: true
steps:
  - navigate: https://news.ycombinator.com/login
  - return:
      url: ${{ page.url }}
