description: A mistake.
steps:
  - script: return ${{ now }}
