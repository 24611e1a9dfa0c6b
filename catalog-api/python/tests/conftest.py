"""The tests need a server of their own, since they replace its policy.

The Maven build starts one (PythonPackageIT), and gives its URL as MORAINE_TEST_URL and a moraine
command as MORAINE_TEST_CLI.
"""

import itertools
import json
import os
from urllib.request import Request, urlopen

import pyarrow as pa
import pytest

from moraine import Moraine

_numbers = itertools.count()


class Shop:
    """A target branch for one test, with the table shop.orders and the one order 1."""

    def __init__(self, lake):
        self.lake = lake
        self.name = lake.create_branch(f"shop{next(_numbers)}", "main").name
        catalog = lake.catalog(self.name)
        catalog.create_namespace("shop")
        catalog.create_table("shop.orders", pa.schema({"id": pa.int64(), "cents": pa.int64()}))
        self.append(catalog, 1)

    @staticmethod
    def append(catalog, order, cents=100):
        catalog.load_table("shop.orders").append(pa.table({"id": [order], "cents": [cents]}))

    @staticmethod
    def ids_in(catalog):
        return sorted(catalog.load_table("shop.orders").scan().to_arrow()["id"].to_pylist())

    def ids(self, revision=None):
        return self.ids_in(self.lake.catalog(revision or self.name))

    def branch_with(self, order, cents=100):
        branch = self.lake.create_branch(f"{self.name}-etl{next(_numbers)}", self.name).name
        self.append(self.lake.catalog(branch), order, cents)
        return branch

    def protect(self, *checks):
        policy = {"branches": {self.name: {"direct-writes": False, "checks": checks}}}
        request = Request(
            os.environ["MORAINE_TEST_URL"] + "/api/v1/policies",
            json.dumps({"text": json.dumps(policy)}).encode(),
            {"Content-Type": "application/json"},
        )
        urlopen(request).close()


@pytest.fixture
def url():
    return os.environ["MORAINE_TEST_URL"]


@pytest.fixture
def lake(url):
    return Moraine(url, author="Zoë", cli=os.environ["MORAINE_TEST_CLI"])


@pytest.fixture
def shop(lake):
    return Shop(lake)
