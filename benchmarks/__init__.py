"""otto's benchmarks. docs/reference/measurements.md gives the method and the figures."""
