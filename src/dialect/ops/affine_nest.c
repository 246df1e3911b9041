// The affine ops on several dimensions at once.
//
//   affine.parallel (%i, %j) = (0, max(%a, 2)) to (8, %n) step (1, 2) reduce ("addf") -> (f32) {...}
//   %row, %column = affine.delinearize_index %flat into (4, %columns) : index, index
//   %flat = affine.linearize_index [%row, %column] by (4, %columns) : index
#include <inttypes.h>
#include <math.h>

#include "dialect/affine_roles.h"
#include "dialect/dialects.h"
#include "dialect/enums.h"
#include "dialect/nest.h"
#include "dialect/structured.h"

// The bounds of all dimensions are the results of one map, and `groups` says how many each dimension has.
typedef struct {
    const char *map, *groups, *keyword;
} BoundNames;

static const BoundNames bound_names[] = {
    [LOWER_BOUND] = {"lowerBoundsMap", "lowerBoundsGroups", "max"},
    [UPPER_BOUND] = {"upperBoundsMap", "upperBoundsGroups", "min"},
};

static int input_count(const AffineMap *map) { return map->dim_count + map->symbol_count; }
static int group_size(const Attr *groups, int dim) { return (int32_t)attr_lane(groups, dim); }

static Uses bound_operands(const Op *op, LoopPart part) {
    int lower_count = input_count(op_attr(op, "lowerBoundsMap")->map);
    if (part == LOWER_BOUND) return (Uses){op->operands, lower_count};
    return (Uses){op->operands + lower_count, op->operand_count - lower_count};
}

AffineBound parallel_bound(const Op *parallel, LoopPart part, int dim) {
    const Attr *groups = op_attr(parallel, bound_names[part].groups);
    AffineBound bound = {*op_attr(parallel, bound_names[part].map)->map, bound_operands(parallel, part)};
    for (int d = 0; d < dim; d++) bound.map.results.at += group_size(groups, d);
    bound.map.results.count = group_size(groups, dim);
    return bound;
}

// Reductions

typedef enum { NO_TYPE, ANY_TYPE, FLOATS, INTEGERS, SIGNED_INTEGERS, UNSIGNED_INTEGERS } Takes;

// In the order of the enumeration's cases. MLIR 22 lets no type through for maxnumf and minnumf.
static const struct {
    int combiner;
    Takes takes;
    double start;
} reductions[] = {
    {ARITH_ADDF, FLOATS, 0},
    {ARITH_ADDI, INTEGERS, 0},
    {ARITH_ANDI, INTEGERS, -1},
    {0, ANY_TYPE},
    {ARITH_MAXIMUMF, FLOATS, -INFINITY},
    {ARITH_MAXNUMF, NO_TYPE},
    {ARITH_MAXSI, SIGNED_INTEGERS},
    {ARITH_MAXUI, UNSIGNED_INTEGERS, 0},
    {ARITH_MINIMUMF, FLOATS, INFINITY},
    {ARITH_MINNUMF, NO_TYPE},
    {ARITH_MINSI, SIGNED_INTEGERS},
    {ARITH_MINUI, UNSIGNED_INTEGERS, -1},
    {ARITH_MULF, FLOATS, 1},
    {ARITH_MULI, INTEGERS, 1},
    {ARITH_ORI, INTEGERS, 0},
    {ARITH_XORI, INTEGERS, 0},
};

Reduction parallel_reduction(const Op *parallel, int result) {
    int64_t kind = op_ints(parallel, "reductions").at[result];
    const Type *type = op_result(parallel, result)->type;
    Reduction reduction = {reductions[kind].combiner};
    if (!reduction.combiner || !has_bits(type)) return reduction;

    uint64_t ones = low_mask(type->width);
    if (type->kind == TYPE_FLOAT)
        reduction.start = float_from_double(type->format, reductions[kind].start);
    else if (reductions[kind].takes == SIGNED_INTEGERS)
        reduction.start = reduction.combiner == ARITH_MINSI ? ones / 2 : ones / 2 + 1;
    else
        reduction.start = (uint64_t)(int64_t)reductions[kind].start & ones;
    return reduction;
}

static bool reduction_takes(int64_t kind, const Type *type) {
    switch (reductions[kind].takes) {
    case ANY_TYPE: return true;
    case FLOATS: return type->kind == TYPE_FLOAT;
    case INTEGERS: return type->kind == TYPE_INTEGER;
    case SIGNED_INTEGERS: return type->kind == TYPE_INTEGER && type->signedness == SIGNED;
    case UNSIGNED_INTEGERS: return type->kind == TYPE_INTEGER && type->signedness == UNSIGNED;
    default: return false;
    }
}

// affine.parallel

