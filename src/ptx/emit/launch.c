// A kernel's attributes as directives:
//
//   known_block_size = array<i32: 128, 1, 1>, nvvm.maxnreg = 64      .maxntid 128, 1, 1
//                                                                    .maxnreg 64
#include "ptx/emit/launch.h"

#include <inttypes.h>

// PTX allows one directive of each group.
typedef enum { THREADS, BLOCKS_PER_SM, REGISTERS, CLUSTER, GROUP_COUNT } PtxDirectiveGroup;

typedef struct {
    const char *attr, *directive;
    PtxDirectiveGroup group;
} PtxDirective;

// In each group, the first that the kernel has says the most.
static const PtxDirective directives[] = {
    {"nvvm.reqntid", ".reqntid", THREADS},
    {"nvvm.maxntid", ".maxntid", THREADS},
    {"known_block_size", ".maxntid", THREADS},
    {"gpu.known_block_size", ".maxntid", THREADS},
    {"nvvm.minctasm", ".minnctapersm", BLOCKS_PER_SM},
    {"nvvm.maxnreg", ".maxnreg", REGISTERS},
    {"nvvm.cluster_dim", ".explicitcluster\n.reqnctapercluster", CLUSTER},
    {"known_cluster_size", ".explicitcluster\n.reqnctapercluster", CLUSTER},
    {"gpu.known_cluster_size", ".explicitcluster\n.reqnctapercluster", CLUSTER},
    {"nvvm.cluster_max_blocks", ".maxclusterrank", CLUSTER},
};

static const struct {
    int most_numbers, most_in_all;
    int first_generation;
} groups[GROUP_COUNT] = {
    [THREADS] = {3, 1024},
    [BLOCKS_PER_SM] = {1, INT32_MAX},
    [REGISTERS] = {1, INT32_MAX},
    [CLUSTER] = {3, INT32_MAX, .first_generation = 90},
};

static bool is_within_limits(Ints numbers, PtxDirectiveGroup group) {
    if (!numbers.count || numbers.count > groups[group].most_numbers) return false;
    int64_t product = 1;
    for (int i = 0; i < numbers.count; i++) {
        if (numbers.at[i] < 1 || numbers.at[i] > groups[group].most_in_all / product) return false;
        product *= numbers.at[i];
    }
    return true;
}

static void print_directive(Context *ctx, Buffer *out, const LirFunction *kernel, const PtxDirective *row) {
    const Op *op = kernel->symbol->op;
    int first_generation = groups[row->group].first_generation;
    if (ptx_generation(kernel->target) < first_generation)
        op_fail(ctx, op, "cannot be compiled: %s needs --mcpu=sm_%d or later", row->attr, first_generation);

    const Attr *attr = op_attr(op, row->attr);
    Ints numbers = attr->kind == ATTR_INTEGER ? INTS(attr_int(attr)) : attr_ints(attr);
    if (!is_within_limits(numbers, row->group))
        op_fail(ctx, op, "cannot be compiled: %s must come to between 1 and %d", row->attr,
                groups[row->group].most_in_all);

    put_format(out, "\n%s %" PRId64, row->directive, numbers.at[0]);
    for (int i = 1; i < numbers.count; i++) put_format(out, ", %" PRId64, numbers.at[i]);
}

void ptx_print_launch_directives(Context *ctx, Buffer *out, const LirFunction *kernel) {
    bool is_said[GROUP_COUNT] = {0};
    for (int i = 0; i < COUNT_OF(directives); i++) {
        const PtxDirective *row = &directives[i];
        if (is_said[row->group] || !op_attr(kernel->symbol->op, row->attr)) continue;
        is_said[row->group] = true;
        print_directive(ctx, out, kernel, row);
    }
}
