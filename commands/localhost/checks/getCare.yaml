version: 1
command: getCare
input: {search: nest fern}
recording: getCare.har
result: getCare.json
rules:
  plants: {minRows: 1, required: [name, url]}
