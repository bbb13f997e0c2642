version: 1
command: checkLogin
recording: checkLogin.har
result: checkLogin.json
rules:
  .: {required: [authenticated]}
