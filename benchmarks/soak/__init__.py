"""Many runs on pages that are slow, keep changing and have overlays: `python -m benchmarks.soak`."""
