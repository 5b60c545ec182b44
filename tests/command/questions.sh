#!/bin/sh
# Ranking, filters, sums, --since and --lookup.
. tests/lib.sh
make_small
map four.map '1000 T _stext' '1000 T wide' '1040 T narrow' '1040 t nickname' '1050 T big' '1060 T also' \
	'1070 T idle' '1080 T _etext'
mkprofile 16 8 0=6 4=5 5=9 6=5 7=2 >four
ending='*unknown*=2 total=25'

gives '--sort ticks, with ties by address' "big=9 wide=6 narrow=5 also=5 $ending" four --sort ticks
gives '--sort load' "big=9 narrow=5 also=5 wide=6 $ending" four --sort load
gives '--sort name' "also=5 big=9 narrow=5 wide=6 $ending" four --sort name
gives '--top' "big=9 wide=6 narrow=5 $ending" four --top=3 --format classic
gives '--sort orders what --top chose' "wide=6 big=9 $ending" four --top=2 --sort address --format classic
matches '--top alone is the table' "$(readprofile four --top)" '27 ticks, step 16, profile four, map four.map*PERCENT*'
matches '--top -b stays classic' "$(readprofile four --top=1 -b)" 'big:*total*'
gives '--symbol, repeated' "wide=6 big=9 $ending" four --symbol 'w*' --symbol 'b?g'
gives '--symbol matches an alias' "narrow=5 $ending" four --symbol 'nick*'
gives 'so does --exclude' "wide=6 also=5 $ending" four --exclude nickname --exclude big
gives 'filters come before --top' "wide=6 $ending" four --exclude big --top=1 --format classic
matches 'and leave percentages alone' "$(readprofile four --symbol big -J)" '*"total": 25*"percent": 33.33*'

gives 'operands and -p are summed' 'a=36 b=27 *unknown*=12 total=36' -m small.map small -p small small
mkprofile -s 16 8 0=1 >swapped
gives 'also across byte orders' 'a=13 b=9 *unknown*=4 total=13' -m small.map small swapped
mkprofile 32 4 >coarser
mkprofile 16 9 >longer
refuses 'another step in a sum' 'coarser: has 4 bins at step 32, but small has 8 at step 16' -m small.map small coarser
refuses 'another length' 'does not fit longer' -m small.map small longer
refuses 'another length, even with --force' 'longer: has 9 bins' --force -m small.map small longer
refuses 'another map' 'four.map: another build than small.map' small four
cp small first
cp small second
{ cat small.map && echo '1038 t one_alias'; } >first.map
{ cat small.map && echo '1038 t other_alias'; } >second.map
refuses 'maps that differ in an alias' 'second.map: another build*_alias' first second
refuses 'no map' 'swapped: its map is not known*-m' small swapped
cp small moved
sed 's/^1/ffff9/' small.map >moved.map
gives 'maps that KASLR moved agree' 'a=24 b=18 *unknown*=8 total=24' small moved

mkprofile 16 8 0=1 3=9 >earlier
gives '--since' 'a=2 *unknown*=4 total=2' small --since earlier
refuses 'swapped snapshots' 'small: not an earlier snapshot of earlier' -m small.map earlier --since small
mkprofile 16 8 0=4294967290 5=4294967295 >wrapping
gives 'counters that wrapped' 'a=18 b=10 *unknown*=4 total=19' small --since wrapping
mkprofile 16 8 1=2147483649 >just_wrapped
gives 'by just under 2^31' 'a=2147483659 b=9 *unknown*=4 total=2147483659' small --since just_wrapped
mkprofile 16 8 1=2147483648 >half
refuses 'but not by 2^31' 'half: not an earlier snapshot' small --since half
refuses '--since with another step' 'coarser: has 4 bins' small --since coarser
refuses '--since with another map' 'four.map: another build' small --since four
refuses '--since with two profiles' 'takes one profile' small small --since earlier

prints '--lookup' 'a+0x0/0x38
b+0x47/0x48' -m small.map --lookup 1000 --lookup 0X107F
prints "--lookup with a capture's map" 'b+0x2/0x48' small --lookup 103a
for address in fff 1080; do
	refuses "--lookup $address" "no symbol at 0x$address" -m small.map --lookup 1000 --lookup $address
done
