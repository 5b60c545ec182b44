#!/bin/sh
# --annotate, with a map alone and with a vmlinux.
. tests/lib.sh
make_small

prints 'bins and bars' 'a at 0x1000, 56 bytes
12 of 16 ticks (75.00%), step 16

  TICKS  PERCENT      BIN
      3    25.00     +0x0  ##########
      9    75.00~   +0x30  ------------------------------

~ marks a bin shared with another function.' small --annotate a
matches 'a bin that starts before the function' "$(readprofile small --annotate b 2>err)" '* 9   100.00~    -0x8 *'
matches 'an alias' "$(readprofile small --annotate _stext 2>err)" 'a at 0x1000*'
same 'a name can be a glob' 'a b' "$(readprofile small --annotate '?' 2>err | sed -n 's/ at 0x.*//p' | xargs)"
refuses 'a text map is no vmlinux' 'not an ELF vmlinux' small --annotate a --vmlinux small.map

needs 'listings' x86_64-linux-gnu-as x86_64-linux-gnu-objdump || exit 0
OBJDUMP=x86_64-linux-gnu-objdump
export OBJDUMP

# Two static functions of one name. The instructions are 1, 1, 10, 3 and 1 bytes long.
cat >first.s <<'END'
	.globl _stext
_stext:
twin:	nop
	push %rax		# a line of the source
	movabs $1, %rax
	inc %rax
	ret
	.size twin, 16
END
printf '\t.globl _etext\ntwin:\tcli\n\t.skip 15, 0x90\n\t.size twin, 16\n_etext:\n' >second.s
link() {
	x86_64-linux-gnu-as -g -o first.o first.s && x86_64-linux-gnu-as -g -o second.o second.s &&
		x86_64-linux-gnu-ld -e _stext -Ttext=0xffffffff81000000 -o "$1" first.o second.o
}
link ./-vmlinux
x86_64-linux-gnu-nm ./-vmlinux | sed 's/^ffffffff81/ffffffffa5/' >kallsyms
mkprofile 4 8 0=2 1=1 3=7 4=5 >ticks

readprofile -m kallsyms --vmlinux -vmlinux ticks --annotate twin >listing
matches 'ticks stand beside their instructions, despite KASLR' "$(cat listing)" \
	'twin at 0xffffffffa5000000*  7    70.00     +0xc \\    +0xc  inc    %rax*'
matches 'with the source' "$(cat listing)" '*first.s:4*# a line of the source*'
matches 'a bracket shows what one bin spans' "$(cat listing)" '*+0x0 \\    +0x0  nop*|    +0x1  push*/    +0x2  movabs*One bin spans*'
matches 'a bin inside an instruction is not lost' "$(cat listing)" '*movabs* 1    10.00     +0x4  (no instruction starts*'
matches 'every function of the name is there' "$(cat listing)" '*twin at 0xffffffffa5000010* 5   100.00 *cli*'
same 'the map can be the vmlinux' "$(sed 's/ffffffffa5/ffffffff81/' listing)" "$(readprofile -m -vmlinux ticks --annotate twin)"
matches 'hot lines are red' "$(readprofile -m -vmlinux ticks --annotate twin --color=always | grep '+0xc  inc')" "$(printf '\033')[[]31m*"
matches 'callgrind gets link-time addresses' "$(readprofile -m kallsyms --vmlinux -vmlinux ticks --format callgrind)" \
	"*ob=(1) /*/-vmlinux*0xffffffff8100000c 7*"
gzip <./-vmlinux >packed.gz
sed 's/ffffffffa5/ffffffff81/' listing >linked
prints 'a compressed vmlinux' "$(cat linked)" -m packed.gz ticks --annotate twin
same 'a piped one' "$(cat listing)" "$(gzip -dc <packed.gz | readprofile -m kallsyms --vmlinux - ticks --annotate twin)"
readprofile -m kallsyms ticks --save capture
prints 'a capture' "$(sed 's/0xffffffffa50000/0x/; s/0x00,/0x0,/' listing)" capture --vmlinux -vmlinux --annotate twin

mkprofile 4 8 6=5 >late
nops() {
	readprofile -m -vmlinux late --annotate twin "$@" | grep -c -e '+0x.  nop' -e ' [.][.][.]$'
}
same 'only the instructions near the ticks are shown, and -a shows all' '10 16' "$(nops) $(nops -a)"

# shellcheck disable=SC2016 # it is for that script to expand
printf '#!/bin/sh\n[ "$LC_ALL" = C ] && exec %s "$@"\n' $OBJDUMP >only-in-c
chmod +x only-in-c
same 'objdump is kept from translating' "$(cat linked)" "$(LC_ALL=POSIX OBJDUMP=./only-in-c readprofile -m -vmlinux ticks --annotate twin)"

OBJDUMP=/nonexistent/objdump
refuses 'a missing objdump' '*/nonexistent/objdump' -m -vmlinux ticks --annotate twin
OBJDUMP=false
refuses 'a failing one' 'false failed' -m -vmlinux ticks --annotate twin
sed 's/twin/other/' second.s >renamed.s && mv renamed.s second.s && link other
refuses "another build's vmlinux" 'other: another build than kallsyms' -m kallsyms --vmlinux other ticks --annotate twin

if needs 'a cross objdump' s390x-linux-gnu-objdump; then
	printf '\t.globl _stext\n_stext:\nf:\tlr %%r1,%%r2\n\t.fill 15, 2, 0x07fe\n_etext:\n' | s390x-linux-gnu-as -o s390x.o
	s390x-linux-gnu-ld -e _stext -o s390x s390x.o
	OBJDUMP=x86_64-linux-gnu-objdump
	refuses 'one that does not know the architecture' 'Set OBJDUMP' -m s390x ticks --annotate f
	OBJDUMP=s390x-linux-gnu-objdump
	matches 'a cross objdump' "$(readprofile -m s390x ticks --annotate f)" '* 2    13.33 *lr  %r1,%r2*'
fi

# A module, as far as binutils can tell: an object file with a build ID.
needs "a module's source lines" cc ld objdump addr2line readelf xz || exit 0
unset OBJDUMP
mkdir -p tree/drivers
cat >tree/drivers/toy.c <<'END'
static inline __attribute__((always_inline)) void poke(volatile int *at)
{
	*at = VALUE;
}
int before(int x) { return x * 3; }
void toy(volatile int *at)
{
	poke(at);
}
END
for value in 1 2; do
	cc -g -O1 -fcf-protection=none -DVALUE=$value -c -o toy.o "$PWD/tree/drivers/toy.c" && ld -r --build-id -o toy$value.ko toy.o
done
seal >toy-run <<END
readprofile capture format 2
source sampler
text 100 unsized
symbol 0 100 T entry
module 100 toy
fact build_id $(readelf -n toy1.ko | sed -n 's/.*Build ID: //p')
symbol 40 10 T toy
columns task
label t
f 0 8 140
s 1 0 9
END
xz toy1.ko
matches "a module's function has source lines, with what was inlined, and instructions" \
	"$(readprofile toy-run --annotate toy --vmlinux toy1.ko.xz)" \
	'toy [[]toy]*SOURCE* 9   100.00  drivers/toy.c:3 poke*inlined at drivers/toy.c:8 toy*INSTRUCTION* 9   100.00 *+0x0 *'
refuses 'a module of another build' 'toy2.ko: not the build of toy that ran' toy-run --annotate toy --vmlinux toy2.ko
