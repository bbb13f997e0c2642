version: 1
command: commentOnPost
input:
  postUrl: https://www.linkedin.com/posts/ada_tea-activity-1/
  commentBody: Thank you for this.
recording: commentOnPost.har
result: commentOnPost.json
rules:
  .: {required: [sent, postUrl]}
