"""What the user sees of a batch: questions before it, progress during it, and the report after it."""
