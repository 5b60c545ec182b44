# Makes the body of a sampled capture out of lines "TASK CPU TICKS OUTERMOST;...;LEAF".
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

BEGIN {
	letters = "abcdefghijklmnopqrstuvwxyz0123456789_.$"
	segment[""] = 0
	segments = 1
}

NF {
	if (!($1 in task)) {
		task[$1] = tasks++
		counts = counts "task " $1 "\n"
	}
	depth = split($4, stack, ";")
	for (i = 1; i <= depth; i++)
		frame_lines = frame_lines "f " (i > 1) " " position(stack[i]) "\n"
	frames += depth
	samples = samples "s " (frames - 1) " " task[$1] " " $2 " " $3 "\n"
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
