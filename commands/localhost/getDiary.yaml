description: Notes from the practice shop's diary, a feed that grows as you scroll.
tags: [practice]
inputFields:
  - {name: limit, type: number, default: 20, min: 1, description: How many notes.}
steps:
  - navigate: /diary
  - extract: .note
    fields:
      title: h2
      text: .text
      likes: {css: .likes, type: number}
    scroll: true
    until: {text: That is the whole diary.}
    limit: ${{ input.limit }}
    as: notes
  - return:
      notes: ${{ notes }}
