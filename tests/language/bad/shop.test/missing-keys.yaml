tags: [a]
