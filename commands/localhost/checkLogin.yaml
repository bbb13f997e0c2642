displayName: Check login
description: Whether you are signed in to the practice site.
tags: [practice, auth]
readOnly: true
steps:
  - navigate: /
  - deep-query: {role: button, name: Sign out}
    as: signOut
  - return:
      authenticated: ${{ signOut is not none }}
