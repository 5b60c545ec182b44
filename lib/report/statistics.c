/* How far a sampled share can be trusted. Written out so that nothing needs libm. */
#include "statistics.h"

constexpr double SQRT_HALF_PI = 1.2533141373155003;
constexpr double NEGLIGIBLE = 1e-16;

/* Past this variance a hypergeometric distribution is as good as normal, and slow to add up. */
constexpr double NORMAL_VARIANCE = 1000.0;

/* Newton's method, from above, until it stops falling. */
double rp_square_root(double x)
{
	double root = (x + 1) / 2;

	if (x <= 0)
		return 0;
	for (;;) {
		const double next = (root + x / root) / 2;

		if (!(next < root))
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
	const double n = (double)all, z2 = RP_Z_95 * RP_Z_95;

	if (!all || ticks > all)
		return 0;
	return 100 * RP_Z_95 * rp_square_root((double)ticks * (double)(all - ticks) / n + z2 / 4) /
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

/* Fisher's exact test. A z-test gives false alarms for a few ticks in samples of unequal size. */
static double exact_tails(struct table t)
{
	const double above = weight_above(t);
	const double below = weight_above((struct table){ t.b_in, t.b_out, t.a_in, t.a_out });

	return 2 * (1 + (above < below ? above : below)) / (1 + above + below);
}

double rp_chance_of_difference(double a, double a_all, double b, double b_all)
{
	const struct table t = { a, a_all - a, b, b_all - b };
	const double in = t.a_in + t.b_in, out = t.a_out + t.b_out, all = in + out;
	double variance, excess;

	if (a_all == 0 || b_all == 0)
		return 1;
	variance = a_all * b_all * in * out / (all * all * (all - 1));
	if (variance < NORMAL_VARIANCE)
		return exact_tails(t);
	excess = t.a_in - in * a_all / all;
	excess = (excess < 0 ? -excess : excess) - 0.5;
	return excess > 0 ? normal_tails(excess / rp_square_root(variance)) : 1;
}

/* For even degrees the distribution is a short polynomial. */
static double even_student_tails(double t, size_t degrees)
{
	const double cosine_squared = (double)degrees / ((double)degrees + t * t);
	double sum = 0, term = 1;

	for (size_t k = 0; k < degrees; k += 2) {
		sum += term;
		term *= cosine_squared * (double)(k + 1) / (double)(k + 2);
	}
	return 1 - rp_square_root(1 - cosine_squared) * sum;
}

/*
 * Other degrees are rounded down to a whole number. An odd one gets the geometric mean of its
 * neighbours' tails, which is a little too large. Both make up for Welch's test being too bold with
 * few runs.
 */
double rp_student_tails(double t, double degrees)
{
	const size_t whole = degrees < 2 ? 2 : (size_t)(degrees + 1e-9);
	const double tails = even_student_tails(t, whole - whole % 2);

	return whole % 2 ? rp_square_root(tails * even_student_tails(t, whole + 1)) : tails;
}

double rp_student_95(double degrees)
{
	double low = RP_Z_95, high = 5; /* the values for all degrees from 2 on lie between these */

	while (high - low > 1e-9) {
		const double middle = (low + high) / 2;

		if (rp_student_tails(middle, degrees) > 0.05)
			low = middle;
		else
			high = middle;
	}
	return high;
}
