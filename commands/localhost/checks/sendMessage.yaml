version: 1
command: sendMessage
input: {name: Ada, message: How often do I water a fern?}
recording: sendMessage.har
result: sendMessage.json
rules:
  .: {required: [reference]}
