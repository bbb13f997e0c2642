version: 1
command: getStock
recording: getStock.har
result: getStock.json
rules:
  stock: {minRows: 1, required: [plant, code, price, inStock]}
