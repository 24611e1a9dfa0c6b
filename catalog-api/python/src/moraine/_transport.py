"""JSON over HTTP. It follows no redirect, so the token goes to no other address."""

import json
from collections.abc import Iterator, Mapping
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from moraine._decode import decode
from moraine._login import Login, tls_context
from moraine.errors import (
    ChecksFailedError,
    ConflictError,
    MoraineError,
    NoAnswerError,
    NotFoundError,
    UnreachableError,
)
from moraine.results import CheckResult, Conflict

Json = dict[str, Any]

_CONNECT_SECONDS = 10
_PAGE_SIZE = 1000


class Transport:
    def __init__(
        self, url: str, token: str, ca_file: str | None, author: str, timeout_seconds: float
    ) -> None:
        self.url = url.rstrip("/")
        self._parts = parts = urlsplit(self.url)
        # Neither message repeats the text, which may hold a secret.
        is_http = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        if not is_http or "@" in parts.netloc or parts.query or parts.fragment:
            raise ValueError("A server's URL is http or https, without a user, query or fragment")
        if token and not all(" " < character < "\x7f" for character in token):
            raise ValueError("A token holds only visible ASCII characters")
        stored = Login(self.url)
        self.login = stored if not token and stored.exists() else None
        self.ca_file = ca_file or stored.ca_file()
        self._tls = tls_context(self.ca_file) if parts.scheme == "https" else None
        self._timeout_seconds = timeout_seconds
        self._headers = {
            "Accept": "application/json",
            "Content-Type": "application/json",
            "User-Agent": "moraine-python",
            "X-Moraine-Author": quote(author),
        } | ({"Authorization": f"Bearer {token}"} if token else {})

    def get(self, route: str, query: Mapping[str, object]) -> Json:
        return self._send("GET", f"{route}?{urlencode(_present(query))}", None)

    def items(self, route: str, query: Mapping[str, object]) -> Iterator[Json]:
        token = None
        while True:
            page = self.get(route, {**query, "limit": _PAGE_SIZE, "pageToken": token})
            yield from page["items"]
            if not (token := page.get("nextPageToken")):
                return

    def post(self, route: str, body: Mapping[str, object]) -> Json:
        # A check's sample rows may hold dates and decimals.
        return self._send("POST", route, json.dumps(_present(body), default=str).encode())

    def delete(self, route: str, query: Mapping[str, object]) -> Json:
        return self._send("DELETE", f"{route}?{urlencode(_present(query))}", None)

    def _send(self, method: str, route: str, body: bytes | None) -> Json:
        headers = dict(self._headers)
        if self.login:
            headers["Authorization"] = f"Bearer {self.login.token()}"
        connection = self._connect()
        try:
            connection.request(method, f"{self._parts.path}/api/v1/{route}", body, headers)
            response = connection.getresponse()
            return self._read(method, response.status, response.read())
        except (OSError, HTTPException) as cause:
            raise self._no_answer(method, str(cause)) from cause
        finally:
            connection.close()

    def _connect(self) -> HTTPConnection:
        seconds = min(_CONNECT_SECONDS, self._timeout_seconds)
        connection = (
            HTTPSConnection(self._parts.netloc, timeout=seconds, context=self._tls)
            if self._tls
            else HTTPConnection(self._parts.netloc, timeout=seconds)
        )
        try:
            connection.connect()
        except OSError as cause:
            connection.close()
            raise UnreachableError(
                f"Cannot reach Moraine at {self.url}: {cause}",
                code="UNREACHABLE",
                hint="Start a server with `moraine serve`, or check the URL.",
            ) from cause
        connection.sock.settimeout(self._timeout_seconds)
        return connection

    def _read(self, method: str, status: int, body: bytes) -> Json:
        reply = parse(body)
        if reply is not None and status // 100 == 2:
            return reply
        if status >= 500:
            raise self._no_answer(method, (reply or {}).get("message", f"HTTP {status}"))
        if reply is not None and status >= 400 and is_refusal(reply):
            raise refusal(reply)
        raise MoraineError(
            f"{self.url} did not answer as a Moraine server does (HTTP {status})",
            code="UNEXPECTED_ANSWER",
            hint="Give the server's own URL, without /iceberg. Redirects are not followed.",
        )

    def _no_answer(self, method: str, reason: str) -> NoAnswerError:
        unknown = "The request may have taken effect: look at the reflog."
        return NoAnswerError(
            f"No result from Moraine at {self.url}: {reason}",
            code="NO_ANSWER",
            hint="Try again." if method == "GET" else unknown,
        )


def parse(text: bytes) -> Json | None:
    """The JSON object in a text, if it is one."""
    try:
        value = json.loads(text)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def is_refusal(reply: Json) -> bool:
    return isinstance(reply.get("code"), str) and "message" in reply


def refusal(reply: Json) -> MoraineError:
    """The error for the body of a failed request."""
    code, message, hint = reply["code"], reply["message"], reply.get("hint")
    if code in ("MERGE_CONFLICT", "BRANCH_MOVED", "COMMIT_CONFLICT"):
        conflict = ConflictError(message, code=code, hint=hint)
        conflict.conflicts = decode(list[Conflict], reply.get("conflicts", []))
        return conflict
    if code == "CHECKS_FAILED":
        failure = ChecksFailedError(message, code=code, hint=hint)
        failure.checks = decode(list[CheckResult], reply.get("checks", []))
        failure.preview = reply.get("preview")
        return failure
    kind = NotFoundError if code.endswith("_NOT_FOUND") else MoraineError
    return kind(message, code=code, hint=hint)


def _present(values: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in values.items() if value is not None}
