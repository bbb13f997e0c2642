# yaml-language-server: $schema=file:///work/main/schemas/command.schema.json
version: 1
command: getCare
input: {search: fern}
recording: getCare.har
result: getCare.json
rules:
  plants: {minRows: 1, required: [name, url]}
