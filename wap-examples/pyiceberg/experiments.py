"""Tries three price rules, each on a branch of its own, and merges the one that earns most."""

import sys
import uuid
from collections.abc import Callable

import pyarrow as pa

from moraine import Moraine, MoraineError
from options import arguments

# The product, its price, its cost, and the price at which nobody buys it any more, all in cents.
PRODUCTS = [
    ("crampons", 9000, 6000, 16000),
    ("gloves", 2000, 900, 5000),
    ("helmet", 7000, 3000, 11000),
    ("ice axe", 12000, 7000, 15000),
    ("rope", 15000, 8000, 20000),
]

RULES: dict[str, Callable[[int], int]] = {
    "all-up": lambda cents: cents * 110 // 100,
    "cheap-up": lambda cents: cents * 125 // 100 if cents < 5000 else cents,
    "dear-down": lambda cents: cents * 92 // 100 if cents > 10000 else cents,
}


def seed(lake: Moraine, namespace: str, name: str) -> None:
    """Sets the list prices, so that every run of the example starts alike."""
    rows = pa.Table.from_pylist([{"product": row[0], "cents": row[1]} for row in PRODUCTS])
    with lake.run(into="main", message="Set the list prices") as catalog:
        catalog.create_namespace_if_not_exists(namespace)
        if catalog.table_exists(name):
            catalog.load_table(name).overwrite(rows)
        else:
            catalog.create_table(name, rows.schema).append(rows)


def reprice(lake: Moraine, branch: str, name: str, rule: Callable[[int], int]) -> None:
    prices = lake.catalog(branch).load_table(name)
    rows = prices.scan().to_arrow().to_pylist()
    prices.overwrite(pa.Table.from_pylist([row | {"cents": rule(row["cents"])} for row in rows]))


def profit(lake: Moraine, revision: str, name: str) -> int:
    """Stands in for a model of demand: 1,000 buyers, fewer as the price nears its limit."""
    rows = lake.catalog(revision).load_table(name).scan().to_arrow().to_pylist()
    price = {row["product"]: row["cents"] for row in rows}
    return sum(
        (price[product] - cost) * 1000 * (limit - price[product]) // limit
        for product, _, cost, limit in PRODUCTS
    )


def main() -> None:
    args = arguments(__doc__).parse_args()
    lake = Moraine(args.url, author="pricing")
    name = f"{args.namespace}.prices"
    seed(lake, args.namespace, name)

    base = lake.commit("main").id
    baseline = profit(lake, base, name)
    batch = uuid.uuid4().hex[:6]
    trials = []
    for label, rule in RULES.items():
        branch = lake.create_branch(f"experiment/{batch}/{label}", base).name
        reprice(lake, branch, name, rule)
        # A commit is scored, not a branch, so the winner that is merged is the one that was scored.
        commit = lake.commit(branch).id
        gain = profit(lake, commit, name) - baseline
        diff = lake.row_diff(base, commit, name, key="product")
        print(f"{label}: profit {gain / baseline:+.1%}, {diff.changed} of {len(PRODUCTS)} prices")
        for row in diff.items:
            print(f"  {row.after['product']}: {row.before['cents']} -> {row.after['cents']}")
        trials.append((gain, label, branch, commit))

    _, label, branch, commit = max(trials)
    merge = lake.merge(branch, into="main", expected_source=commit, message=f"Reprice: {label}")
    for _, _, branch, commit in trials:
        lake.delete_branch(branch, expected=commit)
    print(f"Merged {label} as {merge.commit[:12]}, and deleted the {len(trials)} branches")


if __name__ == "__main__":
    try:
        main()
    except MoraineError as error:
        sys.exit(f"error: {error}")
