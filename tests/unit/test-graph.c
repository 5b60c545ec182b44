/* Random runs: the rows, the tree, the calls and the stacks all carry the same numbers. */
#include "harness.h"

constexpr int SEEDS = 150;
constexpr int MOST_FUNCTIONS = 32;

/* By function; counted from the stacks, one at a time, as plainly as can be. */
struct figures {
	const struct rp_function *functions[MOST_FUNCTIONS];
	uint64_t own[MOST_FUNCTIONS], inclusive[MOST_FUNCTIONS];
	uint64_t calls[MOST_FUNCTIONS][MOST_FUNCTIONS];
	uint64_t all;

	/* From the other walks. */
	uint64_t to_callees[MOST_FUNCTIONS], entering[MOST_FUNCTIONS], in_tree[MOST_FUNCTIONS];
	bool wrong;
};

static int count_stack(void *user, const struct rp_stack *stack)
{
	struct figures *figures = user;
	bool seen[MOST_FUNCTIONS] = { false },
	     called[MOST_FUNCTIONS][MOST_FUNCTIONS] = { { false } };

	figures->all += stack->ticks;
	figures->own[stack->frames[0]->function->id] += stack->ticks;
	for (size_t i = 0; i < stack->depth; i++) {
		const size_t id = stack->frames[i]->function->id;
		const size_t callee = i ? stack->frames[i - 1]->function->id : 0;

		figures->functions[id] = stack->frames[i]->function;
		figures->inclusive[id] += seen[id] ? 0 : stack->ticks;
		seen[id] = true;
		if (i && !called[id][callee])
			figures->calls[id][callee] += stack->ticks;
		called[id][callee] |= i > 0;
	}
	return 0;
}

static int check_call(void *user, const struct rp_call *call)
{
	struct figures *figures = user;

	figures->entering[call->callee->id] += call->entering;
	if (!call->caller)
		return 0;
	figures->to_callees[call->caller->id] += call->ticks;
	figures->wrong |= call->ticks != figures->calls[call->caller->id][call->callee->id];
	return 0;
}

static int count_node(void *user, const struct rp_node *node)
{
	((struct figures *)user)->in_tree[node->function->id] += node->ticks;
	return 0;
}

static int check_row(void *user, const struct rp_row *row)
{
	struct figures *figures = user;
	size_t id = 0;

	while (strcmp(figures->functions[id]->name, row->symbol.name) != 0)
		id++;
	figures->wrong |=
		row->ticks != figures->own[id] || row->inclusive != figures->inclusive[id];
	return 0;
}

static bool all_agree(const struct rp_profile *run, bool recursive)
{
	const struct rp_options options = { .sort = RP_SORT_INCLUSIVE };
	struct rp_error err;
	struct rp_report *report = must(rp_report_new(nullptr, run, &options, &err), &err);
	struct rp_graph *graph = must(rp_graph_new(report, nullptr, &err), &err);
	struct figures figures = {};

	rp_graph_stacks(graph, count_stack, &figures);
	rp_graph_calls(graph, check_call, &figures);
	rp_graph_tree(graph, count_node, &figures);
	rp_report_show(report, &(struct rp_display){ .symbol = check_row }, &figures);
	figures.wrong |= figures.all != rp_profile_histogram(run).sum ||
			 figures.all != rp_graph_ticks(graph);
	for (size_t id = 0; figures.functions[id]; id++) {
		const struct rp_function *function = figures.functions[id];

		figures.wrong |= function->ticks != figures.own[id] ||
				 function->ticks != figures.in_tree[id] ||
				 function->inclusive != figures.inclusive[id] ||
				 function->inclusive != figures.entering[id];
		if (!recursive)
			figures.wrong |=
				function->inclusive != function->ticks + figures.to_callees[id];
	}
	rp_graph_free(graph);
	rp_report_free(report);
	return !figures.wrong;
}

/* A number that any change of a row's name, module or ticks would change, in any order. */
static int add_row(void *digest, const struct rp_row *row)
{
	uint64_t hash = 0;

	for (const char *c = row->symbol.name; *c; c++)
		hash = hash * 131 + (uint8_t)*c;
	*(uint64_t *)digest += hash * (row->ticks * 1000003 + row->inclusive);
	return 0;
}

static uint64_t digest_of(const struct rp_profile *run, enum rp_by by)
{
	const struct rp_options options = { .sort = RP_SORT_INCLUSIVE, .by = by };
	struct rp_error err;
	struct rp_report *report = must(rp_report_new(nullptr, run, &options, &err), &err);
	uint64_t digest = 0;

	rp_report_show(report, &(struct rp_display){ .symbol = add_row }, &digest);
	rp_report_free(report);
	return digest;
}

static bool adds_up(const struct rp_profile *whole, struct rp_profile *a, struct rp_profile *b)
{
	bool right = true;

	for (enum rp_by by = RP_BY_FUNCTION; by <= RP_BY_MODULE; by++)
		right &= digest_of(whole, by) == digest_of(a, by) + digest_of(b, by);
	rp_profile_free(a);
	rp_profile_free(b);
	return right;
}

int main(void)
{
	bool plain = true, recursive = true, sums = true, parts = true;
	const struct rp_globs all = {};
	struct rp_error err;

	for (uint64_t first = 1; first <= SEEDS; first++) {
		uint64_t seed = first;
		struct rp_profile *a = random_run(&seed, (size_t)first, false);
		struct rp_profile *b = random_run(&seed, (size_t)first, true);
		struct rp_profile *sum = must(rp_profile_sum(a, b, &err), &err);

		plain &= all_agree(a, false);
		recursive &= all_agree(sum, true);
		sums &= adds_up(sum, a, b);
		parts &= adds_up(sum, must(rp_profile_choose(sum, all, "0,2", &err), &err),
				 must(rp_profile_choose(sum, all, "1", &err), &err));
		rp_profile_free(sum);
	}
	verdict(plain,
		"without recursion, a function's inclusive ticks are its own and its callees'");
	verdict(recursive, "with it, rows, tree, calls and stacks still agree");
	verdict(sums,
		"a sum has the ticks of its parts, also if their modules come in another order");
	verdict(parts, "and the CPUs that are chosen from it add up to it");
	return 0;
}
