displayName: Check login
description: Whether you are signed in to Google.
tags: [auth]
readOnly: true
steps:
  - navigate: https://www.google.com/
  - deep-query: a[href*="accounts.google.com/SignOutOptions"], a[href*="accounts.google.com/Logout"]
    as: account
  - return:
      authenticated: ${{ account is not none }}
