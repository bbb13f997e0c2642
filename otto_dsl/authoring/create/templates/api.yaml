description: Say here what the data is.
inputFields:
  # Give it as: limit=10
  - {name: limit, type: number, optional: true, min: 1, description: The most rows to read.}
steps:
  # The request goes out with your browser's cookies. `body` is the JSON that comes back.
  - fetch: /api/notes
    # Where the list is in it.
    items: ${{ body.notes }}
    # What to add to the address for the next page. Paging ends when it is null.
    next:
      from: ${{ body.next }}
    fields:
      # `item` is one entry of the list.
      title: ${{ item.title }}
      likes: ${{ item.likes }}
    limit: ${{ input.limit }}
    as: rows

  - return:
      rows: ${{ rows }}
