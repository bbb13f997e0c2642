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
      postUrl: https://www.reddit.com${{ input.postUrl | match('(?i)reddit\.com(/(?:\w+/[\w-]+/)?comments/\w+(?:/(?!comment/)[^/?#\s]+)?/?)') }}
  - navigate: ${{ postUrl }}
    errors: {429: reddit_rate_limited}
  - call: _openComposer
  # Each comment on the page has a composer too, for replies.
  - fill: {css: "shreddit-composer:not([parent-id] *, shreddit-comment *) [role=textbox]", nth: 1}
    with: ${{ input.commentBody }}
    readOnly: true
  - wait: &submit {css: "button[slot=submit-button]:not([parent-id] *, shreddit-comment *)", nth: 1}
    state: enabled

  - deep-query: &comment
      css: ":is(p, div, li, article, shreddit-comment):not([role=textbox], [role=textbox] *, :has([role=textbox]))"
      text: ${{ input.commentBody }}
    all: true
    as: twins
  - deep-query: &alert {css: .text-alert-negative, matches: '\S'}
    all: true
    as: alerts

  - name: Submit, and wait for one more comment that says this
    intercept: "*"
    sending: ${{ input.commentBody }}
    count: 0
    do:
      - click: *submit
        commit: true
      - choose:
          - when: &newAlert {<<: *alert, nth: "${{ alerts | selectattr('visible') | length + 1 }}"}
            do: []
          - when: &newComment {<<: *comment, nth: "${{ twins | selectattr('visible') | length + 1 }}"}
            do: []
        timeout: 20s
        otherwise:
          - fail: reddit_post_comment_send_unconfirmed
            message: The comment was submitted, but did not appear.
            hint: &look Look at the post before you try again; the comment may be there.
    timeout: 20s
    error: reddit_post_comment_send_unconfirmed
    as: replies

  - deep-query: *newAlert
    as: alert
  - deep-query: *newComment
    as: comment
  # A page may show a comment that the server has not taken.
  - assert: ${{ comment.visible and not alert.visible and (not replies or replies | selectattr('ok')) }}
    error: reddit_post_comment_send_unconfirmed
    message: ${{ 'Reddit says ' ~ alert.text | tojson if alert.visible else 'The comment was submitted, and Reddit did not confirm it.' }}
    hint: *look
  - return: {sent: true, postUrl: "${{ postUrl }}"}
