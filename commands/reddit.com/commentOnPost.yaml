displayName: Comment on a post
description: Post a comment under a Reddit post, once, and confirm that it appeared.
tags: [comments, write]
requiresAuth: true
requiresDebuggerFocus: true
inputFields:
  - name: postUrl
    type: string
    pattern: '(?i)^\s*(https?://)?([\w-]+\.)*reddit\.com/((r|u|user)/[\w-]+/)?comments/\w+'
    description: The post's address on reddit.com. It has /comments/ in it.
  - {name: commentBody, type: string, notBlank: true, description: The text of the comment.}
timeoutPolicy: {defaultMs: 90000}

steps:
  - set:
      # Without any /comment/… ending: the page of one comment has no box for the post.
      postUrl: https://www.reddit.com${{ input.postUrl | match('(?i)reddit\\.com(/(?:\\w+/[\\w-]+/)?comments/\\w+(?:/(?!comment/)[^/?#\\s]+)?/?)') }}
      # Each comment on the page has a composer too, for replies.
      trigger: {css: "comment-composer-host:not([parent-id], shreddit-comment *) faceplate-textarea-input", nth: 1}
      composer: {css: "shreddit-composer:not([parent-id] *, shreddit-comment *)", nth: 1}
  - navigate: ${{ postUrl }}
  - choose:
      - when: {css: body, has: ${{ trigger }}}
        do:
          - scroll: ${{ trigger }}
          - click: ${{ trigger }}
      - when: button[name=comments-action-button]
        do:
          - click: {css: "button[name=comments-action-button]", nth: 1}
  - fill: {css: "[role=textbox]", in: ${{ composer }}}
    with: ${{ input.commentBody }}

  - deep-query: {css: "shreddit-comment [slot=comment]", text: ${{ input.commentBody }}}
    all: true
    as: same
  - click: {css: "button[slot=submit-button]", in: ${{ composer }}}
    commit: true

  - name: Confirm that one more comment says this, and that the editor has let it go
    choose:
      - when: {css: .text-alert-negative, matches: '\S'}
        do:
          - deep-query: {css: .text-alert-negative, matches: '\S'}
            as: alert
          - fail: reddit_post_comment_send_unconfirmed
            message: "Reddit says: ${{ alert.text }}"
      - when: {css: "shreddit-comment [slot=comment]", text: ${{ input.commentBody }}, nth: ${{ same | length + 1 }}}
        do:
          - wait: {css: "[role=textbox]", in: ${{ composer }}, text: ${{ input.commentBody }}}
            state: hidden
    timeout: 20s
    otherwise:
      - fail: reddit_post_comment_send_unconfirmed
        message: The comment was submitted, but did not appear.
        hint: Look at the post before you try again; the comment may be there.
    error: reddit_post_comment_send_unconfirmed
  - return: {sent: true, postUrl: ${{ postUrl }}}
