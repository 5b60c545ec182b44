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
	(cd stage && find . ! -type d | sort | xargs)
}

holds 'make dist' make -C "$top" dist TARBALL="$PWD/release.tar.gz"
tar -xzf release.tar.gz
holds 'the tarball installs' make -C readprofile-*/ install CFLAGS=-O0 PREFIX=/opt/rp DESTDIR="$PWD/stage"
same 'these files' './opt/rp/bin/readprofile ./opt/rp/include/readprofile.h ./opt/rp/lib/libreadprofile.a ./opt/rp/lib/libreadprofile.so ./opt/rp/lib/libreadprofile.so.2 ./opt/rp/lib/libreadprofile.so.2.2.0 ./opt/rp/lib/pkgconfig/readprofile.pc ./opt/rp/share/bash-completion/completions/readprofile ./opt/rp/share/man/man5/readprofile.5 ./opt/rp/share/man/man8/readprofile.8' "$(installed)"
same 'the command runs' "$small_rows" "$(stage/opt/rp/bin/readprofile small 2>err | rows)"
matches 'the tarball has the demo' "$(make -s -C readprofile-*/ demo CFLAGS=-O0)" '*[[]ext4]*Tasks:*demo.svg*'

if needs 'building against the library' pkg-config; then
	flags=$(PKG_CONFIG_PATH=stage/opt/rp/lib/pkgconfig PKG_CONFIG_SYSROOT_DIR=$PWD/stage pkg-config --cflags --libs readprofile)
	# shellcheck disable=SC2086 # they are several words
	$CC -std=c11 -o example "$top/examples/hottest.c" $flags
	matches 'the example builds against the shared library' \
		"$(LD_LIBRARY_PATH=stage/opt/rp/lib ./example small.map small) $(grep -ao 'libreadprofile[.a-z0-9]*' example)" 'a+48: 9 ticks libreadprofile.so.2*'
fi
# shellcheck disable=SC2086 # it may have arguments
holds 'the archive links into a plugin' $CC -shared -fPIC -Wl,-z,text -o plugin.so -Istage/opt/rp/include "$top/examples/own-calls.c" stage/opt/rp/lib/libreadprofile.a
same 'the command is self-contained' '' "$(grep -ao 'libreadprofile.so' stage/opt/rp/bin/readprofile)"

make -s -C readprofile-*/ uninstall PREFIX=/opt/rp DESTDIR="$PWD/stage"
same 'make uninstall' '' "$(installed)"

make -s -C readprofile-*/ install CFLAGS=-O0 PREFIX=/usr NAME=other DESTDIR="$PWD/stage"
matches 'under another name it stands beside util-linux' "$(installed) $(tail -n 1 stage/usr/share/bash-completion/completions/*)" \
	'./usr/bin/other *completions/other *./usr/share/man/man8/other.8 complete -F _other other'
