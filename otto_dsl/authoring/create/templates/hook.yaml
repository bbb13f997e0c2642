description: Say here what the command does.
# Take this line out if the hook posts, sends or buys, and give that step `commit: true`.
readOnly: true
steps:
  - navigate: /

  # A function in hooks.py, beside this file. `with` gives its arguments.
  - hook: FUNCTION
    with: {selector: h1}
    as: texts

  - return:
      texts: ${{ texts }}
