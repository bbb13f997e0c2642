home: https://news.ycombinator.com/
# The times in its tooltips name no zone.
timezone: UTC
