"""The login that `moraine login` keeps, shared with the command line."""

import json
import os
import ssl
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from pyiceberg.catalog.rest.auth import AuthManager

from moraine.errors import MoraineError, UnreachableError

_RENEW_AHEAD_SECONDS = 30
_PROVIDER_SECONDS = 30

# A file lock is the whole process's, so it does not keep threads apart.
_renewing = threading.Lock()


class Login:
    """One server's login. It is read anew each time, as another process may renew it."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        host = parts.hostname or ""
        host = "localhost" if host == "127.0.0.1" else f"[{host}]" if ":" in host else host
        port = parts.port or (443 if parts.scheme == "https" else 80)
        address = f"{parts.scheme}_{host}_{port}{parts.path.rstrip('/')}"
        state = Path(os.environ.get("XDG_STATE_HOME", ""))
        if not state.is_absolute():
            state = Path(os.path.expanduser("~/.local/state"))
        name = quote(address, safe="*").replace("~", "%7E")
        self._file = state / "moraine" / "logins" / f"{name}.json"

    def exists(self) -> bool:
        return os.path.isfile(self._file)

    def ca_file(self) -> str | None:
        return self._read().get("caFile") if self.exists() else None

    def token(self) -> str:
        login = self._read()
        if _ends_soon(login):
            with _renewing, self._locked():
                login = self._read()
                if _ends_soon(login):
                    login = _renewed(login)
                    self._save(login)
        return str(login["token"])

    def _read(self) -> dict[str, Any]:
        try:
            login = json.loads(self._file.read_bytes())
        except (OSError, ValueError):
            login = None
        if not isinstance(login, dict) or "token" not in login:
            raise _sign_in_again(f"Cannot read the login in {self._file}")
        return login

    def _save(self, login: dict[str, Any]) -> None:
        descriptor, draft = tempfile.mkstemp(prefix=".", dir=self._file.parent)
        with os.fdopen(descriptor, "w") as out:
            json.dump(login, out)
        os.replace(draft, self._file)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """One process at a time, since a provider may take a refresh token only once."""
        import fcntl  # Windows has none, and no moraine command to sign in with.

        with open(self._file.parent / ".lock", "a") as lock:
            fcntl.lockf(lock, fcntl.LOCK_EX)
            yield


class LoginAuth(AuthManager):
    """Gives PyIceberg the login's token at each request, so that a job can outlast one."""

    def __init__(self, url: str) -> None:
        self._login = Login(url)

    def auth_header(self) -> str:
        return f"Bearer {self._login.token()}"


def tls_context(ca_file: str | None) -> ssl.SSLContext:
    """Trusts the system's certificates, and those in the file."""
    context = ssl.create_default_context()
    if ca_file:
        try:
            context.load_verify_locations(ca_file)
        except OSError as cause:
            raise ValueError(f"Cannot read PEM certificates from {ca_file}: {cause}") from cause
    return context


def _ends_soon(login: dict[str, Any]) -> bool:
    ends = login.get("expiresAt", float("inf"))
    return "refreshToken" in login and ends <= time.time() + _RENEW_AHEAD_SECONDS


def _renewed(login: dict[str, Any]) -> dict[str, Any]:
    provider = login["provider"]
    form = {
        "grant_type": "refresh_token",
        "refresh_token": login["refreshToken"],
        "client_id": provider["clientId"],
    }
    ca_file = os.environ.get("MORAINE_CA_FILE") or login.get("caFile")
    reply = _post(provider["tokenEndpoint"], form, ca_file)
    if "access_token" not in reply:
        reason = reply.get("error_description", reply.get("error"))
        raise _sign_in_again(f"Your login has ended: {reason}")
    renewed = {name: value for name, value in login.items() if name != "expiresAt"}
    renewed["token"] = reply["access_token"]
    renewed["refreshToken"] = reply.get("refresh_token", login["refreshToken"])
    if "expires_in" in reply:
        renewed["expiresAt"] = int(time.time()) + int(reply["expires_in"])
    return renewed


def _post(url: str, form: dict[str, str], ca_file: str | None) -> dict[str, Any]:
    parts = urlsplit(url)
    connection = (
        HTTPSConnection(parts.netloc, timeout=_PROVIDER_SECONDS, context=tls_context(ca_file))
        if parts.scheme == "https"
        else HTTPConnection(parts.netloc, timeout=_PROVIDER_SECONDS)
    )
    try:
        target = parts.path + (f"?{parts.query}" if parts.query else "")
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        connection.request("POST", target, urlencode(form), headers)
        response = connection.getresponse()
        if response.status // 100 not in (2, 4):
            raise HTTPException(f"HTTP {response.status}")
        return dict(json.loads(response.read()))
    except (OSError, HTTPException, ValueError, TypeError) as cause:
        raise UnreachableError(
            f"Cannot use the OIDC provider at {url}: {cause}", code="UNREACHABLE", hint="Try again."
        ) from cause
    finally:
        connection.close()


def _sign_in_again(message: str) -> MoraineError:
    return MoraineError(message, code="UNAUTHENTICATED", hint="Sign in with `moraine login`.")
