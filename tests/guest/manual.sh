#!/bin/sh
# In a guest with profiling on: the README's and the manual's examples run, one after the other.
. tests/guest/guest-lib.sh
depends_on_timing

sed -n '/^\.SH EXAMPLES/,/^\.SH OPTIONS/p' "$top/readprofile.8" | sed -n '/^\.EX/,/^\.EE/p' |
	sed -e '/^\./d' -e 's/\\-/-/g' -e "s/\\\\(aq/'/g" >examples
sed -n 's/^sudo \(\.\/\)\{0,1\}readprofile /readprofile /p' "$top/README.md" >>examples
holds 'they have examples' test "$(wc -l <examples)" -ge 8

random_bytes 600 &
while read -r example; do
	holds "$example" sh -o pipefail -c "$example" </dev/null
done <examples
killall dd
