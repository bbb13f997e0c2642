displayName: Go to login
description: Open the Reddit sign-in page, for you to sign in.
tags: [auth]
readOnly: true
steps:
  - navigate: https://www.reddit.com/login/
  - return:
      url: ${{ page.url }}
