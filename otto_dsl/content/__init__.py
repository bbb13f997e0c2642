"""HTML as markdown, clean HTML and text."""
