"""`otto repair`: new targets for a command whose site has changed."""
