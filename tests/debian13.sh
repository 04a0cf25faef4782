#!/bin/sh
# Runs make and make test on a new Debian 13, as an ordinary user who may use sudo.
# It needs root and debootstrap, and keeps that system in a folder for the next time:
#
#     sudo sh tests/debian13.sh FOLDER [COMMAND]
set -eu

root=$(realpath -m "${1:?name a folder for Debian 13}")
command=${2:-make && make test}
cd "$(dirname "$0")/.."

if [ ! -e "$root/etc/debian_version" ]; then
	debootstrap --variant=minbase --include=ca-certificates,make,git,sudo trixie "$root"
fi
if [ ! -d "$root/home/user" ]; then
	chroot "$root" useradd --create-home user
	echo 'user ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/user"
fi
# The same way to the package registries, and the same Go.
cp -L /etc/hosts /etc/resolv.conf "$root/etc/"
cp -r /usr/local/share/ca-certificates "$root/usr/local/share/"
chroot "$root" update-ca-certificates
rm -rf "$root/usr/local/go"
cp -rL "$(go env GOROOT)" "$root/usr/local/go"

checkout=/home/user/gkekit
rm -rf "${root:?}$checkout"
git clone --quiet --no-hardlinks . "$root$checkout"
chroot "$root" chown -R user: "$checkout"

# The mounts end with their namespace.
exec unshare --mount sh -ec '
	mount --bind "$0" "$0"
	for folder in proc sys dev; do mount --rbind "/$folder" "$0/$folder"; done
	exec chroot "$0" su --login user --command "export PATH=/usr/local/go/bin:\$PATH; cd gkekit && $1"
' "$root" "$command"
