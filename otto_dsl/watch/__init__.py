"""Watches: running a command on a schedule, keeping its history, and saying what changed."""
