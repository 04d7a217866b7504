#!/usr/bin/env bash
# Fails if a package under pkg/ has lost or changed anything that the last
# release exported. Additions are allowed.
set -euo pipefail
cd "$(dirname "$0")/.."

released=$(<test/env/released-commit)

if ! git cat-file -e "$released^{commit}" 2>/dev/null; then
  echo "apidiff: the released commit $released is not in this checkout: use a full clone, or run 'git fetch --unshallow'" >&2
  exit 1
fi

apidiff=$(go run ./test/env/cmd/tool apidiff)
old=$(mktemp -d)
trap 'rm -rf "$old"' EXIT
git archive "$released" go.mod go.sum internal pkg | tar -x -C "$old"
packages=$(go list -C "$old" ./pkg/... | grep -v /internal/)

status=0
for package in $packages; do
  (cd "$old" && "$apidiff" -w api "$package")
  # apidiff exits with 0 whatever it finds, so any output is the failure.
  if changes=$("$apidiff" -incompatible "$old/api" "$package" 2>&1) && [[ -z $changes ]]; then
    echo "ok    $package"
  else
    printf 'FAIL  %s\n%s\n' "$package" "$changes"
    status=1
  fi
done
exit "$status"
