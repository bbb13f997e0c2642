description: Open a direct chat with exactly this user.
inputFields:
  - {name: username, type: string}
steps:
  - navigate: https://www.reddit.com/chat/
    errors: {429: reddit_rate_limited}
  - click: {css: 'a[href$="/room/create"]', nth: 1}
    readOnly: true
  - fill: rs-users-multiselect input
    with: ${{ input.username }}
    readOnly: true

  # Reddit also suggests users with similar names, often first.
  - choose:
      - when: &user {css: .search-results li, matches: '^(/?u/)?${{ input.username }}(?![\w.-])'}
        do: []
    timeout: 8s
    otherwise:
      - fail: reddit_user_not_found
        message: Reddit's chat knows no user "${{ input.username }}".
        hint: Check the spelling.
  - fail: reddit_user_unmessageable
    if: {<<: *user, css: ".search-results li:is([aria-disabled=true], :has([aria-disabled=true]))"}
    message: ${{ input.username }} does not accept chat messages from you.
  - click: *user
    readOnly: true

  - set:
      formUrl: ${{ page.url }}
  - deep-query: rs-message-composer textarea
    as: otherChat
  # This invites the user, so a dry run stops here.
  - click:
      in: rs-direct-chat-creation
      anyOf: [{css: button, matches: ^(create|start)}, "button[aria-label^=create i]", "button[type=submit]"]
    commit: true
  - name: Wait for the new chat, and take no other for it
    choose:
      - when: {css: "faceplate-banner:is([appearance=error], :not([appearance]))", matches: invit}
        do:
          - fail: reddit_rate_limited
            message: Reddit says that you have sent too many chat invites.
      - when: ${{ page.url != formUrl and page.url | match('/(room|user)/(?!create)') }}
        do: []
      - when: {css: rs-message-composer textarea, nth: "${{ 2 if otherChat.visible else 1 }}"}
        do: []
    timeout: 20s
    otherwise:
      - fail: reddit_chat_send_unconfirmed
        message: Reddit did not open the new chat, so the message was not sent. The invite may have been.
