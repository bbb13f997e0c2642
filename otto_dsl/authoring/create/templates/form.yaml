description: Say here what the form sends.
inputFields:
  # Give them as: name=Me message="Some words"
  - {name: name, type: string, notBlank: true, description: Who is writing.}
  - {name: message, type: string, notBlank: true, description: What to say.}
steps:
  - navigate: /contact

  # Name each box by the label beside it. Lists take `select`, and tick boxes take `check`.
  - fill: {label: Your name}
    with: ${{ input.name }}
  - fill: {label: Message}
    with: ${{ input.message }}

  # `commit` marks the step that cannot be undone: otto never repeats it, and --dry-run stops before it.
  - click: {role: button, name: Send}
    commit: true

  # Report success only once the site has said so.
  - wait: {contains: Thank you}
  - return:
      sent: true
