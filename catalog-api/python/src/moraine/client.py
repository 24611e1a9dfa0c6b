"""Branches, diffs, audits and merges of one server."""

import getpass
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal
from urllib.parse import quote

from pyiceberg.catalog import Catalog, load_catalog

from moraine._cli import Cli
from moraine._decode import decode, decode_row_diff
from moraine._transport import Transport
from moraine.checks import Check, Verdict, verdict_of
from moraine.errors import ChecksFailedError
from moraine.results import (
    Audit,
    CheckResult,
    Commit,
    EntryDiff,
    MergeResult,
    Protection,
    Ref,
    RowDiff,
)
from moraine.run import Run

Isolation = Literal["snapshot", "partition", "table"]

_MAX_SAMPLE_ROWS = 20


class Moraine:
    """A client of one server, safe for many threads.

    `url`, `token`, `ca_file` and `author` default to MORAINE_URL, MORAINE_TOKEN, MORAINE_CA_FILE
    and MORAINE_AUTHOR. Without a token it uses the one that `moraine login` keeps. A revision
    or target that is left out is MORAINE_REF, else the server's default branch. `properties` go to
    PyIceberg, and `cli` is the path of the moraine command, which only sql checks need.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        token: str | None = None,
        ca_file: str | os.PathLike[str] | None = None,
        author: str | None = None,
        properties: Mapping[str, str] | None = None,
        cli: str | os.PathLike[str] | None = None,
        timeout_seconds: float = 600,
    ) -> None:
        url = url or os.environ.get("MORAINE_URL") or "http://localhost:8181"
        token = (token or os.environ.get("MORAINE_TOKEN", "")).strip()
        author = author or os.environ.get("MORAINE_AUTHOR") or _user()
        trusted = os.fspath(ca_file or os.environ.get("MORAINE_CA_FILE", ""))
        self._api = Transport(url, token, trusted, author, timeout_seconds)
        self._cli = Cli(
            None if cli is None else os.fspath(cli),
            {
                "MORAINE_URL": url,
                "MORAINE_TOKEN": token,
                "MORAINE_CA_FILE": trusted,
                "MORAINE_AUTHOR": author,
            },
        )
        self._properties = {
            **(properties or {}),
            "type": "rest",
            "uri": f"{self._api.url}/iceberg",
            "header.x-moraine-author": quote(author),
        } | ({"token": token} if token else {})

    def run(
        self,
        *,
        into: str | None = None,
        branch: str | None = None,
        message: str | None = None,
        checks: Mapping[str, Check] | None = None,
        isolation: Isolation | None = None,
    ) -> Run:
        """A context manager that gives a PyIceberg catalog on a new branch.

        A clean exit merges as `merge` does, and deletes the branch. Otherwise the branch stays, and
        is the `branch` of the MoraineError that is raised.
        """
        target = self._or_current(into)

        def publish(source: str, head: str) -> MergeResult:
            return self.merge(
                source,
                into=target,
                message=message,
                checks=checks,
                isolation=isolation,
                expected_source=head,
            )

        return Run(self, target, branch, publish)

    def catalog(self, revision: str | None = None) -> Catalog:
        """PyIceberg's catalog at a revision. Only a branch takes writes."""
        properties: dict[str, Any] = {**self._properties, "warehouse": self._or_current(revision)}
        if self._api.login:
            properties["auth"] = {
                "type": "custom",
                "impl": "moraine._login.LoginAuth",
                "custom": {"url": self._api.url},
            }
        if self._api.ca_file:
            properties["ssl"] = {"cabundle": self._api.ca_file}
        return load_catalog("moraine", **properties)

    def branches(self) -> list[Ref]:
        return [decode(Ref, item) for item in self._api.items("refs", {"type": "branch"})]

    def ref(self, name: str) -> Ref:
        """The branch or tag of this name."""
        return decode(Ref, self._api.get("ref", {"name": name}))

    def create_branch(self, name: str, start: str | None = None) -> Ref:
        request = {"name": name, "type": "branch", "from": self._or_current(start)}
        return decode(Ref, self._api.post("refs", request))

    def delete_branch(self, name: str, *, expected: str | None = None) -> Ref:
        """Deletes a branch, merged or not; with `expected`, only if it is at that commit."""
        query = {"name": name, "type": "branch", "expected": expected}
        return decode(Ref, self._api.delete("refs", query))

    def commit(self, revision: str | None = None) -> Commit:
        return decode(Commit, self._api.get("commit", {"rev": self._or_current(revision)}))

    def protection(self, branch: str) -> Protection:
        return decode(Protection, self._api.get("protection", {"branch": branch}))

    def diff(self, before: str, after: str) -> list[EntryDiff]:
        """The namespaces, tables and views that differ between two revisions."""
        # Commits and not branches, so that all pages are of the same two states.
        query = {"from": self.commit(before).id, "to": self.commit(after).id}
        return [decode(EntryDiff, item) for item in self._api.items("diff", query)]

    def row_diff(
        self,
        before: str,
        after: str,
        table: str,
        *,
        key: str | Sequence[str] | None = None,
        limit: int = 100,
        page_token: str | None = None,
    ) -> RowDiff:
        """A page of the rows that differ. The key defaults to the table's identifier fields."""
        columns = key if key is None or isinstance(key, str) else ",".join(key)
        query = {"from": before, "to": after, "table": table, "key": columns}
        page = {"limit": limit, "pageToken": page_token}
        return decode_row_diff(self._api.get("row-diff", {**query, **page}))

    def audit(
        self,
        source: str,
        *,
        into: str | None = None,
        checks: Mapping[str, Check] | None = None,
        isolation: Isolation | None = None,
        expected_source: str | None = None,
    ) -> Audit:
        """Makes a preview of a merge and runs the policy's checks and `checks` on it.

        A function that has the name of one of the policy's external checks is reported to the
        server. Any other counts in this audit alone.
        """
        target = self._or_current(into)
        request = {"source": source, "target": target, "isolation": isolation}
        reply = self._api.post("audits", {**request, "expectedSource": expected_source})
        audit = decode(Audit, reply)
        if any(check.kind == "sql" and check.blocks for check in audit.checks):
            options = [f"--into={target}", *([f"--isolation={isolation}"] if isolation else [])]
            reply |= self._cli.audit([audit.source, *options], self._properties)
            audit = decode(Audit, reply)
        for name, check in (checks or {}).items():
            audit = self._with_verdict(audit, name, check)
        return audit

    def report(self, name: str, preview: str, verdict: bool | Verdict) -> CheckResult:
        """Reports the result of an external check on the preview that it read."""
        found = verdict if isinstance(verdict, Verdict) else Verdict(verdict)
        report = {
            "preview": preview,
            "name": name,
            "passed": found.passed,
            "message": found.message,
            "count": found.count,
            "columns": list(found.columns),
            "rows": _sample(found),
            "link": found.link,
        }
        return decode(CheckResult, self._api.post("check-reports", report))

    def merge(
        self,
        source: str,
        *,
        into: str | None = None,
        message: str | None = None,
        checks: Mapping[str, Check] | None = None,
        isolation: Isolation | None = None,
        expected_source: str | None = None,
    ) -> MergeResult:
        """Audits, and merges just the commit that it audited.

        Raises ChecksFailedError, or ConflictError, which includes a source that moved meanwhile.
        """
        target = self._or_current(into)
        if checks or self.protection(target).checks:
            audit = self.audit(
                source,
                into=target,
                checks=checks,
                isolation=isolation,
                expected_source=expected_source,
            )
            if not audit.passed:
                failure = ChecksFailedError(
                    f"{source} did not pass the checks for {target}", code="CHECKS_FAILED"
                )
                failure.checks, failure.preview = audit.checks, audit.preview
                raise failure
            expected_source = audit.source
        request = {
            "source": source,
            "target": target,
            "message": message,
            "isolation": isolation,
            "expectedSource": expected_source,
        }
        return decode(MergeResult, self._api.post("merges", request))

    def _with_verdict(self, audit: Audit, name: str, check: Check) -> Audit:
        verdict = verdict_of(name, check, self.catalog(audit.preview))
        others = [
            each
            for each in audit.checks
            if (each.name, each.kind) != (name, "external") or each.status == "skipped"
        ]
        if len(others) < len(audit.checks):
            result = self.report(name, audit.preview, verdict)
        else:
            status: Literal["passed", "failed"] = "passed" if verdict.passed else "failed"
            result = CheckResult(
                name,
                "function",
                status,
                verdict.message or f"The function gave {verdict.passed}",
                count=verdict.count,
                columns=list(verdict.columns),
                rows=_sample(verdict),
                link=verdict.link,
            )
        return replace(audit, checks=[*others, result])

    def _or_current(self, revision: str | None) -> str:
        if revision == "":
            raise ValueError("The revision is empty")
        given = revision or os.environ.get("MORAINE_REF")
        return given or str(self._api.get("info", {})["defaultBranch"])


def _sample(verdict: Verdict) -> list[list[object]]:
    return [list(row) for row in verdict.rows[:_MAX_SAMPLE_ROWS]]


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"
