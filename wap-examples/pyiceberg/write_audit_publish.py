"""Loads a day's orders on a branch, audits them, and publishes two tables in one merge."""

import sys
import warnings
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc
from pyiceberg.catalog import Catalog
from pyiceberg.expressions import EqualTo

from moraine import Moraine, arguments

# Replacing a day makes the job safe to repeat; on its first run there is nothing to replace.
warnings.filterwarnings("ignore", "Delete operation did not match any records")


def extract(day: date) -> list[dict]:
    """Stands in for a source system."""
    return [{"id": day.toordinal() * 1000 + n, "day": day, "cents": 100 * n} for n in range(1, 101)]


def with_size(orders: pa.Table) -> pa.Table:
    """Fills the column that migrate_schema.py adds."""
    sizes = pc.if_else(pc.greater(orders["cents"], 7500), "large", "small")
    return orders.append_column("size", sizes)


def replace_day(catalog: Catalog, name: str, day: date, rows: pa.Table) -> None:
    if not catalog.table_exists(name):
        with (
            catalog.create_table_transaction(name, rows.schema) as creation,
            creation.update_spec() as partitioning,
        ):
            partitioning.add_identity("day")
    table = catalog.load_table(name)
    if "size" in table.schema().column_names:
        rows = with_size(rows)
    table.overwrite(rows, EqualTo("day", day.isoformat()))


def write(catalog: Catalog, namespace: str, day: date, orders: pa.Table) -> None:
    revenue = pa.table({"day": [day], "cents": [pc.sum(orders["cents"]).as_py()]})
    catalog.create_namespace_if_not_exists(namespace)
    replace_day(catalog, f"{namespace}.orders", day, orders)
    replace_day(catalog, f"{namespace}.revenue", day, revenue)


def audit(catalog: Catalog, namespace: str) -> list[str]:
    orders, revenue = (
        catalog.load_table(f"{namespace}.{name}").scan().to_arrow()
        for name in ("orders", "revenue")
    )
    checks = {
        "order ids are unique": pc.count_distinct(orders["id"]).as_py() == len(orders),
        "amounts are positive": pc.min(orders["cents"]).as_py() > 0,
        "revenue matches the orders": pc.sum(revenue["cents"]) == pc.sum(orders["cents"]),
    }
    return [name for name, passed in checks.items() if not passed]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--day", type=date.fromisoformat, default=date.today())
    parser.add_argument("--duplicate", action="store_true", help="deliver one order twice")
    args = parser.parse_args()
    moraine = Moraine(args.url, author="daily-load")

    orders = extract(args.day)
    if args.duplicate:
        orders.append(orders[0])

    branch = moraine.branch_from_main(f"etl/{args.day}")
    write(moraine.catalog(branch), args.namespace, args.day, pa.Table.from_pylist(orders))
    print(f"Wrote {len(orders)} orders on {branch}")

    # The audit reads a commit, not the branch, so what it passes is exactly what is published.
    audited = moraine.commit_id(branch)
    if failed := audit(moraine.catalog(audited), args.namespace):
        sys.exit(f"Audit failed: {', '.join(failed)}. main is untouched; inspect {branch}")

    commit = moraine.publish(branch, audited, f"Publish the orders of {args.day}")
    print(f"Published orders and revenue as {commit}")


if __name__ == "__main__":
    main()
