"""Which step is a run's commit, and whether the site took each write."""
