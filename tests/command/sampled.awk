# Makes the body of a sampled capture out of lines "TASK CPU TICKS OUTERMOST;...;LEAF".
# With format=2 a line goes on with "PID CGROUP SLICE", and for waits with "STATE NS LONGEST-NS".
# A frame is NAME, NAME@MODULE, or ? for an unknown address. Names are as a capture has them.
# A function's place follows from its name alone, so any two captures are of one build.

function slot(name,    i, hash) {
	for (i = 1; i <= length(name); i++)
		hash = (hash * 61 + index(letters, substr(name, i, 1))) % 4093
	return hash
}

function position(frame,    parts, module) {
	if (frame == "?")
		return "fffffffe"
	module = split(frame, parts, "@") > 1 ? parts[2] : ""
	if (!(module in segment)) {
		segment[module] = segments
		modules[segments++] = module
	}
	symbol[segment[module], slot(parts[1])] = parts[1]
	return sprintf("%x", segment[module] * 1048576 + slot(parts[1]) * 256 + 16)
}

function label(text) {
	if (!(text in labels)) {
		labels[text] = label_count++
		counts = counts (format == 2 ? "label " : "task ") text "\n"
	}
	return labels[text]
}

BEGIN {
	if (format == 2)
		counts = "columns task process cgroup cpu\n"
	letters = "abcdefghijklmnopqrstuvwxyz0123456789_.$"
	segment[""] = 0
	segments = 1
}

NF {
	depth = split($4, stack, ";")
	for (i = 1; i <= depth; i++)
		frame_lines = frame_lines "f " (i > 1) " " position(stack[i]) "\n"
	frames += depth
	if (format == 2)
		samples = samples ($8 ? "w " $8 : "s") " " (depth - (frames == depth)) " " label($1) " " \
			label($5 "\\x20" $1) " " label($6) " " $2 " " $7 ":" $3 ($8 ? "," $9 "," $10 : "") "\n"
	else
		samples = samples "s " (frames - 1) " " label($1) " " $2 " " $3 "\n"
}

END {
	for (s = 0; s < segments; s++) {
		print s ? "module 100000 " modules[s] : "text 100000 unsized"
		for (i = 0; i < 4093; i++)
			if ((s, i) in symbol)
				printf "symbol %x 100 t %s\n", i * 256, symbol[s, i]
	}
	printf "%s%s%s", counts, frame_lines, samples
}
