from collections.abc import Callable
from typing import Any

import pytest

from otto_dsl.core.errors import CommandError


def failure_of(call: Callable[..., object], /, *arguments: Any, **keywords: Any) -> CommandError:
    """The error that this call must raise."""
    with pytest.raises(CommandError) as caught:
        call(*arguments, **keywords)
    return caught.value
