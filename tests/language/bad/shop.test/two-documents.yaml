description: x
steps:
  - navigate: /
---
description: y
