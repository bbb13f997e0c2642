# yaml-language-server: $schema=file:///work/main/schemas/command.schema.json
version: 1
command: sendChatMessage
input: {roomId: "!o_Vk68SKb3q-PhRBlTjqYZHMbZxfP1DXI6ehfCnnDZs", message: I will bring biscuits.}
recording: sendChatMessage.har
result: sendChatMessage.json
rules:
  .: {required: [sent, roomId]}
