#!/bin/sh
# The tarball builds and installs, and what it installs works outside the checkout.
. tests/lib.sh
make_small
if [ -n "$RUN$O" ]; then
	echo 'skip installing: the plain build covers it'
	exit
fi
needs installing tar install || exit 0
unset MAKEFLAGS MAKELEVEL CFLAGS LDFLAGS
installed() {
	(cd stage && find . -type f | sort | xargs)
}

holds 'make dist' make -C "$top" dist TARBALL="$PWD/release.tar.gz"
tar -xzf release.tar.gz
holds 'the tarball installs' make -C readprofile-*/ install CFLAGS=-O0 PREFIX=/opt/rp DESTDIR="$PWD/stage"
same 'these files' './opt/rp/bin/readprofile ./opt/rp/include/readprofile.h ./opt/rp/lib/libreadprofile.a ./opt/rp/lib/pkgconfig/readprofile.pc ./opt/rp/share/bash-completion/completions/readprofile ./opt/rp/share/man/man8/readprofile.8' "$(installed)"
same 'the command runs' "$small_rows" "$(stage/opt/rp/bin/readprofile small 2>err | rows)"
matches 'the tarball has the demo' "$(make -s -C readprofile-*/ demo CFLAGS=-O0)" '*chacha_permute*'

if needs 'building against the library' pkg-config; then
	flags=$(PKG_CONFIG_PATH=stage/opt/rp/lib/pkgconfig PKG_CONFIG_SYSROOT_DIR=$PWD/stage pkg-config --cflags --libs readprofile)
	# shellcheck disable=SC2086 # they are several words
	$CC -std=c11 -o example "$top/examples/hottest.c" $flags
	same 'the example builds against the library' 'a+48: 9 ticks' "$(./example small.map small)"
fi

make -s -C readprofile-*/ uninstall PREFIX=/opt/rp DESTDIR="$PWD/stage"
same 'make uninstall' '' "$(installed)"
