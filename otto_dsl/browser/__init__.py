"""The Selenium session, the BiDi connection and the page runtime."""
