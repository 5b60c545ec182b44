#!/bin/sh
# Stacks as viewers take them: pprof, callgrind and the flame graph carry the table's numbers.
. tests/lib.sh
make_stacks
gzip -dc <"$samples/demo.capture.gz" >demo
sampled hostile <<'END'
"</script>\x0a 0 3 a\x3b"b"\x20&;</script><script>alert(1)</script>\x01
END

# "NAME OWN INCLUSIVE" for the functions that have a name of their own, as the table has them.
figures() {
	readprofile "$1" --sort inclusive --format csv | awk -F, 'NR > 1 { seen[$1]++; row[$1] = $1 " " $5 " " $10 }
		END { for (name in row) if (seen[name] == 1) print row[name] }' | sort
}
without_specials() {
	grep -v -e '^[*]' -e @ | sort
}
flamegraph=$(command -v flamegraph.pl || echo /usr/share/perl5/Devel/NYTProf/flamegraph.pl)

for capture in run demo; do
	figures $capture >expected
	total=$(readprofile $capture | all_ticks)
	same "$capture: folded stacks add up" "$total" "$(readprofile $capture --format folded | awk '{ sum += $NF } END { print sum }')"
	if needs "pprof on $capture" go; then
		readprofile $capture --format pprof --output-file export
		same "$capture: pprof agrees" "$(cat expected)" "$(go tool pprof -top -cum -nodefraction=0 -nodecount=0 export 2>&1 |
			awk '$2 ~ /%$/ && $1 != "flat" { print $6, $1, $4 }' | without_specials)"
	fi
	if needs "callgrind_annotate on $capture" callgrind_annotate; then
		readprofile $capture --format callgrind --output-file export
		same "$capture: callgrind_annotate agrees" "$(cut -d' ' -f1,3 expected)" \
			"$(callgrind_annotate --inclusive=yes --threshold=100 --auto=no export | tr -d , |
				sed -n 's/^ *\([0-9]*\) .* ???:\([^ ]*\).*/\2 \1/p' | without_specials)"
	fi
	if needs "flamegraph.pl on $capture" perl "$flamegraph"; then
		readprofile $capture --format folded | cut -d';' -f2- | perl "$flamegraph" --minwidth 0 >theirs.svg
		same "$capture: flamegraph.pl draws the same frames" \
			"$(tr -d , <theirs.svg | sed -n 's/.*<title>\([^ ]*\) (\([0-9]*\) samples.*/\1 \2/p' | sort | cksum)" \
			"$(readprofile $capture --format flame | sed -n 's/.*<title>\([^ ]*\) [^(]*(\([0-9]*\) tick.*/\1 \2/p' | sort | cksum)"
	fi
done

if needs "pprof's labels" go; then
	readprofile run --format pprof --output-file export
	matches 'pprof has tasks and CPUs' "$(go tool pprof -tags export 2>&1 | xargs)" '*cpu: * 63* 0 37* 1 *task: * 78* dd 17* cat 5* swapper'
	matches "a module's locations are in its mapping" "$(go tool pprof -raw export 2>&1)" '*M=2 write_file*'
	matches 'a mapping for each module, and time' "$(go tool pprof -raw export 2>&1)" '*ticks/count*time/nanoseconds* 30 *30000000*0x100000/0x200000/0x0 fs*'
	readprofile hostile --format pprof --output-file export
	matches 'and odd names as text' "$(go tool pprof -traces export 2>&1)" '*</script>*a;"b" &*'
fi

readprofile run --format flame >flame.svg
matches 'the flame graph has its origin' "$(cat flame.svg)" '*100 ticks in 1.00 s, sampler at 1000 Hz*'
matches 'a frame is as wide as its ticks, and readable without the script' "$(grep 'name="write_file' flame.svg)" \
	'*<title>write_file [[]fs] (55 ticks, 55.00%)</title><rect x="426.0" * width="638.0" *>write_file [[]fs]</text>*'
fill() {
	sed -n "s/^<g data-name=\"$1.* fill=\"#\\(..\\)..\\(..\\).*/\\1 \\2/p" "$2" | head -n 1 | {
		read -r red blue
		if [ $((0x$red - 0x$blue)) -gt 30 ]; then echo warm; elif [ $((0x$blue - 0x$red)) -gt 30 ]; then echo cool; else echo grey; fi
	}
}
same 'a module has a colour of its own' 'warm cool' "$(fill lock flame.svg) $(fill write_file flame.svg)"
sampled before 'duration_ns 1000000000' <<'END'
t 0 500 entry;grows
t 0 500 entry;shrinks
t 0 500 entry;steady
END
sampled after 'duration_ns 1000000000' <<'END'
t 0 900 entry;grows
t 0 100 entry;shrinks
t 0 520 entry;steady
END
readprofile after --diff before --format flame >diff.svg
same 'a differential one colours only changes beyond their error' 'warm cool grey grey' \
	"$(for name in grows shrinks steady entry; do fill $name diff.svg; done | xargs)"

