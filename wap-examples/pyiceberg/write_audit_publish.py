"""Loads a day's orders on a branch, audits them, and publishes two tables in one merge."""

import sys
import warnings
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc
from pyiceberg.catalog import Catalog
from pyiceberg.expressions import EqualTo

from moraine import Check, Moraine, MoraineError
from options import arguments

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


def checks(namespace: str) -> dict[str, Check]:
    """Each gets a catalog on the result of the merge, before it is published."""

    def column(preview: Catalog, table: str, name: str) -> list[int]:
        scan = preview.load_table(f"{namespace}.{table}").scan(selected_fields=(name,))
        return scan.to_arrow()[name].to_pylist()

    def unique(preview: Catalog) -> bool:
        ids = column(preview, "orders", "id")
        return len(set(ids)) == len(ids)

    def positive(preview: Catalog) -> bool:
        return min(column(preview, "orders", "cents")) > 0

    def balanced(preview: Catalog) -> bool:
        return sum(column(preview, "revenue", "cents")) == sum(column(preview, "orders", "cents"))

    return {
        "order ids are unique": unique,
        "amounts are positive": positive,
        "revenue matches the orders": balanced,
    }


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--day", type=date.fromisoformat, default=date.today())
    parser.add_argument("--duplicate", action="store_true", help="deliver one order twice")
    args = parser.parse_args()
    lake = Moraine(args.url, author="daily-load")

    orders = extract(args.day)
    if args.duplicate:
        orders.append(orders[0])

    run = lake.run(
        into="main", message=f"Publish the orders of {args.day}", checks=checks(args.namespace)
    )
    with run as catalog:
        write(catalog, args.namespace, args.day, pa.Table.from_pylist(orders))
        print(f"Wrote {len(orders)} orders on {run.branch}")
    print(f"Published orders and revenue as {run.result.commit}")


if __name__ == "__main__":
    try:
        main()
    except MoraineError as error:
        sys.exit(f"error: {error}")
