#!/usr/bin/env bash
# Runs ESLint on the explorer's code, in the versions that test/tools/eslint pins.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! command -v npm >/dev/null; then
  echo "eslint: npm is not on PATH: install Node.js 18.18 or later, and npm" >&2
  exit 1
fi

# It is installed outside the checkout, where go would find the Go files that some npm packages hold.
tools=$(mktemp -d)
trap 'rm -rf "$tools"' EXIT
cp test/tools/eslint/{package.json,package-lock.json,eslint.config.js} "$tools"
npm ci --prefix "$tools" --prefer-offline --ignore-scripts --no-audit --no-fund --no-update-notifier --loglevel=error >/dev/null
"$tools/node_modules/.bin/eslint" --config "$tools/eslint.config.js" --max-warnings=0 "$@" internal/web/static
