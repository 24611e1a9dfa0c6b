"""Runs sql checks, which the server never does, with the moraine command."""

import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence

from moraine._transport import Json, is_refusal, parse, refusal
from moraine.errors import CliError

_EXIT_CHECKS_FAILED = 4

# PyIceberg's storage properties, and the names that Iceberg's Java library has for them.
_STORAGE_PROPERTIES = {
    "s3.access-key-id": "s3.access-key-id",
    "s3.secret-access-key": "s3.secret-access-key",
    "s3.session-token": "s3.session-token",
    "s3.endpoint": "s3.endpoint",
    "s3.region": "client.region",
    "client.region": "client.region",
}


class Cli:
    def __init__(self, program: str | None, variables: Mapping[str, str]) -> None:
        self._program = program or "moraine"
        self._variables = variables

    def audit(self, arguments: Sequence[str], properties: Mapping[str, str]) -> Json:
        """What `moraine audit --json` prints, whether or not the checks pass."""
        hint = "Put the moraine command on PATH, or give its path as Moraine(cli=...)."
        need = "The server never runs SQL, so sql checks need the moraine command"
        program = shutil.which(self._program)
        if program is None:
            raise CliError(f"{need}, and {self._program} was not found", code="CLI", hint=hint)
        try:
            done = subprocess.run(
                [program, "audit", "--json", *arguments],
                env={**os.environ, **self._variables, "MORAINE_IO": _storage(properties)},
                stdin=subprocess.DEVNULL,
                capture_output=True,
            )
        except OSError as cause:
            raise CliError(f"{need}, which cannot start: {cause}", code="CLI", hint=hint) from cause
        reply = parse(done.stdout)
        if reply and done.returncode in (0, _EXIT_CHECKS_FAILED) and "checks" in reply:
            return reply
        if reply and is_refusal(reply):
            raise refusal(reply)
        said = done.stderr.decode(errors="replace").strip()
        raise CliError(f"{need}, which exited with {done.returncode}: {said}", code="CLI")


def _storage(properties: Mapping[str, str]) -> str:
    """Keys travel in the environment, since every user of a machine can read a command line."""
    given = [
        f"{java}={properties[key]}"
        for key, java in _STORAGE_PROPERTIES.items()
        if key in properties
    ]
    return ",".join(filter(None, [os.environ.get("MORAINE_IO"), *given]))
