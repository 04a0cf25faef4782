#!/bin/sh
# Installs the Debian packages that gkekit needs and this machine lacks.
# With the argument "test", also those that only the tests need.
set -eu

packages="gcc libc6-dev gcc-mingw-w64-i686-win32 gcc-mingw-w64-x86-64-win32
wine wine64 wine32:i386 patch ca-certificates"
if [ "${1:-}" = test ]; then
	packages="$packages gnugo fpc-source-3.2.2 osslsigncode openssl parallel"
	command -v node >/dev/null || packages="$packages nodejs"
	command -v npm >/dev/null || packages="$packages npm"
fi

if ! command -v go >/dev/null; then
	echo "Go is missing: install Go 1.26 or later from https://go.dev/dl" >&2
	exit 1
fi
if ! command -v apt-get >/dev/null; then
	echo "This is not Debian or Ubuntu. Install your system's counterparts of:" $packages
	exit 0
fi

missing=
for package in $packages; do
	dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
		missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "These packages are missing, and will be installed:$missing"
sudo=
if [ "$(id -u)" != 0 ]; then
	sudo=sudo
	if ! command -v sudo >/dev/null; then
		echo "There is no sudo. Run this as root, then try again: sh $0 $*" >&2
		exit 1
	fi
fi
$sudo dpkg --add-architecture i386
# One source that cannot be reached need not matter; the next step tells.
$sudo apt-get -q update || true
$sudo env DEBIAN_FRONTEND=noninteractive apt-get -qy install --no-install-recommends $missing
