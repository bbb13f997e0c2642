"""The stated limits. Past one, otto refuses with `limit_exceeded`."""

from otto_dsl.core.errors import CommandError

FILE_BYTES = 1_000_000
NESTING_DEPTH = 50
YAML_NODES = 100_000
EXPRESSION_CHARACTERS = 10_000
EXPRESSION_ITEMS = 1_000_000
EXPRESSION_BYTES = 200_000_000
EXPRESSION_SECONDS = 10
TEXT_CHARACTERS = 50_000_000
TEXT_TAKEN_APART = 5_000_000
PATTERN_SECONDS = 1
SHAPE_DEPTH = 100
CALL_DEPTH = 20
PARALLEL_ROWS = 16
ROWS = 100_000
RESULT_BYTES = 100_000_000
MCP_RESULT_BYTES = 50_000
IMPORT_BYTES = 10_000_000
IMPORT_STEPS = 10_000
RECORDING_BYTES = 200_000_000
BATCH_FILE_BYTES = 50_000_000
BATCH_ROWS = 100_000
REPORTS_KEPT = 100
REPORTS_BYTES = 100_000_000


def exceeded(what: str, limit: int, unit: str) -> CommandError:
    """For example `exceeded("The result", RESULT_BYTES, "bytes")`."""
    return CommandError(
        "limit_exceeded", f"{what} is past the limit of {limit:,} {unit}.", details={"limit": limit}
    )
