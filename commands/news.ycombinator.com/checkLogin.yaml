displayName: Check login
description: Whether you are signed in to Hacker News.
tags: [auth]
readOnly: true
steps:
  - navigate: https://news.ycombinator.com/
  - deep-query: .pagetop a[href^="logout"], a#logout
    as: logout
  - return:
      authenticated: ${{ logout is not none }}
