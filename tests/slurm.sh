#!/bin/sh
# Runs the Slurm recipe of docs/match.md on a cluster of its own: one node on
# loopback. It needs root, Debian's slurm-wlm and munge, and a build:
#
#     sudo sh tests/slurm.sh [FOLDER OF gke AND refengine.so]
set -eu

root=$(realpath "$(dirname "$0")/..")
dist=$(realpath "${1:-$root/dist/linux-amd64}")
port=${SLURM_TEST_PORT:-16817} # and the next one
work=$(mktemp -d)
chmod 755 "$work" # munged wants its socket to be reachable
cd "$work"
export PATH="$dist:$PATH" SLURM_CONF="$work/slurm.conf"

fail() {
	echo "FAIL: $*; the logs are in $work" >&2
	exit 1
}

# await waits up to five minutes for a command to succeed.
await() {
	for _ in $(seq 3000); do
		"$@" && return
		sleep 0.1
	done
	fail "still waiting for: $*"
}

idle() { [ -z "$(squeue --noheader 2>/dev/null)" ]; }
node_up() { sinfo --noheader --format=%T 2>/dev/null | grep -qx idle; }
records() { find "$1" -name '*.sgf' 2>/dev/null | sort; }
has_game() { [ -n "$(records "$1")" ]; }

# games lists how each game went, by its pairing if it has one.
games() {
	grep -r --include=results.jsonl '' "$1" |
		sed -E 's|^[^/]*/([0-9]+/)?||; s|:.*("game":[0-9]+).*("result":"[^"]*").*("fingerprint":"[^"]*").*| \1 \2 \3|' | sort
}

daemons=
clean_up() {
	status=$?
	if [ -n "$daemons" ]; then
		scancel --user=root 2>/dev/null || true
		for _ in $(seq 100); do
			idle && break
			sleep 0.1
		done
		for daemon in $daemons; do
			kill "$daemon" && wait "$daemon" || true
		done
	fi
	[ $status != 0 ] || rm -rf "$work"
}
trap clean_up EXIT
trap 'exit 1' INT TERM

node=$(hostname -s)
cat >slurm.conf <<EOF
ClusterName=gke
SlurmctldHost=$node(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$work/munge.socket,cred_expire=10
SlurmUser=root
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=$node NodeAddr=127.0.0.1 CPUs=8
PartitionName=all Nodes=ALL Default=YES
EOF
mkdir state spool
mungekey --create --keyfile=munge.key
munged --foreground --socket="$work/munge.socket" --key-file="$work/munge.key" \
	--pid-file="$work/munged.pid" --seed-file="$work/munged.seed" >munged.log 2>&1 &
daemons=$!
await test -S munge.socket
slurmctld -D >slurmctld.log 2>&1 &
daemons="$! $daemons"
slurmd -D >slurmd.log 2>&1 &
daemons="$! $daemons"
await node_up

for engine in new old third; do cp "$dist/refengine.so" $engine.so; done

# try runs the recipe with another start of its command, and fewer games.
try() {
	kind=$1 engines=$2 settings="--size 7 --rules tromp-taylor --nodes 40 --games $3"
	rm -rf patch-2 plain
	sed -n '/^#!\/bin\/sh/,/^```/p' "$root/docs/match.md" |
		sed "\$d; s/gke match new.so old.so --size 9 --nodes 1000 --games 4000/gke $kind $engines $settings/" >job.sbatch
	grep -q -- "$settings" job.sbatch || fail "the recipe in docs/match.md has changed"

	# Each task is stopped once it has saved a game, and so while it plays others.
	job=$(sbatch --parsable job.sbatch)
	await has_game patch-2/1
	scontrol requeue "${job}_1"
	await has_game patch-2/3
	scancel "${job}_3"
	{ records patch-2/1 && records patch-2/3; } | xargs sha256sum >finished
	await idle
	grep -q 'already has' "slurm-${job}_1.out" || fail "the requeued task did not resume"
	gke "$kind" report patch-2 | grep 'Missing games' || fail "the cancelled task left no game to play"

	sbatch --parsable job.sbatch >/dev/null
	await idle
	sha256sum --quiet --check finished || fail "a finished game was lost, or played again"
	# shellcheck disable=SC2086 # they are lists of words
	gke "$kind" $engines $settings --jobs 2 --out plain --json >/dev/null
	games plain >plain.games
	games patch-2 | diff plain.games - || fail "the shards of the $kind differ from one run"
	gke "$kind" report patch-2 --fail-on crash,hang,time,illegal_move
	echo "ok: the $(wc -l <plain.games) games of the $kind equal those of one run"
}

try match "new.so old.so" 128
try tournament "new.so old.so third.so" 44
