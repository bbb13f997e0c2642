displayName: User
description: A Reddit user's profile, by name or by id. With neither, your own.
tags: [users, read]
readOnly: true
inputFields:
  - name: username
    type: string
    optional: true
    pattern: '^\s*(/?([uU]|user)/)?[\w-]+/?\s*$'
    description: The user's name, with or without u/.
  - name: id
    type: string
    optional: true
    pattern: '^\s*(t2_)?[a-z0-9]+\s*$'
    description: The account's id, with or without t2_. Used when there is no username.
returns:
  user: entity.user

steps:
  - set:
      username: ${{ input.username | match('([\w-]+)/?\s*$') }}
      id: ${{ input.id | match('([a-z0-9]+)\s*$') }}
  - choose:
      - when: ${{ username }}
        do:
          - fetch: https://www.reddit.com/user/${{ username }}/about.json
            query: {raw_json: 1}
            accept: [404]
            errors: {429: reddit_rate_limited}
            as: reply
          - set: {by: username, user: "${{ reply.data }}"}
      - when: ${{ id }}
        do:
          - fetch: https://www.reddit.com/api/user_data_by_account_ids.json
            query: {ids: "t2_${{ id }}", raw_json: 1}
            accept: [404]
            errors: {429: reddit_rate_limited}
            as: reply
          - set: {by: id, user: "${{ reply['t2_' ~ id] }}"}
    otherwise:
      - fetch: https://www.reddit.com/api/me.json
        query: {raw_json: 1}
        accept: [401, 403]
        errors: {429: reddit_rate_limited}
        as: reply
      - assert: ${{ reply.data.name }}
        error: manual_login_required
        message: You are not signed in to Reddit, so there is no profile of your own to read.
        hint: Run `otto login reddit.com`, or give a username.
      - set: {by: self, user: "${{ reply.data }}"}
  - assert: ${{ user.name }}
    error: reddit_user_not_found
    message: Reddit has no user "${{ username or id }}".
    hint: Check the spelling.

  # A suspended user has a name and nothing else.
  - set:
      id: ${{ id if by == 'id' else user.id }}
  - return:
      user:
        kind: entity.user
        id: ${{ 't2_' ~ id if id else none }}
        platform: reddit
        username: ${{ user.name }}
        displayName: ${{ user.subreddit.title or user.name }}
        profileUrl: https://www.reddit.com/user/${{ user.name }}/
        avatarUrl: ${{ user.icon_img or user.profile_img }}
        bio: ${{ user.subreddit.public_description }}
        isVerified: ${{ user.verified }}
        createdAt: ${{ user.created_utc | date }}
        flags:
          isEmployee: ${{ user.is_employee }}
          isModerator: ${{ user.is_mod }}
          isPremium: ${{ user.is_gold }}
          isSuspended: ${{ user.is_suspended | default(false) }}
        stats:
          followers: ${{ user.subreddit.subscribers }}
          reputation: ${{ user.total_karma | default(none if user.link_karma is none else user.link_karma + user.comment_karma) }}
          posts: ${{ user.link_karma }}
          comments: ${{ user.comment_karma }}
        meta: {site: reddit.com, source: "${{ by }}"}
      lookup:
        by: ${{ by }}
        username: ${{ username }}
        id: ${{ input.id }}
