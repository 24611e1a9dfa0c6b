"""What the examples share: a PyIceberg catalog on any revision, and a few calls of /api/v1."""

import argparse
import json
import os
import sys
import uuid
from urllib.error import HTTPError, URLError
from urllib.parse import quote, urlencode
from urllib.request import Request, urlopen

from pyiceberg.catalog import Catalog, load_catalog


def arguments(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--url", default=os.environ.get("MORAINE_URL", "http://localhost:8181"))
    parser.add_argument("--namespace", default="pyiceberg_shop")
    return parser


class Moraine:
    def __init__(self, url: str, author: str):
        self.url = url.rstrip("/")
        self.author = quote(author)

    def catalog(self, revision: str) -> Catalog:
        """The lake at a branch, tag or commit. Only a branch can be written."""
        return load_catalog(
            "lake",
            type="rest",
            uri=f"{self.url}/iceberg",
            warehouse=revision,
            **{"header.X-Moraine-Author": self.author},
        )

    def commit_id(self, revision: str) -> str:
        return self._call("GET", "commit?" + urlencode({"rev": revision}))["id"]

    def branch_from_main(self, prefix: str) -> str:
        """Makes a branch whose name no earlier run has taken."""
        name = f"{prefix}-{uuid.uuid4().hex[:6]}"
        self._call("POST", "refs", {"name": name, "type": "branch", "from": "main"})
        return name

    def publish(self, branch: str, audited: str, message: str) -> str:
        """Merges into main, unless the branch has moved since the audit, and deletes the branch."""
        merge = {"source": branch, "target": "main", "expectedSource": audited, "message": message}
        commit = self._call("POST", "merges", merge)["commit"]
        ref = {"name": branch, "type": "branch", "expected": audited}
        self._call("DELETE", "refs?" + urlencode(ref))
        return commit

    def _call(self, method: str, route: str, body: dict | None = None) -> dict:
        request = Request(
            f"{self.url}/api/v1/{route}",
            method=method,
            data=json.dumps(body).encode() if body else None,
            headers={"Content-Type": "application/json", "X-Moraine-Author": self.author},
        )
        try:
            with urlopen(request, timeout=60) as response:
                return json.load(response)
        except HTTPError as refusal:
            sys.exit(f"error: {refusal.code} from {request.full_url}: {refusal.read().decode()}")
        except URLError as failure:
            sys.exit(f"error: cannot reach {self.url}: {failure.reason}")
