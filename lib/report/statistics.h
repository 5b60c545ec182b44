/* How far counts of ticks can be trusted. */
#ifndef RP_STATISTICS_H
#define RP_STATISTICS_H

#include "lib/base/base.h"

constexpr double RP_Z_95 = 1.959963984540054;

double rp_square_root(double x);

/* The chance that two samples of one distribution differ this much: a of a_all, b of b_all. */
double rp_chance_of_difference(double a, double a_all, double b, double b_all);

/* P(|T| > t) of Student's distribution, with at least 2 degrees of freedom. */
double rp_student_tails(double t, double degrees);

/* The t for which that is 5%. */
double rp_student_95(double degrees);

#endif