static void parse_bounds(Parser *p, BoundNames names) {
    Context *ctx = parser_context(p);
    Ints sizes;
    set_attr(p, names.map, map_attr(ctx, parse_affine_groups(p, "inputs", names.keyword, &sizes)));
    Type tensor = {TYPE_TENSOR, .element = integer_type(ctx, 32), .rank = 1, .shape = (int64_t[]){sizes.count}};
    set_attr(p, names.groups, dense_attr(ctx, intern_type(ctx, &tensor), (const uint64_t *)sizes.at));
}

static void parse_steps(Parser *p, int rank) {
    Array(int64_t) steps = {0};
    if (accept(p, "step")) {
        expect(p, "(");
        for (bool more = !next_is(p, ")"); more; more = accept(p, ","))
            array_push(parser_arena(p), &steps, parse_int(p));
        expect(p, ")");
    } else {
        while (steps.count < rank) array_push(parser_arena(p), &steps, 1);
    }
    set_attr(p, "steps", i64_list_attr(parser_context(p), (Ints){steps.at, steps.count}));
}

static void parse_reductions(Parser *p) {
    Array(int64_t) kinds = {0};
    if (accept(p, "reduce")) {
        expect(p, "(");
        do array_push(parser_arena(p), &kinds, (int64_t)parse_enum_case(p, &atomic_kind_enum));
        while (accept(p, ","));
        expect(p, ")");
    }
    set_attr(p, "reductions", i64_list_attr(parser_context(p), (Ints){kinds.at, kinds.count}));
}

static void parse_parallel(Parser *p) {
    ArgumentList counters = parse_counters(p);
    expect(p, "=");
    parse_bounds(p, bound_names[LOWER_BOUND]);
    expect(p, "to");
    parse_bounds(p, bound_names[UPPER_BOUND]);
    parse_steps(p, counters.count);
    parse_reductions(p);
    if (accept(p, "->")) set_types(p, "results", parse_result_types(p));
    parse_region(p, (Arguments){counters.at, counters.count});
    parse_format(p, "{attrs}");
}

static void print_bounds(Printer *p, const Op *op, LoopPart part) {
    const Attr *groups = op_attr(op, bound_names[part].groups);
    AffineMap group = *op_attr(op, bound_names[part].map)->map;
    print_string(p, "(");
    for (int d = 0; d < groups->type->lanes; d++, group.results.at += group.results.count) {
        group.results.count = group_size(groups, d);
        if (d) print_string(p, ", ");
        if (group.results.count > 1) {
            print_string(p, bound_names[part].keyword);
            print_string(p, "(");
        }
        print_affine_results(p, &group, bound_operands(op, part).at);
        if (group.results.count > 1) print_string(p, ")");
    }
    print_string(p, ")");
}

static void print_parallel(Printer *p, const Op *op) {
    Ints steps = op_ints(op, "steps"), kinds = op_ints(op, "reductions");
    print_counters(p, op, steps.count);
    print_string(p, " = ");
    print_bounds(p, op, LOWER_BOUND);
    print_string(p, " to ");
    print_bounds(p, op, UPPER_BOUND);

    bool has_steps = false;
    for (int d = 0; d < steps.count; d++) has_steps |= steps.at[d] != 1;
    for (int d = 0; d < steps.count && has_steps; d++) {
        print_string(p, d ? ", " : " step (");
        print_int(p, steps.at[d]);
    }
    if (has_steps) print_string(p, ")");

    for (int i = 0; i < kinds.count; i++) {
        print_string(p, i ? "\", \"" : " reduce (\"");
        print_enum_case(p, &atomic_kind_enum, (uint64_t)kinds.at[i]);
    }
    if (kinds.count) print_format(p, op, "`\"`) -> (type(results))");
    print_body(p, op, 0);
    print_attrs(p, op, "lowerBoundsGroups lowerBoundsMap reductions steps upperBoundsGroups upperBoundsMap");
}

static bool check_groups(Context *ctx, const Op *op, BoundNames names, int rank) {
    const Attr *groups = op_attr(op, names.groups);
    if (groups->kind != ATTR_DENSE || !is_integer(groups->type->element, 32))
        return op_error(ctx, op, "expects dense 32-bit integers as its %s", names.groups);
    if (!check_count(ctx, op, "lower and upper bounds", groups->type->lanes, rank)) return false;
    int64_t total = 0;
    for (int d = 0; d < rank; d++) {
        if (group_size(groups, d) < 1) return op_error(ctx, op, "expects each bound to have a result");
        total += group_size(groups, d);
    }
    return check_count(ctx, op, "results of a bound's map", op_attr(op, names.map)->map->results.count, total);
}

