description: A mistake.
steps:
  - wait: {url: '*/done'}
  - return: ${{ now | match('(a') }}
