"""Many runs on pages that are slow, restless and full of overlays: `python -m benchmarks.soak`."""
