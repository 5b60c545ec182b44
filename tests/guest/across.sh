#!/bin/sh
# On the host: runs from several boots, as a console delivers them, summed and compared.
root=$PWD
. tests/lib.sh
depends_on_timing

# record NAME GUEST KERNEL-ARGUMENT: three runs of one amount of work, NAME1 to NAME3.
record() {
	(cd "$root" && sh tests/guest/boot.sh "$2" tests/guest/three-runs.sh "$3") >"$1.log"
	awk -v name="$1" '/^run [1-3]$/ { file = name $2 } file { print >file }' "$1.log"
}
record old 6.1 ''
record new 6.12 ''
record debug 6.12 slub_debug=FZP

matches 'runs of two boots of one build add up' "$(readprofile new1 debug2 -J)" '*"runs": 2,*'
refuses 'those of two builds do not' 'old1: another build than new1' old1 new1

readprofile new1 new2 new3 --diff old1 --diff old2 --diff old3 --format csv >changes
holds '6.1 against 6.12 has rows on both sides' test "$(grep -c ',$' changes)" -gt 100
same 'and none for a name that a compiler has made' '' "$(cut -d, -f1 changes | grep -e _noprof -e '[.]')"
matches 'kmem_cache_alloc is one row' "$(grep '^kmem_cache_alloc,' changes)" 'kmem_cache_alloc,[1-9]*,[1-9]*,'
readprofile new1 new2 new3 --diff old1 --diff old2 --diff old3 >table
same 'no star is for a name on one side only' '' "$(awk '$4 == "*" && ($1 == 0 || $2 == 0)' table)"
matches 'those are marked' "$(cat table)" '* new  *'

set -- debug1 debug2 debug3 --diff new1 --diff new2 --diff new3

# Three runs in an emulator can spread too widely for a verdict; real-verdict.sh tests that.
holds 'slub_debug takes more time' test "$(readprofile "$@" -J | member change_percent | cut -d. -f1)" -ge 10
matches "and is traced to the allocator's callers" \
	"$(readprofile "$@" --sort inclusive --top=30 --format csv | awk -F, '$9 > $8 { print $1 }' | sort | xargs)" \
	'*alloc_empty_file*kmem_cache_alloc*'
