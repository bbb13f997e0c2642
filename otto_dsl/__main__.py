"""`python -m otto_dsl` is `otto`."""

from otto_dsl.cli.entry import main

raise SystemExit(main())
