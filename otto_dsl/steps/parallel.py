"""Running several rows' steps at once, where that is safe."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from otto_dsl.core import limits
from otto_dsl.language.model.program import Step, walk
from otto_dsl.steps.run import Run, opens_page

Item = TypeVar("Item")
Result = TypeVar("Result")


def workers_for(run: Run, step: Step, bodies: list[list[Step]]) -> int:
    """`parallel`, or 1 where the rows would commit or get in each other's way on the shared page."""
    asked: int = run.option(step, "parallel", 1)
    if asked > limits.PARALLEL_ROWS:
        raise limits.exceeded("`parallel`", limits.PARALLEL_ROWS, "rows at once")
    if asked < 2 or any(run.may_commit(body) or _uses_shared_page(body) for body in bodies):
        return 1
    return asked


def _uses_shared_page(body: list[Step]) -> bool:
    for step in walk(body):
        if opens_page(step):
            return False
        if step.verb.needs_page(step) and step.verb.name not in ("fetch", "read"):
            return True
    return False


def in_order(work: Callable[[Item], Result], items: Sequence[Item], workers: int) -> Iterator[Result]:
    """Each item's result, in the items' order. After a failure no further item starts."""
    if workers == 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(workers, thread_name_prefix="row") as pool:
        yield from pool.map(work, items)
