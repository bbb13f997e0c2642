version: 1
command: gotoLogin
recording: gotoLogin.har
result: gotoLogin.json
rules:
  .: {required: [url]}
