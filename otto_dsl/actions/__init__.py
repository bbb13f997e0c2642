"""The one table behind the CLI, MCP and the Python API."""
