displayName: Go to login
description: Open the Google sign-in page, for you to sign in.
tags: [auth]
readOnly: true
steps:
  - navigate: https://accounts.google.com/ServiceLogin
  - return:
      url: ${{ page.url }}
