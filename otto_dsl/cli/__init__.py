"""Click commands and rendering."""
