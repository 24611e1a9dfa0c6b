"""Checks that are Python functions."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pyiceberg.catalog import Catalog

_log = logging.getLogger("moraine")


@dataclass(frozen=True)
class Verdict:
    """A check's result with its evidence. Of `rows` the first 20 are kept."""

    passed: bool
    message: str | None = None
    count: int | None = None
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = ()
    link: str | None = None


Check = Callable[[Catalog], bool | Verdict]
"""Gets a read-only catalog on the preview of a merge."""


def verdict_of(name: str, check: Check, preview: Catalog) -> Verdict:
    """A check that raises, or that gives no clear answer, has failed."""
    try:
        answer: object = check(preview)
    except Exception as cause:
        _log.exception("The check %s raised an exception", name)
        return Verdict(False, f"{type(cause).__name__}: {cause}")
    passed = answer.passed if isinstance(answer, Verdict) else answer
    if not isinstance(passed, bool):
        return Verdict(False, f"The function gave {type(passed)}, not a bool or a Verdict of one")
    return answer if isinstance(answer, Verdict) else Verdict(passed)
