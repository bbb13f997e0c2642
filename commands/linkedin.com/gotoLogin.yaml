displayName: Go to login
description: Open the LinkedIn sign-in page, for you to sign in.
tags: [auth]
readOnly: true
steps:
  - navigate: https://www.linkedin.com/login
  - return:
      url: ${{ page.url }}
