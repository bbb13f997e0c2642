"""What every other package uses: errors, limits, deadlines, settings and safe files."""
