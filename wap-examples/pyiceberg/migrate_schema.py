"""Changes the columns and partitioning of orders on a branch, backfills, and publishes it all.

Readers of main never see the new column before it is filled. Run write_audit_publish.py first.
"""

import sys

from pyiceberg.catalog import Catalog
from pyiceberg.table import Table
from pyiceberg.types import StringType

from moraine import Moraine, MoraineError
from options import arguments
from write_audit_publish import with_size


def migrate(orders: Table) -> None:
    rows = orders.scan(selected_fields=("id", "day", "cents")).to_arrow()
    with orders.update_schema() as schema:
        schema.add_column("size", StringType())
    with orders.update_spec() as partitioning:
        partitioning.add_identity("size")
    orders.overwrite(with_size(rows))


def main() -> None:
    args = arguments(__doc__).parse_args()
    lake = Moraine(args.url, author="migration")
    name = f"{args.namespace}.orders"

    published = lake.catalog("main")
    if not published.table_exists(name):
        sys.exit(f"error: there is no {name}; run write_audit_publish.py first")
    if "size" in published.load_table(name).schema().column_names:
        print(f"{name} is already migrated")
        return

    def is_complete(preview: Catalog) -> bool:
        after = preview.load_table(name).scan().to_arrow()
        before = preview.load_table(f"{name}@main").scan().to_arrow()
        return after["size"].null_count == 0 and len(after) == len(before)

    run = lake.run(
        into="main",
        message="Add size to orders, and partition by it",
        checks={"the backfill is complete": is_complete},
    )
    with run as catalog:
        migrate(catalog.load_table(name))
    print(f"Published the migrated orders as {run.result.commit}")


if __name__ == "__main__":
    try:
        main()
    except MoraineError as error:
        sys.exit(f"error: {error}")
