"""The screens. Each module has the page of one address."""
