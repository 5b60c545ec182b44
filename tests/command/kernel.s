/* A tiny kernel for every architecture: a label in sized code, a gap, aliases and data. */
	.text
	.globl _stext, entry, _etext
	.weak fallback
_stext:
entry:
	.skip 16
inner_label:
	.skip 32
	.size entry, 48
	.skip 16
	.type worker, %function
fallback:
worker:
	.skip 16
	.size worker, 16
	.size fallback, 16
tail:
	.skip 48
_etext:
	.set constant, 0x10020

	.data
variable:
	.long 0
