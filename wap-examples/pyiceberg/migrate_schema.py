"""Changes the columns and partitioning of orders on a branch, backfills, and publishes it all.

Readers of main never see the new column before it is filled. Run write_audit_publish.py first.
"""

import sys

from pyiceberg.table import Table
from pyiceberg.types import StringType

from moraine import Moraine, arguments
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
    moraine = Moraine(args.url, author="migration")
    name = f"{args.namespace}.orders"

    published = moraine.catalog("main")
    if not published.table_exists(name):
        sys.exit(f"error: there is no {name}; run write_audit_publish.py first")
    if "size" in published.load_table(name).schema().column_names:
        print(f"{name} is already migrated")
        return

    branch = moraine.branch_from_main("migration/size")
    migrate(moraine.catalog(branch).load_table(name))

    audited = moraine.commit_id(branch)
    catalog = moraine.catalog(audited)
    after = catalog.load_table(name).scan().to_arrow()
    before = catalog.load_table(f"{name}@main").scan().to_arrow()
    if after["size"].null_count or len(after) != len(before):
        sys.exit(f"Audit failed: the backfill is incomplete. main is untouched; inspect {branch}")

    commit = moraine.publish(branch, audited, "Add size to orders, and partition by it")
    print(f"Published {len(after)} migrated orders as {commit}")


if __name__ == "__main__":
    main()
