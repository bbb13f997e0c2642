version: 1
command: getPosts
input: {source: subreddit, subreddit: tea, minReturnedPosts: "2"}
recording: getPosts.har
result: getPosts.json
rules:
  posts:
    minRows: 1
    required: [kind, id, title, url, publishedAt, editedAt, content, community, score, commentCount]
