version: 1
command: getFrontPage
input: {limit: "7"}
recording: getFrontPage.har
result: getFrontPage.json
rules:
  stories: {minRows: 1, required: [title, href, id, rank, publishedAt]}
