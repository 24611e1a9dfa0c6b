import socket
from datetime import timezone
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pyarrow as pa
import pytest

from moraine import (
    ConflictError,
    Moraine,
    MoraineError,
    NoAnswerError,
    NotFoundError,
    UnreachableError,
)


def test_branches(lake, shop):
    made = lake.create_branch("größe/a&b=c#d", shop.name)
    shop.append(lake.catalog(made.name), 2)

    assert made.updated_at.tzinfo == timezone.utc
    assert lake.ref(made.name) in lake.branches()
    with pytest.raises(ConflictError):
        lake.delete_branch(made.name, expected=made.commit)
    lake.delete_branch(made.name)
    with pytest.raises(NotFoundError):
        lake.ref(made.name)


def test_diffs_by_table_and_by_row(lake, shop):
    branch = lake.create_branch("repriced", shop.name).name
    orders = lake.catalog(branch).load_table("shop.orders")
    rows = pa.table(
        {"id": [1, 2**60 + 1], "cents": [150, None], "rate": [Decimal("0.10"), None]},
    )
    with orders.update_schema() as schema:
        schema.union_by_name(rows.schema)
    orders.overwrite(rows)

    [entry] = lake.diff(shop.name, branch)
    first = lake.row_diff(shop.name, branch, "shop.orders", key="id", limit=1)
    second = lake.row_diff(
        shop.name, branch, "shop.orders", key=["id"], limit=1, page_token=first.next_page_token
    )

    assert (entry.change, entry.data.rows_added) == ("modified", 2)
    assert [(column.before, column.after.name) for column in entry.columns] == [(None, "rate")]
    assert (first.added, first.removed, first.changed, second.next_page_token) == (1, 0, 1, None)
    assert {row.change: row.after for row in first.items + second.items} == {
        "changed": {"id": 1, "cents": 150, "rate": Decimal("0.10")},
        "added": {"id": 2**60 + 1, "cents": None, "rate": None},
    }


@pytest.mark.parametrize(
    "address", ["localhost:8181", "file:///etc", "http://me:secret@localhost", "http://localhost?a"]
)
def test_refuses_what_is_no_servers_url(address):
    with pytest.raises(ValueError, match="http or https"):
        Moraine(address)


def test_refuses_a_token_that_is_no_header(url):
    with pytest.raises(ValueError, match="visible ASCII"):
        Moraine(url, token="a\nb")


def test_a_server_that_is_down():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(UnreachableError):
            Moraine(f"http://127.0.0.1:{reserved.getsockname()[1]}").branches()


@pytest.mark.parametrize(
    ("status", "kind"), [(302, MoraineError), (200, MoraineError), (502, NoAnswerError)]
)
def test_follows_no_redirect_and_trusts_no_stranger(status, kind):
    seen = []

    class Stranger(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append(self.headers["Authorization"])
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(b"{}")

    with HTTPServer(("127.0.0.1", 0), Stranger) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        with pytest.raises(MoraineError) as raised:
            Moraine(f"http://127.0.0.1:{server.server_port}", token="secret").ref("main")
        server.shutdown()

    assert (type(raised.value), seen) == (kind, ["Bearer secret"])
