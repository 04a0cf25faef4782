#!/bin/bash
# The virtual machine's first and only job. Alice and Bob are ordinary users,
# each with a mount of their own.
export PATH=/bin
/bin/busybox --install -s /bin
mount -t devtmpfs dev /dev
mount -t proc proc /proc
chmod 1777 /tmp
ip link set lo up
for module in netfs fscache 9pnet 9pnet_fd 9p; do
	[ ! -f /modules/$module.ko ] || insmod /modules/$module.ko
done
uname -sr
failures=0

# expect PATTERN USER COMMAND checks all that the command prints.
expect() {
	got=$(as "$2" "$3" 60 2>&1 || [ $? != 137 ] || echo "it hung")
	# shellcheck disable=SC2053 # a pattern
	if [[ $got == $1 ]]; then
		echo "ok   $2\$ $3"
	else
		echo "FAIL $2\$ $3: $got"
		failures=$((failures + 1))
	fi
}

# as USER COMMAND [SECONDS]
as() { (cd "/$1" && timeout -s KILL "${3:-600}" setpriv --reuid 1000 --regid 1000 --clear-groups bash -c "$2"); }

# await TEXT FILE waits until a background job has written the text.
await() { expect '' alice "until grep -q '$1' $2; do sleep 0.2; done"; }

gke serve --dir /tmp/rooms >/tmp/serve &
v9fs >/tmp/messages &
until [ -s /tmp/serve ]; do sleep 1; done
mkdir /alice /bob
mount -t 9p -o trans=tcp,port=564,uname=alice 127.0.0.1 /alice
mount -t 9p -o trans=tcp,port=564,uname=bob,version=9p2000,aname=linux 127.0.0.1 /bob

expect '' alice 'mkdir lunch'
expect '' alice 'echo "(;SZ[9])" > lunch/terms'
expect $'B\nW\nterms' bob 'ls lunch'
expect '(;SZ?9?)' bob 'cat lunch/terms'
expect '*File exists' bob 'mkdir lunch'
expect '*No such file or directory' bob 'cat dinner/B'
expect '*Permission denied' bob 'echo C3 > lunch/W'
(cd /alice && chgrp 1001 lunch/W 2>/tmp/chgrp) # only root gets as far as the server
await 'Permission denied' /tmp/chgrp
expect '' alice 'echo W bob > lunch/players'
expect $'B alice\nW bob' bob 'cat lunch/players'

as bob 'cat lunch/B >/tmp/watched; cat lunch/result >>/tmp/watched' &
sleep 2
expect '' alice 'echo E5 > lunch/B'
await E5 /tmp/watched
expect '*Device or resource busy' alice 'echo D4 > lunch/B'
expect '' bob 'echo C3 >> lunch/W'
expect 'C3' alice 'read -r move < lunch/W; echo $move'
expect 'C3' alice 'timeout 2 cat lunch/W'
expect '' alice 'echo resign > lunch/B'
await resign /tmp/watched
expect '' bob 'echo W+R > lunch/result'
await W+R /tmp/watched
expect $'E5\nresign\nW+R' bob 'cat /tmp/watched'
expect '*Read-only file system' bob 'echo D4 > lunch/W'
expect '*Permission denied' bob 'rmdir lunch'
expect '' alice 'rmdir lunch'

# One mount both watches and moves, against a seat of gke join.
printf 'E5\nresign\n' | gke join tea - --server tcp:127.0.0.1:564 --user alice --as B --create --invite bob --size 9 --sgf /tmp >/tmp/seat 2>&1 &
await 'Waiting for White' /tmp/seat
as bob 'cat tea/W >/tmp/own' &
sleep 2
expect 'E5' bob 'head -1 tea/B'
expect '' bob 'echo C3 >> tea/W'
await C3 /tmp/own
expect 'W+R Black resigned.' bob 'cat tea/result'

expect '' alice 'mkdir room{100..189}'
expect '91' bob 'ls | wc -l'

cat /tmp/messages >/dev/ttyS1
[ $failures != 0 ] || echo 'All is well'
reboot -f
