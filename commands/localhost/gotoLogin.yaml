displayName: Go to login
description: Open the practice site's sign-in page, for you to sign in.
tags: [practice, auth]
readOnly: true
steps:
  - navigate: /login
  - return:
      url: ${{ page.url }}
