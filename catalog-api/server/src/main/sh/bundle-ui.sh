#!/bin/sh
# bundle-ui.sh UI TARGET SKIP: builds the web UI in the folder UI, and puts it among the server's
# classes in TARGET. Without Node, or if SKIP is not "false", it leaves the UI out and says so.
set -eu
ui=$1 target=$2 skip=$3
bundle=$target/classes/ui
stamp=$target/ui.cksum

remove_bundle() {
  # The jar plugin would not notice that files have gone.
  [ ! -d "$bundle" ] || rm -rf "$bundle" "$target"/moraine-server-*.jar
  rm -f "$stamp"
}

leave_out() {
  remove_bundle
  echo "The web UI is left out of this build: $1"
  exit 0
}

fail() {
  echo "error: $1" >&2
  echo 'hint: To build without the web UI, set MAVEN_ARGS=-Dui.skip.' >&2
  exit 1
}

[ "$skip" = false ] || leave_out 'ui.skip is set.'
[ -f "$ui/package.json" ] || leave_out 'its sources are not in ui/.'
version=$(node --version 2>/dev/null) || leave_out 'it needs Node 20.19 or later, and there is none on the PATH.'
echo "${version#v}" | awk -F. '{ exit !($1 > 20 || ($1 == 20 && $2 >= 19)) }' ||
  leave_out "it needs Node 20.19 or later, and this is $version."
command -v npm >/dev/null || leave_out 'it needs npm, and there is none on the PATH.'

cd "$ui"
sum=$(find . \( -path ./node_modules -o -path ./dist -o -path ./e2e -o -path ./test-results \
  -o -path ./playwright-report \) -prune -o -type f -exec cksum {} + | sort | cksum)
if [ -f "$bundle/index.html" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$sum" ]; then
  exit 0
fi
remove_bundle

# npm writes this file last. It would empty a linked node_modules, which is another checkout's.
installed=node_modules/.package-lock.json
if [ ! -L node_modules ] && { [ ! -f $installed ] || [ -n "$(find package-lock.json -newer $installed)" ]; }; then
  npm ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund --no-update-notifier --loglevel=error ||
    fail "The web UI's packages could not be installed"
fi
log=$(npm run --no-update-notifier build 2>&1) || { printf '%s\n' "$log" >&2 && fail 'The web UI did not build'; }
mkdir -p "$target/classes"
cp -R dist "$bundle"
echo "$sum" >"$stamp"
