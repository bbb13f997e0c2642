"""`otto create`."""
