#!/usr/bin/env bash
# Two nights of nightly-load.sh. The second night's batch is stopped, mended and published.
# A policy binds a whole catalog, so this starts a server of its own in a temporary folder.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
export PATH="$PATH:$here/../.."
work=$(mktemp -d "${TMPDIR:-/tmp}/nightly-load.XXXXXX")
cd "$work"

step() {
  printf '\n== %s\n' "$1"
}

start_server() {
  # Settings that are meant for another catalog must not reach this one.
  for name in "${!MORAINE_@}"; do
    [[ $name == MORAINE_JAVA_OPTS ]] || unset "$name"
  done
  : >server.log
  moraine serve --data catalog --port 0 >server.log &
  server=$!
  trap 'kill "$server" 2>/dev/null && wait "$server" || true' EXIT
  until MORAINE_URL=$(grep -o 'http://127[0-9.:]*' server.log | head -n 1); do
    kill -0 "$server" 2>/dev/null || exit 1 # It has said why.
    sleep 0.2
  done
  export MORAINE_URL MORAINE_REF=main MORAINE_AUTHOR=nightly
}

cat >monday.csv <<'CSV'
id,day,status,amount
1,2026-03-02,paid,19.90
2,2026-03-02,open,5.00
CSV

# One order comes twice, and one has its status in capitals.
cat >tuesday.csv <<'CSV'
id,day,status,amount
3,2026-03-03,paid,42.00
3,2026-03-03,paid,42.00
4,2026-03-03,PAID,7.50
5,2026-03-03,open,12.25
CSV

start_server

step 'Protect main'
moraine policy apply "$here/policy.yaml"

step "Monday's batch is published"
"$here/nightly-load.sh" 2026-03-02 monday.csv

step "Tuesday's batch is stopped"
status=0
"$here/nightly-load.sh" 2026-03-03 tuesday.csv || status=$?
if ((status != 4)); then
  echo "error: expected a failed check, but the load exited with $status" >&2
  exit 1
fi

step 'Mend it, from the rows on its branch'
moraine sql --ref nightly/2026-03-03 --output mended.csv "
  select distinct id, day, lower(status) as status, amount
  from shop.orders where day = '2026-03-03' order by id"
"$here/nightly-load.sh" 2026-03-03 mended.csv

step 'What readers of main see'
moraine cat shop.orders
moraine log --oneline --graph
printf '\nTo look around: ./moraine serve --data %q\n' "$work/catalog"
