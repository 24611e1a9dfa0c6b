"""All that the package raises, apart from a ValueError for a bad argument."""

from collections.abc import Sequence

from moraine.results import CheckResult, Conflict


class MoraineError(Exception):
    """A refusal or failure.

    `code` is stable, such as REF_EXISTS. `branch` is set when a run ended and left its branch.
    """

    def __init__(self, message: str, *, code: str = "", hint: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self.hint = hint
        self.branch: str | None = None

    def __str__(self) -> str:
        return "\n".join([self.message, *self._details(), *([self.hint] if self.hint else [])])

    def _details(self) -> list[str]:
        return []


class NotFoundError(MoraineError):
    """There is no such revision, namespace, table or view."""


class ConflictError(MoraineError):
    """A merge has `conflicts`, or a branch is not at the commit that was expected."""

    conflicts: Sequence[Conflict] = ()

    def _details(self) -> list[str]:
        return [f"  {each.name} ({each.rule}): {each.message}" for each in self.conflicts]


class ChecksFailedError(MoraineError):
    """Some of `checks` failed or are pending. `preview` is the revision that they saw."""

    checks: Sequence[CheckResult] = ()
    preview: str | None = None

    def _details(self) -> list[str]:
        return [f"  {c.name} ({c.status}): {c.message}" for c in self.checks if c.blocks]


class JobFailedError(MoraineError):
    """The block of a run raised an exception, which is this one's `__cause__`."""


class NoCommitError(MoraineError):
    """The block of a run wrote nothing to its branch."""


class CliError(MoraineError):
    """An sql check needs the moraine command, which is missing or did not run."""


class UnreachableError(MoraineError):
    """No connection was made, so the request had no effect."""


class NoAnswerError(MoraineError):
    """The request was sent and its outcome is unknown: it may have taken effect."""
