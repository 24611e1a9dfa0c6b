"""What the server answers. The fields are those of /api/v1, in snake case."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal


@dataclass(frozen=True)
class Ref:
    name: str
    type: Literal["branch", "tag"]
    commit: str
    updated_at: datetime


@dataclass(frozen=True)
class Commit:
    """The state of every table. A merge's parents are the target and then the source."""

    id: str
    parents: list[str]
    author: str
    time: datetime
    message: str
    properties: dict[str, str]


@dataclass(frozen=True)
class Protection:
    """What the policy asks of a branch."""

    branch: str
    direct_writes: bool
    checks: list[str]


@dataclass(frozen=True)
class Column:
    id: int
    name: str
    type: str
    required: bool
    doc: str | None = None


@dataclass(frozen=True)
class ColumnChange:
    before: Column | None = None
    after: Column | None = None


@dataclass(frozen=True)
class ValueChange:
    name: str
    before: str | None = None
    after: str | None = None


@dataclass(frozen=True)
class DataChange:
    """Counted from metadata, so a rewritten file has all its rows removed and added again."""

    rows_added: int
    rows_removed: int
    files_added: int
    files_removed: int
    equality_deletes: int


@dataclass(frozen=True)
class EntryDiff:
    """What happened to one namespace, table or view."""

    kind: Literal["namespace", "table", "view"]
    name: str
    change: Literal["added", "dropped", "renamed", "modified"]
    columns: list[ColumnChange]
    settings: list[ValueChange]
    properties: list[ValueChange]
    previous_name: str | None = None
    data: DataChange | None = None
    warning: str | None = None


@dataclass(frozen=True)
class RowColumn:
    name: str
    type: str


@dataclass(frozen=True)
class RowChange:
    """One row by column name, with values as in JSON, but a long is an int and a decimal exact."""

    change: Literal["added", "removed", "changed"]
    changed_columns: list[str]
    before: dict[str, Any] | None = None
    after: dict[str, Any] | None = None


@dataclass(frozen=True)
class RowDiff:
    """One page of the rows that differ, with the totals of all pages."""

    columns: list[RowColumn]
    key: list[str]
    added_columns: list[str]
    dropped_columns: list[str]
    added: int
    removed: int
    changed: int
    unpaired_keys: int
    items: list[RowChange]
    next_page_token: str | None = None


@dataclass(frozen=True)
class CheckResult:
    """One check, on one table where it has any. `rows` are a few of the `count` that offend."""

    name: str
    kind: str
    status: Literal["passed", "failed", "skipped", "pending"]
    message: str
    table: str | None = None
    count: int | None = None
    columns: list[str] = field(default_factory=list)
    rows: list[list[Any]] = field(default_factory=list)
    link: str | None = None

    @property
    def blocks(self) -> bool:
        """Whether it keeps a merge from being published."""
        return self.status not in ("passed", "skipped")


@dataclass(frozen=True)
class MergedEntry:
    kind: Literal["namespace", "table", "view"]
    name: str
    action: str
    previous_name: str | None = None


@dataclass(frozen=True)
class Audit:
    """A merge that was made and checked, but not published. `preview` reads as any revision."""

    source: str
    target: str
    preview: str
    checks: list[CheckResult]
    entries: list[MergedEntry]
    warnings: list[str]

    @property
    def passed(self) -> bool:
        return not any(check.blocks for check in self.checks)


@dataclass(frozen=True)
class MergeResult:
    """`source` was merged into `target`, which gave `commit`."""

    outcome: Literal["merged", "already-merged"]
    source: str
    target: str
    commit: str
    entries: list[MergedEntry]
    warnings: list[str]
    checks: list[CheckResult] = field(default_factory=list)


@dataclass(frozen=True)
class Conflict:
    """A reason why a merge cannot go on. `ours` is the target's commit, `theirs` the source's."""

    kind: str
    name: str
    rule: str
    message: str
    hint: str
    ours: Commit | None = None
    theirs: Commit | None = None
