"""Reading numbers, dates and other values from text."""
