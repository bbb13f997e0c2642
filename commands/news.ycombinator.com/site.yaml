home: https://news.ycombinator.com/
