#!/bin/sh
# Checks the style and types of the board's scripts, the npm package and their tests.
# Arguments go to Biome: --write formats the files.
set -eu
cd "$(dirname "$0")/../.."

# The tools stay out of the source folders, which Go walks and embeds.
tools=dist/tools/web
if ! cmp -s tests/browser/package-lock.json $tools/installed.json; then
	mkdir -p $tools
	cp tests/browser/package.json tests/browser/package-lock.json $tools
	npm ci --prefix $tools --ignore-scripts --prefer-offline --no-audit --no-fund --no-update-notifier
	cp tests/browser/package-lock.json $tools/installed.json
fi
$tools/node_modules/.bin/biome check --error-on-warnings "$@" cmd/gke/internal/play/static tests/browser tests/wasm bindings/js examples/web
$tools/node_modules/.bin/tsc --project tests/browser
