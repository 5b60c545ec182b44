/* How far a sampled share can be trusted. Written out so that nothing needs libm. */
#include "report.h"

#define Z_95 1.959963984540054
#define SQRT_HALF_PI 1.2533141373155003
#define NEGLIGIBLE 1e-16

/* Past this variance a hypergeometric distribution is as good as normal, and slow to add up. */
#define NORMAL_VARIANCE 1000.0

/* Newton's method, from above, until it stops falling. */
static double square_root(double x)
{
	double root = (x + 1) / 2;

	for (;;) {
		const double next = (root + x / root) / 2;

		if (next >= root)
			return root;
		root = next;
	}
}

double rp_share_percent(uint64_t ticks, uint64_t all)
{
	return all ? 100 * (double)ticks / (double)all : 0;
}

double rp_share_margin(uint64_t ticks, uint64_t all)
{
	const double n = (double)all, z2 = Z_95 * Z_95;

	if (!all || ticks > all)
		return 0;
	return 100 * Z_95 * square_root((double)ticks * (double)(all - ticks) / n + z2 / 4) /
	       (n + z2);
}

/* P(|Z| > z), from the power series of the normal integral and of exp(z^2 / 2). */
static double normal_tails(double z)
{
	double integral = 0, exponential = 0, odd = z, even = 1;

	if (z > 7)
		return 0;
	for (int n = 1; even > exponential * NEGLIGIBLE; n++) {
		integral += odd;
		exponential += even;
		odd *= z * z / (2 * n + 1);
		even *= z * z / (2 * n);
	}
	return 1 - integral / (SQRT_HALF_PI * exponential);
}

/* A 2x2 table: the ticks inside and outside a function, in two samples. */
struct table {
	double a_in, a_out, b_in, b_out;
};

/*
 * The total chance, relative to this table's, of the tables with the same margins and more
 * ticks in a_in. It gives up, with an answer that is large enough, once they outweigh it by far.
 */
static double weight_above(struct table t)
{
	double sum = 0, weight = 1;

	while (t.a_out > 0 && t.b_in > 0 && weight > sum * NEGLIGIBLE && sum < 1 / NEGLIGIBLE) {
		weight *= t.a_out * t.b_in / ((t.a_in + 1) * (t.b_out + 1));
		sum += weight;
		t = (struct table){ t.a_in + 1, t.a_out - 1, t.b_in - 1, t.b_out + 1 };
	}
	return sum;
}

/* Fisher's exact test. A z-test would cry wolf at a few ticks in samples of unequal size. */
static double exact_tails(struct table t)
{
	const double above = weight_above(t);
	const double below = weight_above((struct table){ t.b_in, t.b_out, t.a_in, t.a_out });

	return 2 * (1 + (above < below ? above : below)) / (1 + above + below);
}

double rp_chance_of_difference(uint64_t a, uint64_t a_all, uint64_t b, uint64_t b_all)
{
	const struct table t = { (double)a, (double)(a_all - a), (double)b, (double)(b_all - b) };
	const double in = t.a_in + t.b_in, out = t.a_out + t.b_out, all = in + out;
	double variance, excess;

	if (!a_all || !b_all)
		return 1;
	variance = (double)a_all * (double)b_all * in * out / (all * all * (all - 1));
	if (variance < NORMAL_VARIANCE)
		return exact_tails(t);
	excess = t.a_in - in * (double)a_all / all;
	excess = (excess < 0 ? -excess : excess) - 0.5;
	return excess > 0 ? normal_tails(excess / square_root(variance)) : 1;
}
