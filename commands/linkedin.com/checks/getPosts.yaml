version: 1
command: getPosts
input: {minReturnedPosts: "2"}
recording: getPosts.har
result: getPosts.json
rules:
  posts: {minRows: 1, required: [kind, id, url, publishedAt, content, score, commentCount]}
