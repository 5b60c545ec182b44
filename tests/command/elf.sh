#!/bin/sh
# vmlinux as the map, in both widths and both byte orders.
. tests/lib.sh
mkprofile 16 8 0=1 1=2 2=4 3=8 4=16 5=32 6=64 7=128 >powers

# kind NAME BINUTILS AS-OPTIONS LD-OPTIONS
kind() {
	needs "$1" "$2-as" "$2-ld" || return 0
	# shellcheck disable=SC2086 # they may be no words or several
	"$2-as" $3 -o kernel.o "$top/tests/command/kernel.s" && "$2-ld" $4 -e entry -Ttext=0x10000 -o "$1" kernel.o
	gives "$1" 'entry=7 worker=16 tail=96 *unknown*=136 total=119' -m "$1" powers
	"$2-nm" -S "$1" >nm.map
	prints "$1 and its nm -S agree" "$(readprofile -m nm.map powers -a --format csv)" -m "$1" powers -a --format csv
	"$2-strip" -o stripped "$1"
	refuses "$1, stripped" 'stripped: stripped of its symbol table' -m stripped powers
	cp "$1" vmlinux
}
kind elf32-be s390x-linux-gnu -m31 '-m elf_s390'
kind elf64-be s390x-linux-gnu
kind elf32-le arm-linux-gnueabihf
kind elf64-le x86_64-linux-gnu

if needs 'Thumb functions' arm-linux-gnueabihf-as; then
	sed 's/^\t\.type worker.*/\t.thumb_func/; /^fallback:/d; /fallback/d' "$top/tests/command/kernel.s" >thumb.s
	arm-linux-gnueabihf-as -o thumb.o thumb.s && arm-linux-gnueabihf-ld -e entry -Ttext=0x10000 -o thumb thumb.o
	matches 'a symbol has the Thumb bit, and its address has not' \
		"$(arm-linux-gnueabihf-readelf -s thumb) $(readprofile -m thumb --lookup 10040)" '*00010041 * worker* worker+0x0/0x10'
fi

{ head -c 514 /dev/zero && printf HdrS && head -c 600 /dev/zero; } >vmlinuz
refuses 'a vmlinuz' 'vmlinuz: a boot image' -m vmlinuz powers
printf '\177ELF\002' >short
refuses 'a cut header' 'short: damaged ELF file' -m short powers
[ -f vmlinux ] || exit 0

gzip <vmlinux >vmlinux.gz
prints 'a compressed vmlinux' "$(readprofile -m vmlinux powers)" -m vmlinux.gz powers
head -c $(($(wc -c <vmlinux) - 9)) vmlinux >truncated
refuses 'a cut vmlinux' 'truncated: damaged ELF file: cut short' -m truncated powers
{ head -c 4 vmlinux && printf '\007' && tail -c +6 vmlinux; } >classless
refuses 'an unknown class' 'classless: damaged ELF file' -m classless powers
refuses 'an object file' 'kernel.o: a module or object file' -m kernel.o powers
readprofile -m vmlinux powers --save capture
prints 'sizes survive --save' "$(readprofile -m vmlinux powers)" capture
fails 'a spooled vmlinux honours TMPDIR' 'temporary file in /nonexistent' env TMPDIR=/nonexistent readprofile -m vmlinux.gz powers

needs 'extended section numbering' x86_64-linux-gnu-as || exit 0
awk 'BEGIN { print ".text; .globl _stext; _stext: .skip 64"
	for (i = 0; i < 66000; i++) print ".section s" i ", \"ax\"; .byte 0"
	print "last: .skip 240; .globl _etext; _etext:" }' | x86_64-linux-gnu-as -o many.o
# The linker would take minutes, so the object is only relabelled as a program, with all at 0.
printf '\002' | dd of=many.o bs=1 seek=16 conv=notrunc 2>err
prints 'extended section numbering' 'last+0x1/0xf0' -m many.o --lookup 2
