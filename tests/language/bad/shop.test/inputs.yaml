description: x
inputFields:
  - {name: limit, type: number, default: ten}
  - {name: query, type: text}
  - {name: sort, type: string, enum: [a, b], default: c, clamp: [1, 2]}
  - {name: sort, type: string, default: ${{ now }}}
  - {name: size, description: Small, or large.}
inputAtLeastOneOf: [limit, qurey]
steps:
  - return: [${{ input.limt }}, ${{ limit }}]
