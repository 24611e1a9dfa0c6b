"""Write-audit-publish for PyIceberg jobs, on a Moraine catalog.

with Moraine().run(into="main") as catalog:
    catalog.load_table("sales.orders").append(orders)
    catalog.load_table("sales.lines").append(lines)
"""

from moraine.checks import Check, Verdict
from moraine.client import Moraine
from moraine.errors import (
    ChecksFailedError,
    CliError,
    ConflictError,
    JobFailedError,
    MoraineError,
    NoAnswerError,
    NoCommitError,
    NotFoundError,
    UnreachableError,
)
from moraine.results import (
    Audit,
    CheckResult,
    Column,
    ColumnChange,
    Commit,
    Conflict,
    DataChange,
    EntryDiff,
    MergedEntry,
    MergeResult,
    Protection,
    Ref,
    RowChange,
    RowColumn,
    RowDiff,
    ValueChange,
)
from moraine.run import Run

__all__ = [
    "Audit",
    "Check",
    "CheckResult",
    "ChecksFailedError",
    "CliError",
    "Column",
    "ColumnChange",
    "Commit",
    "Conflict",
    "ConflictError",
    "DataChange",
    "EntryDiff",
    "JobFailedError",
    "MergeResult",
    "MergedEntry",
    "Moraine",
    "MoraineError",
    "NoAnswerError",
    "NoCommitError",
    "NotFoundError",
    "Protection",
    "Ref",
    "RowChange",
    "RowColumn",
    "RowDiff",
    "Run",
    "UnreachableError",
    "ValueChange",
    "Verdict",
]
