# yaml-language-server: $schema=file:///work/main/schemas/command.schema.json
version: 1
command: gotoLogin
recording: gotoLogin.har
result: gotoLogin.json
rules:
  .: {required: [url]}
