"""Reads orders and revenue from one commit, so they agree whatever is published meanwhile."""

import sys

import pyarrow.compute as pc

from moraine import Moraine, MoraineError
from options import arguments


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("revision", nargs="?", default="main", help="such as main~1 or a tag")
    args = parser.parse_args()
    lake = Moraine(args.url, author="report")

    commit = lake.commit(args.revision).id
    catalog = lake.catalog(commit)
    print(f"At {commit}")
    for table in ("orders", "revenue"):
        name = f"{args.namespace}.{table}"
        if not catalog.table_exists(name):
            sys.exit(f"error: there is no {name}; run write_audit_publish.py first")
        rows = catalog.load_table(name).scan().to_arrow()
        print(f"{table}: {len(rows)} rows, {pc.sum(rows['cents'])} cents")


if __name__ == "__main__":
    try:
        main()
    except MoraineError as error:
        sys.exit(f"error: {error}")
