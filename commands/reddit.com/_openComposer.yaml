description: Open the box for a comment on the post itself, and not one for a reply.
readOnly: true
steps:
  - choose:
      # The trigger has no size until it is scrolled to.
      - when: &hasTrigger
          css: body
          has: &trigger {css: "comment-composer-host:not([parent-id], shreddit-comment *) faceplate-textarea-input", nth: 1}
        do: []
      - when: &olderButton {css: "button[name=comments-action-button]", nth: 1}
        do:
          - click: *olderButton
      - when: &editor shreddit-composer:not([parent-id] *, shreddit-comment *) [role=textbox]
        do: []

  # The older button opens the box, or brings the trigger.
  - choose:
      - when: *hasTrigger
        do:
          - scroll: *trigger
          - click: *trigger
      - when: *editor
        do: []
