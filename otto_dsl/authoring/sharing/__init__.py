"""A command with all that it needs, as one file to give to someone else."""
