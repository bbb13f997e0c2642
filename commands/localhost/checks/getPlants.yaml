version: 1
command: getPlants
input: {search: fern}
recording: getPlants.har
result: getPlants.json
rules:
  plants: {minRows: 1, required: [name, species, price]}
