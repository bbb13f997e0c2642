home: https://www.linkedin.com/feed/
pace: 2s
