displayName: Comment on a post
description: Post a comment under a LinkedIn post, once, and confirm that it appeared.
tags: [comments, write]
requiresAuth: true
requiresDebuggerFocus: true
inputFields:
  - name: postUrl
    type: string
    pattern: '(?i)^\s*(https?://)?([\w-]+\.)*linkedin\.com/[^\s/?#]'
    description: The post's address on linkedin.com.
  - {name: commentBody, type: string, notBlank: true, description: The text of the comment.}
timeoutPolicy: {defaultMs: 90000}

steps:
  - set:
      postUrl: https://www.linkedin.com${{ input.postUrl | match('(?i)linkedin\.com(/[^\s?#]+)') }}
  - navigate: ${{ postUrl }}
  # The post's own box comes before those for replies.
  - fill: {css: '.ql-editor[contenteditable="true"], .tiptap.ProseMirror[role=textbox]', nth: 1}
    with: ${{ input.commentBody }}
    readOnly: true
  - wait: &submit
      anyOf:
        - .comments-comment-box__submit-button--cr
        - .comments-comment-box__submit-button
        - form.comments-comment-box__form button[type=submit]
        - "[componentkey*=commentButtonSection] button"
      nth: 1
    state: enabled

  - deep-query: &twin
      css: &comment >-
        .comments-comment-item__main-content,
        [componentkey^=replaceableComment_] [data-testid=expandable-text-box],
        [componentkey^=replaceableComment_]:not(:has([data-testid=expandable-text-box], [componentkey^=replaceableComment_]))
      contains: ${{ input.commentBody }}
    all: true
    as: twins
  - name: Submit, and wait for one more comment that says this, as the first
    intercept: "*"
    sending: ${{ input.commentBody }}
    count: 0
    do:
      - click: *submit
        commit: true
      - choose:
          - when: {<<: *twin, nth: "${{ twins | selectattr('visible') | length + 1 }}"}
            do:
              - set: {isNew: true}
        timeout: 20s
        otherwise:
          - set: {isNew: false}
      - extract: {css: *comment, nth: 1}
        if: {css: *comment}
        one: true
        fields:
          text: {without: "button, .visually-hidden", default: ""}
        as: first
      - assert: ${{ isNew and first.text | split == input.commentBody | split }}
        message: The comment was submitted, but did not appear as the newest.
        hint: &look Look at the post before you try again; the comment may be there.
        details: &texts {expected: "${{ input.commentBody }}", observed: "${{ first.text }}"}
    timeout: 20s
    error: linkedin_post_comment_send_unconfirmed
    as: replies
  - assert: ${{ not replies or replies | selectattr('ok') }}
    error: linkedin_post_comment_send_unconfirmed
    message: The page shows the comment, but LinkedIn did not confirm it.
    hint: *look
    details: *texts
  - return: {sent: true, postUrl: "${{ postUrl }}"}
