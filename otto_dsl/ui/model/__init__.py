"""What the screens show and start. It outlives a page, and knows nothing of the browser that shows it."""
