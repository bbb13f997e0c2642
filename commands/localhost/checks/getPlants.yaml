# yaml-language-server: $schema=file:///work/main/schemas/command.schema.json
version: 1
command: getPlants
input: {search: fern}
recording: getPlants.har
result: getPlants.json
rules:
  plants: {minRows: 1, required: [name, species, price]}
