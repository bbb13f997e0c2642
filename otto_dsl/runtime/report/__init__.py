"""The report of a failed or traced run: one HTML file that needs nothing else."""
