"""A running browser's tabs: navigation, dialogs, requests, and waiting for the page."""
