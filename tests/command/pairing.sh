#!/bin/sh
# A raw profile finds its own map, and no report comes from a wrong one.
. tests/lib.sh

map A '1000 T _stext' '1000 T alpha' '1010 T beta' '1040 T _etext'
map B '1000 T _stext' '1000 T beta' '1010 T alpha' '1040 T _etext'
mkprofile 16 4 0=90 1=10 >before
mkprofile 16 4 0=10 1=90 >after
cp A before.map
cp B after.map
gzip <before >before.gz
mkdir elsewhere
ln -s ../before elsewhere/link
ln -s link elsewhere/second
for baseline in before before.gz elsewhere/link elsewhere/second; do
	same "$baseline uses before.map" 'alpha,90,90 beta,10,10' \
		"$(readprofile after --diff $baseline --format csv 2>err | sed 1d | cut -d, -f1-3 | xargs)"
done
gzip before.map
gives 'a map that was compressed too' 'alpha=90 beta=10 *unknown*=0 total=100' before.gz
refuses '-m does not silence the map beside a profile' 'after.map: another build than A' -m A before after
refuses 'also for one profile' 'after.map: another build than A' -m A after
gives 'but --force does' 'alpha=10 beta=90 *unknown*=0 total=100' --force -m A after
echo notes >after.map
gives 'and a file that is no map proves nothing' 'alpha=10 beta=90 *unknown*=0 total=100' -m A after

map padded '1000 T _stext' '1000 T f' '1030 t __pfx_g' '1040 t g' '1080 T _etext'
for bin in 12 14 15; do
	mkprofile 4 32 0=50 $bin=1 17=50 >stray
	refuses "a tick in bin $bin, which is padding" 'padded: does not fit stray: 1 of 3 busy bins*__pfx_g' -m padded stray
done
gives 'unless that is forced' 'f=50 __pfx_g=1 g=50 *unknown*=0 total=101' --force -m padded stray
mkprofile 4 32 13=7 >thunk
gives "retbleed=stuff's instruction is executed there" '__pfx_g=7 *unknown*=0 total=7' -m padded thunk
sed s/__pfx_/__cfi_/ padded >fineibt
gives "so is FineIBT's preamble" 'f=50 __cfi_g=1 g=50 *unknown*=0 total=101' -m fineibt stray
sed 's/^1040/104/' padded >damaged
mkprofile 16 8 5=7 >coarse
refuses 'a map that has lost a function' '__pfx_g would have ticks*damaged' -m damaged coarse

: >empty
refuses 'an empty profile is called that, with or without a map' 'empty: the profile is empty' empty
cp thunk "it's lonely"
refuses 'a copy that needs a map gets the command to type' "there is no it's lonely.map*
  readprofile -m /proc/kallsyms --top=3 'it'?''s lonely'" --top=3 "it's lonely"
