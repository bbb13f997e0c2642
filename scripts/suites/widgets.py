"""Fill in forms that are made with large widget libraries from npm."""

from scripts.suites import Suite, pytest

# The tests on the small libraries of tests/support/widgets/quick stay in the default run.
SUITE = Suite(
    run=lambda arguments: pytest("-m", "widgets", *arguments),
    tests=["test_widget_libraries.py::test_more_*"],
)
