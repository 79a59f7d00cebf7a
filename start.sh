#!/bin/sh
# Starts Belfry under Litestream, after restoring the database if it is missing.
# With arguments it restores likewise and runs that command: start.sh admin token alice
# belfry and litestream are looked for beside this script, then on PATH.
set -eu

here=$(dirname "$(readlink -f "$0")")
config=$here/litestream.yml
PATH=$here:$PATH

fail() {
	echo "belfry: $*" >&2
	exit 1
}

# Belfry drops the spaces around a value and Litestream does not. Both must mean the same file.
trim() { printf '%s' "$1" | sed 's/^[[:space:]]*//; s/[[:space:]]*$//'; }
BELFRY_DB=$(trim "${BELFRY_DB:-}")
LITESTREAM_REPLICA_URL=$(trim "${LITESTREAM_REPLICA_URL:-}")
export PATH BELFRY_DB="${BELFRY_DB:-belfry.db}" LITESTREAM_REPLICA_URL

[ -n "$LITESTREAM_REPLICA_URL" ] || exec belfry "${@:-serve}"

command -v litestream >/dev/null || fail "LITESTREAM_REPLICA_URL is set, but litestream is neither in $here nor on PATH. 'make litestream' builds it."

# Litestream puts the path in a URL as it is, and would copy some other file.
case $(readlink -f "$BELFRY_DB") in *[?#%]*) fail "BELFRY_DB: Litestream cannot replicate a file with ?, # or % in its path." ;; esac

if [ ! -e "$BELFRY_DB" ]; then
	# Only a replica that is there, and is empty, allows a new database. Litestream's own
	# -if-replica-exists also allows one when the replica is damaged or its disk is not mounted.
	stopped="Not starting, because a new database would bury the one in the replica."
	case $LITESTREAM_REPLICA_URL in file://*)
		folder=$(dirname "${LITESTREAM_REPLICA_URL#file://}")
		[ -d "$folder" ] || fail "LITESTREAM_REPLICA_URL: there is no folder $folder. Mount or create it. $stopped"
		;;
	esac
	files=$(litestream ltx -config "$config" -level all -json "$BELFRY_DB") ||
		fail "LITESTREAM_REPLICA_URL: the replica cannot be read: $files. $stopped"
	if [ "$files" != "[]" ]; then
		echo "belfry: restoring $BELFRY_DB from the replica" >&2
		(umask 077 && litestream restore -config "$config" -integrity-check quick "$BELFRY_DB" >&2) ||
			fail "LITESTREAM_REPLICA_URL: the replica cannot be restored. $stopped"
	fi
fi

[ "${*:-serve}" = serve ] || exec belfry "$@"

# Belfry would refuse a second server too, but only after a second Litestream had written to the replica.
lock=$(readlink -f "$BELFRY_DB").lock
if [ -w "$lock" ] && command -v flock >/dev/null && ! flock -n "$lock" true; then
	fail "BELFRY_DB: $BELFRY_DB: another Belfry server is using this database, and two would send everything twice; stop that one first"
fi
exec litestream replicate -config "$config" -exec "belfry serve"
