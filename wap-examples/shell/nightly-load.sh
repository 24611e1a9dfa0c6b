#!/usr/bin/env bash
# Loads one day's export into shop.orders on a branch, and publishes it if main's checks pass.
# Otherwise it exits with 4, main is untouched, and the branch nightly/DAY stays for inspection.
# It is safe to repeat: a day's rows replace those that the day had.
set -euo pipefail

if (($# != 2)); then
  echo "usage: $0 DAY FILE" >&2
  exit 2
fi
day=$1
file=$2
branch=nightly/$day

# Start from main even if a failed attempt left the branch behind, so that its rows do not enter
# the table's history. The branch's reflog keeps them.
moraine branch "$branch" main 2>/dev/null || moraine reset main --ref "$branch"

moraine load shop.orders "$file" --ref "$branch" --partition-by day --mode overwrite-partitions

# The merge would run the checks by itself. An audit also leaves a report for the scheduler.
moraine audit "$branch" --into main --junit "audit-$day.xml"

moraine merge "$branch" --into main --delete --message "Publish the orders of $day"
