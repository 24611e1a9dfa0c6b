"""The options that all examples take."""

import argparse


def arguments(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--url", help="default: MORAINE_URL, else http://localhost:8181")
    parser.add_argument("--namespace", default="pyiceberg_shop")
    return parser
