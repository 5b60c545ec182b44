#!/bin/sh
# Text maps: the samples' oddities, the choice among aliases, sizes, and what is refused.
. tests/lib.sh
make_small
mkprofile 16 8 0=1 1=2 2=4 3=8 4=16 5=32 6=64 7=128 >powers

sample() {
	gives "$1.map" "$2 *unknown*=${3:-128} total=$((255 - ${3:-128}))" -m "$samples/$1.map" powers
}
sample ia64 'ia64_ivt=3 itlb_miss=12 schedule=112'
sample absolute 'kernel_entry=3 do_IRQ=12 schedule=112'
sample data-in-text 'stext=3 boot_table=4 do_undef=120'
sample etext-data 'first=15 last=112'
sample padding '__pfx_first=1 first=6 second=120'
sample labels '.dotted=15 second=112'
sample kallsyms 'first=15 second=112'
sample zero '__stext=15 main=112'
sample sized 'copy=7 small=16 trampoline=64' 168
sed s/__pfx_/__cfi_/ "$samples/padding.map" >cfi.map
gives '__cfi_ is padding too' '__cfi_first=1 first=6 second=120 *unknown*=128 total=127' -m cfi.map powers
refuses hidden.map 'all addresses are zero*-m' -m "$samples/hidden.map" powers

# saved NAME: the map on standard input gives the same report as the clean one.
saved() {
	cat >saved.map
	gives "a map with $1" "$small_rows" -m saved.map small
}
cr=$(printf '\r') tab=$(printf '\t')
sed "s/\$/$cr/" small.map | saved CRLF
sed "s/\$/$cr$cr/" small.map | saved "a serial console's line ends"
{ printf '\357\273\277' && cat small.map; } | saved 'a byte order mark'
tr ' ' '\t' <small.map | saved tabs
sed -e 's/ /   /g' -e "s/.*/ $tab&$tab /" small.map | saved 'more blanks'
sed 's/^/0x/' small.map | saved 0x
sed 's/^1/FFFFABCD8100A/' small.map | saved 'upper-case hex'
sed G small.map | saved 'blank lines'
awk '{ print "# a comment"; print }' small.map | saved comments
printf %s "$(cat small.map)" | saved 'no final newline'
{ printf '%s\n' 'My map' ------ && cat small.map && printf 'root@host:~# '; } | saved 'a title and a prompt'
sort -r small.map | saved 'its lines in reverse'
cat small.map small.map | saved 'every line twice'

# wins WINNER LOSER: of two "type name" at one address, in both orders.
wins() {
	map one.map '1000 A _stext' "1000 $1" "1000 $2" '1080 T _etext'
	map two.map '1000 A _stext' "1000 $2" "1000 $1" '1080 T _etext'
	same "alias '$1' beats '$2'" "${1##* } ${1##* }" \
		"$(for file in one two; do readprofile -m $file.map - <small | awk 'NR == 1 { print $2 }'; done | xargs)"
}
wins 'w ___function' 'T __pfx_f'
wins 't __cfi_f' 'D data'
wins 't __cfi_f_start' 'D data'
for marker in __start_x __stop_x __end_x _x_start _x_end _x_begin _text __pi__stext; do
	wins 'd ___data' "T $marker"
done
wins 't x_start' 'T _x'
wins 'w _longer' 'T __f'
wins 'T global' 't l'
wins 't local' 'W w'
wins 'T zz' 'T aaa'
wins 'T zz' 'T Aa'
wins 'T Az' 'T aZ'
wins '0080 d __sized' 'T f'

map nested.map '1000 T _stext' '1000 0060 T outer' '1020 0010 T inner' '1040 t label' \
	'1050 ffffffffffffffff T endless' '1080 T _etext'
gives 'a size ends at the next sized symbol, or with the text' \
	'outer=3 inner=4 label=16 endless=96 *unknown*=136 total=119' -m nested.map powers

broken() {
	map broken.map '1000 T _stext' '1000 T a' "$1" '1038 T b' '1080 T _etext'
	refuses "the line '$1'" 'broken.map:3: malformed' -m broken.map small
}
broken 1010
broken '101g T f'
broken '1010 TT f'
broken '1010 T two words'
broken '1010 T f [unclosed'
broken '11111111111111111 T f'
broken '[   12.345678] a line from the console'
printf '1000 T _stext\n1010 T a\000b\n1080 T _etext\n' >nul.map
refuses 'a NUL in a name' 'nul.map:2: malformed' -m nul.map small

grep -v _stext small.map >headless.map
grep -v _etext small.map >cut.map
refuses 'no _stext' 'headless.map: no _stext*cut short' -m headless.map small
refuses 'no _stext, even with --force' 'no _stext' --force -m headless.map small
refuses 'no _etext' 'cut.map: no _etext*cut short' -m cut.map small
echo '2000 D beyond' >>cut.map
prints "with --force the profile's length stands in" "$(readprofile -a -m small.map small 2>err)" -a --force -m cut.map small
map backwards.map '1080 T _stext' '1000 T _etext'
refuses '_etext below _stext' 'not above _stext' -m backwards.map small
cat small.map "$samples/padding.map" >both.map
refuses 'two maps in one file' '_stext is at both' -m both.map small
map stub.map 'ffffffffffffffff B The real System.map is in the linux-image-<version>-dbg package'
refuses "Debian's stub" 'stub.map: only a stub*-dbg package' -m stub.map small
: >empty.map
refuses 'an empty map' 'empty.map: the map is empty' -m empty.map small
refuses 'other text' 'not a symbol map' -m "$samples/demo.txt" small
tr '\n' '\r' <small.map >mac.map
refuses 'lines that end in CR' 'CR alone' -m mac.map small
printf '\377\3761\0000\000' >wide.map
refuses 'UTF-16' 'UTF-16' -m wide.map small
