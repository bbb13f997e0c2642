version: 1
command: commentOnPost
input:
  postUrl: https://www.reddit.com/r/tea/comments/p1/first_flush/
  commentBody: Thank you for this.
recording: commentOnPost.har
result: commentOnPost.json
rules:
  .: {required: [sent, postUrl]}
