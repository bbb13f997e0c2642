descripton: x
requireAuth: true
tags: news
returns: {posts: content.posts}
site: https://shop.test/
steps:
  navigate: /