static bool check_bounds(Context *ctx, const Op *op, int rank) {
    const AffineMap *lower = op_attr(op, "lowerBoundsMap")->map, *upper = op_attr(op, "upperBoundsMap")->map;
    return check_groups(ctx, op, bound_names[LOWER_BOUND], rank) &&
           check_groups(ctx, op, bound_names[UPPER_BOUND], rank) &&
           check_count(ctx, op, "operands for its maps", op->operand_count, input_count(lower) + input_count(upper)) &&
           check_inputs(ctx, op, lower, bound_operands(op, LOWER_BOUND)) &&
           check_inputs(ctx, op, upper, bound_operands(op, UPPER_BOUND));
}

static bool verify_parallel(Context *ctx, const Op *op) {
    Ints steps = op_ints(op, "steps"), kinds = op_ints(op, "reductions");
    int rank = op_body(op, 0)->arguments.count;
    if (!check_count(ctx, op, "steps", steps.count, rank) ||
        !check_count(ctx, op, "reductions", kinds.count, op->result_count))
        return false;
    for (int d = 0; d < rank; d++)
        if (steps.at[d] < 1)
            return op_error(ctx, op, "expects steps that are positive, but found %" PRId64, steps.at[d]);
    for (int i = 0; i < kinds.count; i++) {
        const Type *type = op_result(op, i)->type;
        if (!check_range(ctx, op, "a kind of reduction", kinds.at[i], 0, COUNT_OF(reductions) - 1)) return false;
        if (!reduction_takes(kinds.at[i], type))
            return op_error(ctx, op, "has a kind of reduction that does not fit %s", type_text(ctx, type));
    }
    return check_counters(ctx, op, rank) && check_bounds(ctx, op, rank);
}

// affine.linearize_index and affine.delinearize_index

static bool check_basis(Context *ctx, const Op *op, int rank) {
    MixedList basis = index_basis(op);
    if (!rank) return op_error(ctx, op, "expects at least one index");
    if (basis.constants.count != rank - 1 && !check_count(ctx, op, "sizes", basis.constants.count, rank)) return false;
    for (int i = 0; i < basis.constants.count; i++)
        if (basis.constants.at[i] < 1 && basis.constants.at[i] != DYNAMIC && op->kind == AFFINE_DELINEARIZE)
            return op_error(ctx, op, "expects sizes that are positive, but found %" PRId64, basis.constants.at[i]);
    return check_count(ctx, op, "dynamic sizes", basis.operands.count, count_dynamic(basis.constants));
}

static bool verify_delinearize(Context *ctx, const Op *op) { return check_basis(ctx, op, op->result_count); }

// In the generic form, `disjoint` is a unit attribute if it holds, and false if not.
static bool is_disjoint(const Op *op) { return op_attr(op, "disjoint")->kind == ATTR_UNIT || op_int(op, "disjoint"); }

static bool verify_linearize(Context *ctx, const Op *op) {
    const Attr *disjoint = op_attr(op, "disjoint");
    if (disjoint->kind != ATTR_UNIT && (disjoint->kind != ATTR_INTEGER || !is_integer(disjoint->type, 1)))
        return op_error(ctx, op, "expects no value or a boolean for 'disjoint'");
    return check_basis(ctx, op, op_group(op, "indices").count);
}

static void parse_linearize(Parser *p) {
    if (accept(p, "disjoint")) set_attr(p, "disjoint", unit_attr(parser_context(p)));
    parse_format(p, "[%indices] by (mixed(basis, static_basis)) {attrs} : type(result)");
}

static void print_linearize(Printer *p, const Op *op) {
    if (is_disjoint(op)) print_string(p, " disjoint");
    print_format(p, op, " [%indices] by (mixed(basis, static_basis)) {attrs disjoint} : type(result)");
}

// clang-format off
const OpDef affine_nest_ops[] = {
    {"affine.parallel", AFFINE_PARALLEL, RECURSIVE_EFFECTS | SINGLE_BLOCK,
     "%inputs*: index, #lowerBoundsMap: map, #lowerBoundsGroups: any, #upperBoundsMap: map, #upperBoundsGroups: any,"
     " #steps: i64-list, #reductions: i64-list, $body -> %results*",
     .terminator = AFFINE_YIELD, .parse = parse_parallel, .print = print_parallel, .verify = verify_parallel},
    {"affine.delinearize_index", AFFINE_DELINEARIZE, PURE,
     "%flat: index, %basis*: index, #static_basis: i64-array -> %results*: index",
     "%flat into (mixed(basis, static_basis)) {attrs} : type(results)", .verify = verify_delinearize},
    {"affine.linearize_index", AFFINE_LINEARIZE, PURE,
     "%indices*: index, %basis*: index, #static_basis: i64-array, #disjoint: any = false -> %result: index",
     .parse = parse_linearize, .print = print_linearize, .verify = verify_linearize},
    {0},
};
// clang-format on
