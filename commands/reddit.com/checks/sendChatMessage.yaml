version: 1
command: sendChatMessage
input: {roomId: "!oiyM-Syc-67iDkPyk2nWD-yQBF2iS9BZSMeMORYgVIs", message: I will bring biscuits.}
recording: sendChatMessage.har
result: sendChatMessage.json
rules:
  .: {required: [sent, roomId]}
