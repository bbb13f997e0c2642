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
      roomId: ${{ input.roomId | match('\\S+') }}
      username: ${{ none if roomId else input.username | match('([\\w-]+)/?\\s*$') }}
  - navigate: https://www.reddit.com/chat/room/${{ roomId }}
    if: ${{ roomId }}
  - call: _startChat
    if: ${{ username }}
    with: {username: ${{ username }}}
  - fill: rs-message-composer textarea
    with: ${{ input.message }}

  # The page shows a message before it is sent, so only the server's answer is proof.
  - intercept: https://matrix.redditspace.com/*/send/m.room.message/*
    do:
      - click: {css: rs-message-composer button, name: [Send, Send message]}
        commit: true
    timeout: 20s
    error: reddit_chat_send_unconfirmed
    as: replies
  - set:
      reply: ${{ replies | last }}
  - assert: ${{ reply.status != 429 }}
    error: reddit_rate_limited
    message: Reddit refused the message, because you have sent too many.
  - assert: ${{ reply.json.event_id }}
    error: reddit_chat_send_unconfirmed
    message: "Reddit did not confirm the message: ${{ reply.json.error or reply.error or reply.status }}"
    hint: Look at the chat before you try again; the message may be there.
  - return:
      sent: true
      roomId: ${{ reply.url | match('/rooms/([^/]+)/') | replace('%21', '!') | replace('%3A', ':') }}
      username: ${{ username }}
