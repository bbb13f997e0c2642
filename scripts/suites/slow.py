"""Run the slowest and most repetitive tests."""

from scripts.suites import Suite, pytest

TESTS = ()

SUITE = Suite(lambda arguments: pytest("-m", "slow", *arguments), TESTS)
