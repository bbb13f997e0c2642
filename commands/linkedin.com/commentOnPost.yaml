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
      postUrl: https://www.linkedin.com${{ input.postUrl | match('(?i)linkedin\\.com(/[^\\s?#]+)') }}
  - navigate: ${{ postUrl }}
  - fill: &editor '.ql-editor[contenteditable="true"], .tiptap.ProseMirror[role=textbox]'
    with: ${{ input.commentBody }}
  - wait: &submit
      anyOf:
        - .comments-comment-box__submit-button--cr
        - .comments-comment-box__submit-button
        - form.comments-comment-box__form button[type=submit]
        - "[componentkey*=commentButtonSection] button"
    state: enabled

  - deep-query: &comment ".comments-comment-item__main-content, [componentkey^=replaceableComment_] [data-testid=expandable-text-box]"
    as: older
  - deep-query: {css: *comment, contains: ${{ input.commentBody }}}
    all: true
    as: same
  - click: *submit
    commit: true

  - name: Confirm that one more comment says this, and that it is the first
    choose:
      - when: {css: *comment, contains: ${{ input.commentBody }}, nth: ${{ same | length + 1 }}}
        do:
          - set: {isNew: true}
    timeout: 20s
    otherwise:
      - set: {isNew: false}
    error: linkedin_post_comment_send_unconfirmed
  - extract: {css: *comment, nth: 1}
    if: *comment
    one: true
    fields:
      text: {without: "button, .visually-hidden", default: ""}
    as: first
  - assert: ${{ isNew and first.text | split == input.commentBody | split }}
    error: linkedin_post_comment_send_unconfirmed
    message: The comment was submitted, but did not appear as the newest.
    hint: Look at the post before you try again; the comment may be there.
    details: {expected: ${{ input.commentBody }}, observed: ${{ first.text }}}
  # If no comment was showing before, an older twin may only now have loaded.
  - wait: {css: *editor, text: ${{ input.commentBody }}}
    state: hidden
    if: ${{ not older }}
    error: linkedin_post_comment_send_unconfirmed
  - return: {sent: true, postUrl: ${{ postUrl }}}
