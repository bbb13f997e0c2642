description: A step after the end.
steps:
  - return: ${{ rows }}
  - navigate: /
