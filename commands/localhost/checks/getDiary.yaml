version: 1
command: getDiary
input: {limit: "20"}
recording: getDiary.har
result: getDiary.json
rules:
  notes: {minRows: 1, required: [title, text, likes]}
