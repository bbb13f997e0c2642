"""The browser over time: starting it, lending out windows, restarting it and signing in."""
