// The ops of the gpu dialect that threads carry out together: barriers, shuffles and reductions.
#include <inttypes.h>

#include "dialect/dialects.h"
#include "dialect/enums.h"
#include "dialect/rules.h"

const EnumDef gpu_shuffle_mode = {"gpu.shuffle_mode", ENUM_SPACED, "xor down up idx"};
const EnumDef gpu_broadcast = {"gpu.broadcast", ENUM_SPACED, "first_active_lane specific_lane"};

// Its values are those of a CombiningKind.
const EnumDef gpu_reduction = {"gpu.all_reduce_op", ENUM_SPACED,
                               "add mul minui minsi minnumf maxui maxsi maxnumf and or xor minimumf maximumf"};

static bool verify_broadcast(Context *ctx, const Op *op) {
    bool needs_lane = op_int(op, "broadcast_type") == BROADCAST_SPECIFIC_LANE;
    bool has_lane = op_value(op, "lane");
    if (has_lane == needs_lane) return true;
    return op_error(ctx, op, "expects a lane after specific_lane, and none after first_active_lane");
}

// All threads have the same value already.
static Fold fold_broadcast(Context *ctx, Op *op) {
    (void)ctx;
    Value *value = op_value(op, "value");
    return defined_by(value, GPU_SUBGROUP_BROADCAST) ? fold_to_value(value) : NO_FOLD;
}

static bool check_kind(Context *ctx, const Op *op) {
    const Type *element = scalar_of(op_result(op, 0)->type);
    if (kind_combines((CombiningKind)op_int(op, "op"), element)) return true;
    return op_error(ctx, op, "expects a kind that combines %s, but found %s", type_text(ctx, element),
                    attr_text(ctx, op_attr(op, "op")));
}

static bool check_power_of_two(Context *ctx, const Op *op, const char *name) {
    int64_t number = op_int(op, name);
    if (number > 0 && is_power_of_two((uint64_t)number)) return true;
    return op_error(ctx, op, "expects its %s to be a power of two, but found %" PRId64, name, number);
}

static bool verify_subgroup_reduce(Context *ctx, const Op *op) {
    if (!check_kind(ctx, op)) return false;
    if (op_attr(op, "cluster_size"))
        return check_power_of_two(ctx, op, "cluster_size") && check_power_of_two(ctx, op, "cluster_stride");
    return op_int(op, "cluster_stride") == 1 || op_error(ctx, op, "can have a cluster_stride only with a cluster_size");
}

static Fold fold_subgroup_reduce(Context *ctx, Op *op) {
    (void)ctx;
    return op_int(op, "cluster_size") == 1 ? fold_to_value(op_operand(op, 0)) : NO_FOLD;
}

static bool check_yields(Context *ctx, const Op *op, const Type *type) {
    bool has_yield = false;
    for_each_block (block, &op_regions(op)[0]) {
        const Op *last = block->last;
        if (last->kind != GPU_YIELD) continue;
        has_yield = true;
        Types yielded = types_of_uses(ctx, op_all_operands(last));
        if (!check_types(ctx, op, "what its body yields", yielded, "its result", TYPES(type))) return false;
    }
    return has_yield || op_error(ctx, op, "expects a gpu.yield in its body");
}

static bool verify_all_reduce(Context *ctx, const Op *op) {
    const Block *body = op_body(op, 0);
    bool has_kind = op_attr(op, "op");
    if (has_kind == (body != NULL)) return op_error(ctx, op, "expects either a kind, such as add, or a body");
    if (has_kind) return check_kind(ctx, op);

    const Type *type = op_result(op, 0)->type;
    Types arguments = types_of_arguments(ctx, body);
    return check_types(ctx, op, "its body's arguments", arguments, "two results", TYPES(type, type)) &&
           check_yields(ctx, op, type);
}

// gpu.all_reduce  add %x uniform {...}: MLIR leaves a space for the kind, also where there is none.
static void parse_all_reduce(Parser *p) {
    if (!next_is(p, "%")) parse_format(p, "#op");
    parse_format(p, "%value {uniform #uniform} $body {attrs} : signature(operands, results)");
}

static void print_all_reduce(Printer *p, const Op *op) {
    print_string(p, " ");
    if (op_attr(op, "op")) print_format(p, op, " #op");
    print_format(p, op, " %value {uniform #uniform} $body {attrs} : signature(operands, results)");
}

// clang-format off
const OpDef gpu_group_ops[] = {
    {"gpu.barrier", GPU_BARRIER, CONVERGENT, "", "{attrs}"},
    {"gpu.shuffle", GPU_SHUFFLE, PURE | CONVERGENT | NAMED_RESULTS,
     "%value: int|float|vector<n x int|float>, %offset: i32, %width: i32, #mode: gpu.shuffle_mode"
     " -> %shuffleResult: type(value), %valid: i1",
     "` `#mode %value, %offset, %width {attrs} : type(value)"},
    {"gpu.subgroup_broadcast", GPU_SUBGROUP_BROADCAST, PURE | CONVERGENT,
     "%value, %lane?: i32, #broadcast_type: gpu.broadcast -> %result: type(value)",
     "%value, ` `#broadcast_type {%lane} {attrs} : type(value)", .verify = verify_broadcast, .fold = fold_broadcast},
    {"gpu.subgroup_reduce", GPU_SUBGROUP_REDUCE, CONVERGENT,
     "%value: int|float|vector<n x int|float>, #op: gpu.all_reduce_op, #uniform?: unit, #cluster_size?: i32,"
     " #cluster_stride: i32 = 1 -> %result: type(value)",
     "` `#op %value {uniform #uniform} {cluster(size = #cluster_size{, stride = #cluster_stride})} {attrs}"
     " : signature(operands, results)", .verify = verify_subgroup_reduce, .fold = fold_subgroup_reduce},
    {"gpu.all_reduce", GPU_ALL_REDUCE, CONVERGENT | ISOLATED,
     "%value: int|float, #op?: gpu.all_reduce_op, #uniform?: unit, $body -> %result: type(value)",
     .parse = parse_all_reduce, .print = print_all_reduce, .verify_regions = verify_all_reduce},
    {"gpu.yield", GPU_YIELD, PURE | TERMINATOR,
     "%values*",
     "{attrs} {%values : type(values)}"},
    {0},
};
// clang-format on
