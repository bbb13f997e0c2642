version: 1
command: getSearchResults
input: {query: tea, pages: "2"}
recording: getSearchResults.har
result: getSearchResults.json
rules:
  .: {required: [query]}
  results: {minRows: 1, required: [kind, id, title, url, rank, isAd]}
