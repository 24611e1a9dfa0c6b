"""A job as one transaction over many tables."""

import logging
import os
import secrets
from collections.abc import Callable
from datetime import datetime, timezone
from shlex import quote
from types import TracebackType
from typing import TYPE_CHECKING

from pyiceberg.catalog import Catalog

from moraine.errors import JobFailedError, MoraineError, NoAnswerError, NoCommitError
from moraine.results import MergeResult

if TYPE_CHECKING:
    from moraine.client import Moraine

_log = logging.getLogger("moraine")


class Run:
    """The context manager that `Moraine.run` returns. After a clean exit `result` is the merge."""

    def __init__(
        self,
        lake: "Moraine",
        into: str,
        branch: str | None,
        publish: Callable[[str, str], MergeResult],
    ) -> None:
        now = datetime.now(timezone.utc)
        self.branch = (
            f"run/{now:%Y%m%d-%H%M%S}-{secrets.token_hex(3)}" if branch is None else branch
        )
        self.into = into
        self._lake = lake
        self._publish = publish
        self._start: str | None = None
        self._result: MergeResult | None = None

    @property
    def result(self) -> MergeResult:
        if self._result is None:
            raise RuntimeError(f"{self.branch} has not been merged")
        return self._result

    def __enter__(self) -> Catalog:
        if self._start is not None:
            raise RuntimeError("A run can be entered only once")
        if self._lake.ref(self.into).type != "branch":
            raise MoraineError(f"{self.into} is a tag, not a branch", code="READ_ONLY_REVISION")
        is_nested = self.into == os.environ.get("MORAINE_RUN_BRANCH")
        if not is_nested and self._lake.protection(self.into).direct_writes:
            _log.warning("%s allows direct writes, so a job can write past its checks", self.into)
        self._start = self._lake.create_branch(self.branch, self.into).commit
        try:
            return self._lake.catalog(self.branch)
        except Exception:
            self._delete(self._start)
            raise

    def __exit__(
        self,
        kind: type[BaseException] | None,
        raised: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if isinstance(raised, Exception):
            message = f"The job raised {type(raised).__name__}: {raised}"
            raise self._kept(JobFailedError(message, code="JOB_FAILED")) from raised
        if raised is not None:
            # An interrupt or an exit must stay what it is, or `except Exception` would swallow it.
            _log.warning("Nothing was merged. %s", self._ways_on())
            return
        try:
            self._result = self._merge()
        except MoraineError as failure:
            self._kept(failure)
            raise
        except BaseException:
            _log.warning("Stopped while publishing to %s. %s", self.into, self._ways_on())
            raise
        self._delete(self._result.source)

    def _merge(self) -> MergeResult:
        head = self._lake.ref(self.branch).commit
        if head == self._start:
            raise NoCommitError(
                f"The job made no commit on {self.branch}",
                code="NO_COMMIT",
                hint="Write through the catalog that the `with` statement gives.",
            )
        return self._publish(self.branch, head)

    def _delete(self, expected: str) -> None:
        """Only warns on failure: a scheduler that saw an error would run the job again."""
        try:
            self._lake.delete_branch(self.branch, expected=expected)
        except MoraineError as failure:
            _log.warning("Did not delete %s: %s", self.branch, failure.message)

    def _kept(self, failure: MoraineError) -> MoraineError:
        failure.branch = self.branch
        outcome = None if isinstance(failure, NoAnswerError) else "Nothing was merged."
        failure.hint = " ".join(filter(None, [failure.hint, outcome, self._ways_on()]))
        return failure

    def _ways_on(self) -> str:
        branch, into = quote(self.branch), quote(self.into)
        return (
            f"The branch {self.branch} was not deleted.\n"
            f"  inspect: moraine diff {into}...{branch}\n"
            f"  publish: moraine merge {branch} --into {into} -d\n"
            f"  delete:  moraine branch -d {branch}"
        )
