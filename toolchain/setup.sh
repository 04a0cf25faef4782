#!/bin/sh
# Installs the Debian packages that gkekit needs and this machine lacks, and never
# removes one. On Fedora and Arch it prints their command instead.
# The argument "c++" adds the C++ compilers, and "test" those and all that the tests need.
set -eu

if ! command -v go >/dev/null; then
	echo "Go is missing: install Go 1.26 or later from https://go.dev/dl" >&2
	exit 1
fi

has() { command -v "$1" >/dev/null; }

if ! has apt-get; then
	missing=
	# need COMMAND FEDORA ARCH
	need() {
		if has "$1"; then return; elif has dnf; then shift; elif has pacman; then shift 2; fi
		case "$missing " in *" $1 "*) ;; *) missing="$missing $1" ;; esac
	}
	need gcc gcc gcc
	need i686-w64-mingw32-gcc mingw32-gcc mingw-w64-gcc
	need x86_64-w64-mingw32-gcc mingw64-gcc mingw-w64-gcc
	need wine wine wine
	need patch patch patch
	if [ -z "$missing" ]; then
		:
	elif has dnf; then
		echo "Some tools are missing. To install them: sudo dnf install$missing"
	elif has pacman; then
		echo "Some tools are missing. To install them: sudo pacman -S --needed$missing"
	else
		echo "Install these programs with your system's package manager:$missing"
	fi
	[ "${1:-}" != test ] || echo "The tests also use Debian's packages, so some will fail here."
	exit 0
fi

installed() { dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed; }

packages="gcc libc6-dev patch ca-certificates"
has i686-w64-mingw32-gcc || packages="$packages gcc-mingw-w64-i686-win32"
has x86_64-w64-mingw32-gcc || packages="$packages gcc-mingw-w64-x86-64-win32"
# Any other Wine, such as WineHQ's, is used as it is: Debian's would replace it.
if installed wine || ! has wine; then
	packages="$packages wine wine64 wine32:i386"
fi
if [ -n "${1:-}" ]; then
	packages="$packages g++ g++-mingw-w64-i686-posix g++-mingw-w64-x86-64-posix"
fi
if [ "${1:-}" = test ]; then
	packages="$packages gdb qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross gnugo fpc-source-3.2.2 osslsigncode openssl parallel shellcheck"
	has chromium || packages="$packages chromium"
	has node || packages="$packages nodejs"
	has npm || packages="$packages npm"
fi

missing=
for package in $packages; do
	installed "$package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "These packages are missing, and will be installed:$missing"
sudo=
if [ "$(id -u)" != 0 ]; then
	sudo=sudo
	if ! has sudo; then
		echo "There is no sudo. Run this as root, then try again: sh $0 $*" >&2
		exit 1
	fi
fi
case "$missing" in *:i386*) $sudo dpkg --add-architecture i386 ;; esac
# One source that cannot be reached need not matter; the next step tells.
$sudo apt-get -q update || true
if ! $sudo env DEBIAN_FRONTEND=noninteractive apt-get -qy install --no-remove --no-install-recommends $missing; then
	echo "Nothing was removed. If apt would have to remove packages, the choice is yours: apt-get install$missing" >&2
	exit 1
fi
