- id: otto-lint
  name: otto lint
  description: Check otto command files.
  entry: otto lint
  language: python
  # Files in a folder that is named after a site. For lone files, give `files` a pattern of your own.
  files: '(^|/)(localhost|[\w-]+(\.[\w-]+)+)/([^/]+\.ya?ml|hooks\.py)$'
  require_serial: true