matches 'its tooltips have the figures of the table' "$(cat diff.svg)" '*<title>grows*500*900*+80*'
echo 't 0 900 entry;grows' | sampled fewer 'duration_ns 1000000000'
holds 'and a path that is gone is drawn' sh -c 'readprofile fewer --diff before --format flame | grep data-name=.shrinks'

# One frame of two hundred is 2.3 standard errors off, as one in fifty is by chance.
for side in 1000 1105; do
	{ echo "t 0 $side entry;lucky" && seq -f 't 0 1000 entry;f%g' 200; } | sampled many-$side 'duration_ns 1000000000'
done
readprofile many-1105 --diff many-1000 --format flame >diff.svg
same 'it allows for the number of its frames' grey "$(fill lucky diff.svg)"

needs 'zoom and search' chromium || exit 0

# browse FILE SCRIPT: runs the script on the page, and prints what that passed to say().
browse() {
	sed '$d' "$1" >page.svg
	cat >>page.svg <<-END
		<script><![CDATA[
		const said = [], say = text => said.push(text);
		const frame = name => document.querySelector('[data-name^="' + name + '"]');
		const wide = name => Math.round(frame(name).querySelector('rect').getBoundingClientRect().width);
		const click = name => {
			const box = frame(name).querySelector('rect').getBoundingClientRect();
			document.elementFromPoint(box.x + box.width / 2, box.y + 5).dispatchEvent(new MouseEvent('click', { bubbles: true }));
		};
		const type = text => { byId('search').value = text; byId('search').dispatchEvent(new Event('input')); };
		$2
		document.documentElement.setAttribute('data-said', said.join(' '));
		]]></script></svg>
	END
	sandbox=
	[ "$(id -u)" != 0 ] || sandbox=--no-sandbox
	chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
		--disable-component-update --disable-sync --user-data-dir="$PWD/browser" $sandbox \
		--window-size=1300,800 --dump-dom "file://$PWD/page.svg" 2>err | sed -n 's/.*data-said="\([^"]*\)".*/\1/p'
}
readprofile run --format flame >flame.svg
same 'a click zooms in, and one on the lowest frame out' '693 1260 0 687 693 189' \
	"$(browse flame.svg "say(wide('write_file')); click('write_file'); say(wide('write_file')); say(wide('read'));
		say(Math.round([...document.querySelectorAll('[data-name=lock]')].pop().getBBox().width));
		click('all'); say(wide('write_file')); say(wide('read'));")"
same 'a search marks its frames, and counts a tick once' '3 50.00% matched 3 10.00% matched 0' \
	"$(browse flame.svg "const found = () => say(document.querySelectorAll('.found').length);
		for (const term of ['lock', 'walk']) { type(term); found(); say(byId('matched').textContent); }
		type(''); found();")"
same 'it takes regular expressions, with smart case' '60.00% matched 0.00% matched not a valid regular expression' \
	"$(browse flame.svg "for (const term of ['^lock|walk', 'LOCK', '(']) { type(term); say(byId('matched').textContent); }")"
same 'zoomed, it gives the share of the view and of all' '54.55% of the view matched, 50.00% of all true' \
	"$(browse flame.svg "click('write_file'); type('lock'); say(byId('matched').textContent); say(/zoom=.*search=lock/.test(location.hash));")"
same 'Ctrl-F reaches the search, and Esc clears that before the zoom' 'search 0 1260 693' \
	"$(browse flame.svg "const press = key => document.dispatchEvent(new KeyboardEvent('keydown', { key, ctrlKey: key === 'f' }));
		click('write_file'); press('f'); say(document.activeElement.id); type('lock'); press('Escape');
		say(document.querySelectorAll('.dimmed').length); say(wide('write_file')); press('Escape'); say(wide('write_file'));")"
readprofile hostile --format flame >hostile.svg
same 'a name stays text' '2 true' "$(browse hostile.svg "click('all'); say(document.querySelectorAll('script').length);
	say(frame('</script>').querySelector('text').textContent.includes('alert(1)'));")"
