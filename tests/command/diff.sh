#!/bin/sh
# --diff.
. tests/lib.sh

# changes NAME EXPECTED ARGUMENT...: the rows, as in "name:base>now", with ! if significant.
changes() {
	name=$1 expected=$2
	shift 2
	same "$name" "$expected" "$(readprofile --format csv "$@" 2>err |
		awk -F, 'NR > 1 { printf "%s%s:%s>%s%s", (NR > 2 ? " " : ""), $1, $2, $3, ($7 == "true" ? "!" : "") }')"
}

map now.map '1000 T _stext' '1000 T grows' '1010 T steady' '1020 T shrinks' '1030 T new' '1080 T _etext'
mkprofile 16 8 0=500 1=300 2=196 3=4 >now
mkprofile 16 8 0=200 1=310 2=400 7=90 >base
changes 'the largest change comes first' \
	'grows:200>500! shrinks:400>196! *unknown*:90>0! steady:310>300 new:0>4' now --diff base
changes '--top, then --sort' '*unknown*:90>0! grows:200>500! shrinks:400>196!' now --diff base --top=3 --sort name
changes '--sort ticks' 'grows:200>500! steady:310>300 shrinks:400>196!' now --diff base --sort ticks --symbol '[gs]*'
escape=$(printf '\033')
matches 'a rise is red and a fall is green' "$(readprofile now --diff base --top=2 --color=always)" \
	"*${escape}[[]31m 200 *grows*${escape}[[]32m 400 *shrinks*"
changes 'filters' 'steady:310>300' now --diff base --symbol 's*' --exclude '*ks'
changes 'a profile against itself' 'grows:500>500 new:4>4 shrinks:196>196 steady:300>300' now --diff now
matches 'JSON' "$(readprofile now --diff base -J --top=1)" \
	'*"base_total": 910, *{"name": "grows", "base_ticks": 200, "ticks": 500, "base_percent": 20.00, "percent": 50.00, "delta": 30.00, "significant": true, "base_ms": null*'
matches 'the table is the default' "$(readprofile now --diff base)" \
	'Base: 1000 ticks*Now:  1000 ticks* 200  500  20.00  50.00  +30.00  [*]  grows *'
mkprofile 16 8 >idle
changes 'an empty baseline proves nothing' 'grows:0>500' now --diff idle --top=1

map clones.map '1000 T _stext' '1000 t f' '1008 t f.cold' '1010 t f.isra.0.constprop.12.cold' \
	'1020 t f.part.1.llvm.345' '1030 t f' '1040 t f.isra' '1050 t .cold' '1060 t f.1' '1080 T _etext'
mkprofile 16 8 0=1 1=2 2=4 3=8 4=16 5=32 6=64 >clones
changes 'clones and namesakes are one function, each bin once' \
	'cold:32>32 f:79>79 f.isra:16>16' clones --diff clones

map old.map '5000 T _stext' '5000 T shrinks' '5040 T grows' '5100 T _etext'
mkprofile 64 4 0=900 1=100 >old
changes "another build, with the baseline's own map" 'shrinks:900>196! grows:100>500!' now --diff old --top=2
mv old.map elsewhere.map
changes 'or with --diff-map' 'shrinks:900>196!' now --diff old --diff-map elsewhere.map --top=1
refuses 'or refused' 'does not fit old*--diff-map' now --diff old

mkprofile 32 4 0=800 1=200 >coarse
changes 'across steps, shared ticks prove nothing' \
	'steady:800>300 grows:800>500 new:200>4 shrinks:200>196' now --diff coarse
mkprofile 32 4 0=100 1=900 >shifted
changes 'unless every count they allow does' 'grows:100>500!' now --diff shifted --symbol grows
changes 'at one step they count' 'grows:100>800!' -m now.map coarse --diff shifted --symbol grows
map rebuilt.map '1000 T _stext' '1000 T grows' '1018 T steady' '1020 T shrinks' '1030 T new' '1080 T _etext'
changes 'but not across builds' 'grows:100>800' -m now.map coarse --diff shifted --diff-map rebuilt.map --symbol grows
