"""What goes wrong for reasons that the user can mend."""

import math
from collections.abc import Iterable
from typing import Any


class InputError(ValueError):
    """The data or the options cannot be used. The message names the cause and the cure."""


class DataUnavailable(OSError):
    """A third-party data set is neither on this computer nor within reach."""


class BuildError(RuntimeError):
    """A chapter or the site failed to build."""


class ConvergenceWarning(UserWarning):
    """A solver stopped before it met its tolerance."""


def check_range(low: float, high: float = math.inf, *, strict: bool = False, **values: Any) -> None:
    """Refuse any named value outside [low, high], or equal to ``low`` if strict. None passes."""
    for name, value in values.items():
        if value is None:
            continue
        if not (low <= value <= high and math.isfinite(value)) or (strict and value == low):
            most = f" and at most {high:,}" if high < math.inf else ""
            least = "above" if strict else "of at least"
            raise InputError(f"{name} is {value}. Give a finite number {least} {low:,}{most}.")


def some(names: Iterable[object], most: int = 5) -> str:
    """List the first few names for a message."""
    listed = [str(name) for name in names]
    rest = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + rest if listed else "none"
