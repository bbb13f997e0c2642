# yaml-language-server: $schema=file:///work/main/schemas/command.schema.json
version: 1
command: getStock
recording: getStock.har
result: getStock.json
rules:
  stock: {minRows: 1, required: [plant, code, price, inStock]}
