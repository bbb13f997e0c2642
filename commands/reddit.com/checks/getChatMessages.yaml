version: 1
command: getChatMessages
recording: getChatMessages.har
result: getChatMessages.json
rules:
  .: {required: [scope, totalCount, roomCount]}
  rooms: {minRows: 1, required: [roomId, count]}
