"""Finding and starting the browser and its driver."""
