#!/bin/sh
# Profiles: step, byte order, sources, and what is refused.
. tests/lib.sh
make_small

for order in b l; do
	mkprofile -$order 16 8 0=3 3=9 7=4 >ordered
	gives "byte order $order" "$small_rows" -m small.map ordered
	prints "byte order $order with -i" 16 -it ordered
done
mkprofile -s 16 8 0=3 >swapped
refuses '-n takes no other order' 'does not fit' -n -m small.map swapped

# 256 in one order is 65536 in the other, so only the map can tell.
map wide.map '0 T _stext' '0 T a' '10000 T b' '40000 T _etext'
for order in b l; do
	mkprofile -$order 65536 4 1=7 >coarse
	gives "step 65536, byte order $order" 'b=7 *unknown*=0 total=7' -m wide.map coarse
	mkprofile -$order 256 1024 1=7 >fine
	gives "step 256, byte order $order" 'a=7 *unknown*=0 total=7' -m wide.map fine
done
map huge.map '0 T _stext' '100000000 T far' '200000000 T _etext'
mkprofile 0x80000000 4 2=5 >huge
gives 'a text of 8 GiB at shift 31' 'far=5 *unknown*=0 total=5' -m huge.map huge

mkprofile -b 0 8 0=3 3=9 7=4 >s390x
gives 'a step word of 0' "$small_rows" -m small.map s390x
prints 'with -i it comes from the map' 16 -it -m small.map s390x
prints 'also from a pipe' 16 -it -m small.map - <s390x
refuses 'which it needs' 's390x: ' -i s390x
mkprofile -b 0 7 >odd
refuses 'and which has to fit, even with --force' 'makes 7 bins at no step' --force -m small.map odd

mkprofile 16 12 0=3 3=9 9=2 11=4 >longer
refuses 'a map of another size' 'small.map: does not fit longer: *128 bytes*8 bins at step 16, not 12' -m small.map longer
gives '--force makes bins outside the map unknown' 'a=12 b=9 *unknown*=6 total=12' --force -m small.map longer
mkprofile 16 3 0=3 2=1 >shorter
gives '--force with a short profile' 'a=3 *unknown*=1 total=3' --force -m small.map shorter
mkprofile 32 8 >other_step
refuses 'a step word that is not the step' 'does not fit' -m small.map other_step

: >empty
head -c 34 small >ragged
mkprofile 16 0 >no_bins
mkprofile 12 8 >twelve
for options in '-m small.map' -i; do
	# shellcheck disable=SC2086 # they are several words
	{
		refuses "$options: an empty profile" 'empty: the profile is empty' $options empty
		refuses "$options: a ragged length" 'ragged: its length, 34, is no multiple of 4' $options ragged
		refuses "$options: no bins" 'no_bins: the profile has no bins' $options no_bins
		refuses "$options: a step of 12" 'twelve: *12, is no power of two' $options twelve
		refuses "$options: a missing file" 'missing: No such file' $options missing
		refuses "$options: a directory" '.: *s a directory' $options .
	}
done
refuses 'a map as the profile' 'small.map: not a profile' -m small.map small.map
refuses 'a profile as the map' 'small:1: binary data' -m small small

gives 'the profile from standard input' "$small_rows" -m small.map - <small
gives 'the map from standard input' "$small_rows" -m - small <small.map
refuses 'but not both' 'only once' -m - - <small
same 'a pipe that delivers in pieces' "$small_rows" \
	"$( (head -c 7 small && sleep 1 && tail -c +8 small) | readprofile -m small.map - 2>err | rows)"

for pair in gzip:gz xz:xz zstd:zst; do
	tool=${pair%:*} suffix=${pair#*:}
	if ! env "$tool" <small >packed 2>err; then
		echo "skip .$suffix files: needs $tool"
		continue
	fi
	cp packed "./-p \$(x);.$suffix"
	"$tool" <small.map >"map.$suffix"
	gives ".$suffix files, whatever their names" "$small_rows" -m "map.$suffix" -p "-p \$(x);.$suffix"
	head -c $(($(wc -c <"map.$suffix") - 3)) "map.$suffix" >"cut.$suffix"
	refuses "$tool's failure is ours" "cut.$suffix: $tool failed" -m "cut.$suffix" small
	cp "map.$suffix" unnamed
	refuses "$tool's data without its suffix" "compressed with $tool: *.$suffix" -m unnamed small
done
fails 'a missing decompressor' 'map.gz: *gzip' env PATH=/nonexistent "$(command -v readprofile)" -m map.gz small

gives 'the map beside a profile is found' "$small_rows" small
cp small lonely
refuses 'without one, -m is asked for' 'lonely: its map is not known: there is no lonely.map*-m' lonely
