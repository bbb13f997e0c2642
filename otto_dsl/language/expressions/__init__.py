"""The `${{ }}` expressions: parsing, compiling, filters and tests."""
