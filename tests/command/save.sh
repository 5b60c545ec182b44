#!/bin/sh
# --save, from saved profiles. The guest tests cover the running kernel's.
. tests/lib.sh
make_small

prints '--save prints nothing' '' small small --save sum
gives 'the sum reads with its own map' 'a=24 b=18 *unknown*=8 total=24' sum
same 'both files are private' './sum ./sum.map' "$(find . -name 'sum*' -perm 600 | sort | xargs)"
readprofile sum --since small --save difference
holds 'subtracting restores the profile, byte for byte' cmp difference small
readprofile sum small --save sum
gives 'a sum can be added to' 'a=36 b=27 *unknown*=12 total=36' sum
mkprofile -b 0 8 0=3 3=9 7=4 >s390x
readprofile -m small.map s390x --save stepped
holds 'the true step is stored' cmp stepped small

mkprofile 16 8 0-7=1 >even
for file in "$samples"/*.map; do
	[ "${file##*/}" = hidden.map ] && continue
	rm -f copy.map
	readprofile -m "$file" even --save copy
	prints "${file##*/} is saved whole" "$(readprofile -a --format csv -m "$file" even)" -a --format csv copy
done

cp small mine
{ cat small.map && echo '2000 D variable'; } | tee mine.map >mine.kept
readprofile mine --save mine
holds 'the map in use is not rewritten' cmp mine.map mine.kept

refuses "beside another build's map" 'small.map: another build*remove it' -m "$samples/ia64.map" even --save small
gives 'which is left intact' "$small_rows" small
echo notes >notes.map
refuses 'beside something that is no map' 'notes.map: not a symbol map' small --save notes
refuses 'onto the map' 'will not write over' small --save small.map
refuses 'a compression suffix' 'refused.gz: *uncompressed' small --save refused.gz
refuses 'a device' 'regular files only' small --save /dev/null
mkprofile 16 8 0=4294967295 >full
refuses 'a counter past 32 bits' '4294967298 ticks*32 bits' -m small.map full small --save refused
same 'nothing of those was written' '' "$(find . -name 'refused*' -o -name notes -o -name '.readprofile*')"

if needs 'util-linux reads a capture' /usr/sbin/readprofile; then
	make_demo
	readprofile demo --save capture
	matches 'util-linux reads a capture' "$(/usr/sbin/readprofile -p capture -m capture.map)" \
		"*$(readprofile demo | grep chacha_permute)*"
fi
