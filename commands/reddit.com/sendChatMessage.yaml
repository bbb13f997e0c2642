displayName: Send a chat message
description: Send a chat message to a room or to a user, once, and confirm that Reddit took it.
tags: [chat, write]
requiresAuth: true
requiresDebuggerFocus: true
inputFields:
  - {name: message, type: string, notBlank: true, description: The text of the message.}
  - {name: roomId, type: string, optional: true, description: "The room's id, as getChatMessages gives it."}
  - name: username
    type: string
    optional: true
    pattern: '^\s*(/?([uU]|user)/)?[\w-]+/?\s*$'
    description: Whom to start a chat with, with or without u/. Used when there is no roomId.
inputAtLeastOneOf: [roomId, username]
timeoutPolicy: {defaultMs: 90000}

steps:
  - set:
      roomId: ${{ input.roomId | match('\S+') }}
      username: ${{ none if roomId else input.username | match('([\w-]+)/?\s*$') }}
  - navigate: https://www.reddit.com/chat/room/${{ roomId }}
    if: ${{ roomId }}
    errors: {429: reddit_rate_limited}
  - call: _startChat
    if: ${{ username }}
    with: {username: "${{ username }}"}
  - fill: rs-message-composer textarea
    with: ${{ input.message }}
    readOnly: true
  - wait: &send
      in: rs-message-composer
      anyOf: ["button[aria-label^=send i]", {css: button, matches: ^send}, "button[type=submit]"]
    state: enabled

  # The page shows a message before it is sent, so only the server's answer is proof.
  - intercept: ["https://matrix.redditspace.com/*/send/*", "https://*.reddit.com/*"]
    sending: ${{ input.message }}
    do:
      - click: *send
        commit: true
    until: &tooManyInvites {css: "faceplate-banner:is([appearance=error], :not([appearance]))", matches: invit}
    timeout: 20s
    error: reddit_chat_send_unconfirmed
    as: replies
  - set:
      reply: ${{ replies | selectattr('url', 'containing', '/send/') | last or replies | last }}
      sent: ${{ reply.ok and not reply.json.error }}
  - deep-query: *tooManyInvites
    as: banner
  - assert: ${{ sent or (reply.status != 429 and not banner.visible) }}
    error: reddit_rate_limited
    message: Reddit refused the message, because you have sent too many messages or invites.
  - assert: ${{ sent }}
    error: reddit_chat_send_unconfirmed
    message: "Reddit did not confirm the message: ${{ reply.json.error or reply.error or reply.status }}"
    hint: Look at the chat before you try again; the message may be there.
  - return:
      sent: true
      roomId: ${{ roomId or (reply.url | match('/rooms/([^/]+)/') or page.url | match('/room/(?!create)([^/?#]+)')) | urldecode }}
      username: ${{ username }}
