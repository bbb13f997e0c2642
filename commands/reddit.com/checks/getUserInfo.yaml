version: 1
command: getUserInfo
input: {username: ada}
recording: getUserInfo.har
result: getUserInfo.json
rules:
  user:
    required: [kind, id, platform, username, displayName, profileUrl, bio, isVerified, createdAt]
  lookup: {required: [by, username]}
