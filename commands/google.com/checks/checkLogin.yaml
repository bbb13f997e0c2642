# yaml-language-server: $schema=file:///work/main/schemas/command.schema.json
version: 1
command: checkLogin
recording: checkLogin.har
result: checkLogin.json
rules:
  .: {required: [authenticated]}
