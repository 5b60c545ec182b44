#!/bin/sh
# Names and lines as real kernels' maps have them.
. tests/lib.sh
mkprofile 4 32 17=7 >seven

# goes_to NAME LINE...: with these lines between _stext and _etext, that row has the ticks.
goes_to() {
	expected=$1
	shift
	map lines '1000 T _stext' "$@" '1080 T _etext'
	gives "$(echo "$*" | tr -c '[:print:]\n' '?')" "$expected=7 *unknown*=0 total=7" -m lines seven
}
goes_to sys_read '1040 T SyS_read' '1040 T sys_read'
# shellcheck disable=SC2016 # they are names
{
	goes_to '$$divU' '1000 T f' '1040 T $$divU'
	for label in "L0$(printf '\001')" "L12$(printf '\002')3" '__kvm_nvhe_$x.1' '__pi_$d' '$x.20' '$xrv64i2p1' .Ltmp; do
		goes_to f '1040 T f' "1044 t $label"
	done
	goes_to 'g$x1' '1040 T f' '1044 t g$x1'
}
goes_to L0 '1040 T f' '1044 t L0'
goes_to f '1040 T f' '1044 t' '1044 0004 t ' '1048 t g'
goes_to f '(null) A zero' '1040 T f' '          (null) T nothing' '1048 t g'
map hidden '(null) T _stext' '  (null) T f' '(null) T _etext'
refuses 'if all are (null), they are hidden' 'hidden: all addresses are zero*CAP_SYSLOG*kptr_restrict' -m hidden seven
[ "$(id -u)" != 0 ] || same 'and root is not told to be root' '' "$(grep 'as root' err)"

map cfi '1000 T _stext' '1040 T __cfi_check_fail' '1046 T g' '1080 T _etext'
gives '__cfi_check_fail is a function' '__cfi_check_fail=7 g=7 *unknown*=0 total=7' -m cfi seven
map cfi '1000 T _stext' '1040 T __cfi_g' '1046 T g.llvm.1' '1046 T a' '1080 T _etext'
gives 'and padding is known by any name of its function' 'a=7 *unknown*=0 total=7' -m cfi seven

# shellcheck disable=SC2016 # it is a name
for name in f.isra.0 .f f_noprof f.lto_priv.3 f.7 f.cfi f.constprop.0.cold \
	f.0123456789abcdef0123456789abcdef 'f$0123456789abcdef0123456789abcdef'; do
	map clone '1000 T _stext' "1040 t $name" '1080 T _etext'
	echo "t 0 7 entry;$name" | sampled stack
	same "$name answers to f" "$name=7 *unknown*=0 total=7|*unknown*=0 total=7|$name|7|f,7,7" \
		"$(readprofile -m clone seven --symbol f | rows)|$(readprofile -m clone seven --exclude f | rows)|$(
			readprofile -m clone seven --annotate f | sed 's/ at .*//; q')|$(
			readprofile stack --callers f -J | member inclusive)|$(
			readprofile -m clone seven --diff seven --format csv 2>err | sed 1d | cut -d, -f1-3)"
done
map clone '1000 T _stext' '1000 t idle' '1040 t f.cafe' '1080 T _etext'
for option in symbol exclude; do
	attempt readprofile -m clone seven --$option f --$option idle
	same "--$option says when a pattern matches nothing" "0 readprofile: --$option: no function matches f" "$status $(cat err)"
done
echo 't 0 7 entry;f.cafe;vfs_read;bpf_prog_0123456789abcdef_filter' | sampled stack
refuses 'so does --callers' 'no function named f ' stack --callers f
refuses 'which suggests the nearest names' 'The nearest names: vfs_read' stack --callers vfs_raed
for name in 'vfs_*' filter; do
	same "--callers $name" 7 "$(readprofile stack --callers "$name" -J | member inclusive)"
done

refuses '--lookup in a gap names its neighbours' 'no symbol at 0x1030: it lies after copy, which ends at *before small, at 0x1040' \
	-m "$samples/sized.map" --lookup 1030
map kallsyms '1000 T _stext' '1080 T _etext' '9040 t last [m]' '9000 t first [m]' '9000 t init_module [m]' 'f000 d data [m]' \
	'20000 t bpf_prog_1 [bpf]' '20040 t bpf_prog_2 [bpf]'
prints '--lookup knows modules' 'first+0x8/0x40 [m]
bpf_prog_1+0x1/0x40 [bpf]' -m kallsyms --lookup 9008 --lookup 20001
[ "$(getconf PAGESIZE)" != 4096 ] || refuses 'but not far past the last function' 'no symbol at 0xb000' -m kallsyms --lookup b000

{ gzip <seven && echo junk; } >trailing.gz
gives "gzip's warning is no failure" 'f.cafe=7 *unknown*=0 total=7' -m clone trailing.gz
