```yaml
description: x
inputFields:
  - query
steps:
  - click: .a
```
