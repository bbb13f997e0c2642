"""The verbs, one module a family."""
