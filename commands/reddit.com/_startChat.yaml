description: Open a direct chat with exactly this user.
inputFields:
  - {name: username, type: string}
steps:
  - set:
      banner: {css: faceplate-banner, matches: 'invit'}
  - navigate: https://www.reddit.com/chat/
  - click: {css: 'a[href$="/room/create"]', nth: 1}
  - fill: rs-users-multiselect input
    with: ${{ input.username }}

  # Reddit also suggests users with similar names, often first.
  - choose:
      - when: &user {css: .search-results li, matches: '^(u/)?${{ input.username }}( |$)'}
        do:
          - deep-query: *user
            as: user
    timeout: 5s
    otherwise:
      - fail: reddit_user_not_found
        message: Reddit's chat knows no user "${{ input.username }}".
        hint: Check the spelling.
  - assert: ${{ user.attributes['aria-disabled'] != 'true' }}
    error: reddit_user_unmessageable
    message: ${{ input.username }} does not accept chat messages from you.
  - click: *user

  # This invites the user, so a dry run stops here.
  - click: {css: rs-direct-chat-creation button, matches: '^(create|start)'}
    commit: true
  - choose:
      - when: ${{ banner }}
        do:
          - fail: reddit_rate_limited
            message: Reddit says that you have sent too many chat invites.
      - when: {url: '/(room/(?!create)|user/)'}
        do: []
