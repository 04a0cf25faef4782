#!/bin/bash
# Plays in rooms from a shell on a real Linux mount, under qemu-system-x86 with
# Debian's kernel. It needs that package, busybox-static and cpio, but not root.
#
#   tests/rooms/v9fs/run.sh [KERNEL.deb [MESSAGES.jsonl]]
#
# Without a package it downloads this system's. The second file gets the 9P
# messages, which is how those in host/gofs/testdata were made.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root
mkdir -p "$root"/{bin,dev,proc,tmp,modules}

package=${1:-}
if [ -z "$package" ]; then
	(cd "$work" && apt-get download "$(apt-cache depends linux-image-amd64 | awk '/Depends/ { print $2 }')")
	package=$(echo "$work"/*.deb)
fi
dpkg-deb -x "$package" "$work/kernel"
for module in netfs fscache 9pnet 9pnet_fd 9p; do
	find "$work/kernel" -name "$module.ko*" -exec cp {} "$root/modules" \;
done
find "$root/modules" -name '*.xz' -exec xz -d {} +

(cd "$here" && CGO_ENABLED=0 go build -o "$root/bin" . ../../../cmd/gke)
# The shell and its tools are the usual ones, since busybox's read otherwise.
for tool in bash cat chgrp head ls mkdir rmdir setpriv timeout busybox; do
	cp "$(command -v $tool)" "$root/bin"
done
{ ldd "$root"/bin/* 2>/dev/null || true; } | grep -o '[[:space:]]/[^ ]*' | sort -u | xargs cp --parents -t "$root"
cp "$here/guest.sh" "$root/init"
(cd "$root" && find . | cpio -o -H newc --quiet) >"$work/initrd"

timeout 900 qemu-system-x86_64 -m 1024 -display none -nic none -no-reboot \
	-kernel "$(find "$work/kernel" -name 'vmlinuz*' -type f | head -1)" -initrd "$work/initrd" \
	-append 'console=ttyS0 quiet panic=-1' -serial stdio -serial "file:$work/messages" </dev/null | tee "$work/output"
grep -q '^All is well' "$work/output"
[ -z "${2:-}" ] || tr -d '\r' <"$work/messages" >"$2"
