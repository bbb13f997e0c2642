displayName: Chat messages
description: The latest messages of one chat room, or of all. Under `otto test` it also gives a stream to follow.
tags: [chat, read, stream]
requiresAuth: true
readOnly: true
inputFields:
  - {name: roomId, type: string, optional: true, notBlank: true, description: One room. Leave it out for all.}
  - {name: limit, type: number, default: 100, clamp: [1, 1000], description: The most messages of each room.}
timeoutPolicy: {defaultMs: 120000}

steps:
  - hook: history
    with: {roomId: "${{ input.roomId }}", limit: "${{ input.limit }}"}

test:
  - hook: position
    as: since
  - call: execute
    as: history
  - return:
      scope: ${{ history.scope }}
      roomId: ${{ history.roomId }}
      totalCount: ${{ history.totalCount }}
      roomCount: ${{ history.roomCount }}
      rooms: ${{ history.rooms }}
      stream:
        listeners:
          - listener: network.http_intercept
            options:
              urlPatterns: ["https://matrix.redditspace.com/_matrix/client/v3/sync*"]
              requestHostAllowlist: [matrix.redditspace.com]
              mode: network
        hook: follow
        with: {roomId: "${{ input.roomId }}", since: "${{ since }}"}
        pollIntervalMs: 2000
