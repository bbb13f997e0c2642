description: Write to the practice shop, through a form in shadow DOM.
tags: [practice]
inputFields:
  - {name: name, type: string, notBlank: true, description: Who is writing.}
  - {name: message, type: string, notBlank: true, description: What to say.}
  - name: topic
    type: string
    enum: [Plant care, An order, Something else]
    default: Plant care
    description: What it is about.
  - {name: reply, type: boolean, default: false, description: Whether to ask for a reply.}
steps:
  - navigate: /contact
  - fill: {label: Your name}
    with: ${{ input.name }}
  - select: {label: Topic}
    with: ${{ input.topic }}
  - fill: {label: Message}
    with: ${{ input.message }}
  - check: {label: I would like a reply}
    with: ${{ input.reply }}
  - click: {role: button, name: Send}
    commit: true
  - extract: .receipt
    one: true
    fields:
      reference: .reference
