"""otto turns websites into commands."""

__version__ = "0.1.0"
