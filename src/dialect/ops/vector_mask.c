// Ops that make masks, and vector.mask, which puts one on the op inside it.
#include "dialect/folding.h"
#include "dialect/rules.h"

// A 0-D mask has one bound, as if it had one dimension of size 1.
static int64_t mask_dim_size(const Type *mask, int dim) { return mask->rank ? mask->shape[dim] : 1; }

static bool check_bound_count(Context *ctx, const Op *op, int count) {
    const Type *mask = op_result(op, 0)->type;
    if (mask->rank) return check_one_per_dim(ctx, op, "bound", count, mask);
    return count == 1 || op_error(ctx, op, "expects one bound for a 0-D mask, but found %d", count);
}

static bool verify_create_mask(Context *ctx, const Op *op) { return check_bound_count(ctx, op, op->operand_count); }

static bool verify_constant_mask(Context *ctx, const Op *op) {
    const Type *mask = op_result(op, 0)->type;
    Ints bounds = op_ints(op, "mask_dim_sizes");
    if (!check_bound_count(ctx, op, bounds.count)) return false;
    for (int dim = 0; dim < bounds.count; dim++) {
        int64_t bound = bounds.at[dim], size = mask_dim_size(mask, dim);
        if (!check_range(ctx, op, "a bound", bound, 0, size)) return false;
        if (is_scalable_dim(mask, dim) && bound && bound != size)
            return op_error(ctx, op, "expects a bound of 0 or %lld in a scalable dimension, but found %lld",
                            (long long)size, (long long)bound);
        if (!bound != !bounds.at[0]) return op_error(ctx, op, "expects all bounds to be 0 if one is");
    }
    return true;
}

bool mask_is_full(const Value *mask) {
    const Type *type = mask->type;
    if (defined_by(mask, VECTOR_CONSTANT_MASK)) {
        Ints bounds = op_ints(mask->op, "mask_dim_sizes");
        return ints_equal(bounds, type->rank ? type_shape(type) : INTS(1));
    }
    if (!defined_by(mask, VECTOR_CREATE_MASK) || type->scalable) return value_is_splat_of(mask, 1);
    uint64_t bound;
    for (int dim = 0; dim < mask->op->operand_count; dim++)
        if (!value_is_splat(op_operand(mask->op, dim), &bound) || (int64_t)bound < mask_dim_size(type, dim))
            return false;
    return true;
}

bool mask_is_empty(const Value *mask) {
    if (defined_by(mask, VECTOR_CONSTANT_MASK)) return !op_ints(mask->op, "mask_dim_sizes").at[0];
    if (!defined_by(mask, VECTOR_CREATE_MASK)) return value_is_splat_of(mask, 0);
    uint64_t bound;
    for (int dim = 0; dim < mask->op->operand_count; dim++)
        if (value_is_splat(op_operand(mask->op, dim), &bound) && (int64_t)bound <= 0) return true;
    return false;
}

static Fold fold_constant_mask(Context *ctx, Op *op) {
    bool is_full = mask_is_full(op_result(op, 0));
    return is_full || mask_is_empty(op_result(op, 0)) ? fold_to_splat(ctx, op, is_full) : NO_FOLD;
}

// NULL if the op cannot be masked.
static const Type *expected_mask_type(Context *ctx, const Op *op) {
    const Type *i1 = integer_type(ctx, 1);
    switch (op->kind) {
    case VECTOR_CONTRACT: {
        Contraction nest = contraction_of(op);
        return vector_type(ctx, (Ints){nest.sizes, nest.loop_count}, nest.scalable, i1);
    }
    case VECTOR_TRANSFER_READ:
    case VECTOR_TRANSFER_WRITE: return transfer_mask_type(ctx, transfer_vector_type(op), transfer_map(op));
    case VECTOR_REDUCTION:
    case VECTOR_MULTI_REDUCTION: return with_element(ctx, op_operand(op, 0)->type, i1);
    case VECTOR_OUTERPRODUCT:
    case VECTOR_GATHER: return with_element(ctx, op_result(op, 0)->type, i1);
    default: return NULL;
    }
}

// A region without a yield gets one of its op's results.
static void imply_yield(Parser *p, Region *region, Loc loc) {
    Context *ctx = parser_context(p);
    Block *body = region->first ? region->first : region_add_block(ctx, region);
    const Op *last = body->last;
    if (last && last->kind == VECTOR_YIELD) return;
    int count = last ? last->result_count : 0;
    Value **results = NEW_ARRAY(parser_arena(p), Value *, count);
    for (int i = 0; i < count; i++) results[i] = op_result(last, i);
    block_insert(body, NULL, op_create(ctx, &(OpSpec){VECTOR_YIELD, loc, .operands = {results, count}}));
}

static void parse_mask(Parser *p) {
    Loc loc = parser_op_loc(p);
    imply_yield(p, parse_region(p, (Arguments){0}), loc);
    parse_format(p, "{attrs} : type(mask)");
    if (accept(p, "->")) set_types(p, "results", next_is(p, "(") ? parse_result_types(p) : parse_types(p));
    if (!slot_count(p, "pass_thru")) return;
    if (!slot_type(p, "results")) parse_error(p, loc, "expected a result for the pass-through value");
    set_type(p, "pass_thru", slot_type(p, "results"));
}

static void print_mask(Printer *p, const Op *op) {
    print_string(p, " { ");
    print_op_inline(p, op_body(op, 0)->first);
    print_format(p, op, " `}` {attrs} : type(mask) {-> type(results)}");
}

static bool check_masked_op(Context *ctx, const Op *op, const Op *inner) {
    if (inner->kind == UNREGISTERED_OP) return true;
    const Type *wanted = expected_mask_type(ctx, inner);
    if (!wanted)
        return op_error(ctx, op, "expects an op that can be masked, but found '%.*s'", TEXT_ARG(op_name(inner)));
    if (op_value(op, "pass_thru") && inner->kind != VECTOR_TRANSFER_READ)
        return op_error(ctx, op, "expects no pass-through value for '%.*s'", TEXT_ARG(op_name(inner)));
    return check_type(ctx, op, "the mask", op_operand(op, 0)->type, wanted);
}

int mask_dim_of_result(const Op *mask, int dim) {
    const Op *read = masked_op(mask);
    if (!read) return dim;
    const AffineMap *map = transfer_map(read);
    return dim < map->results.count ? transfer_mask_dim(map, dim) : -1;
}

// With no op inside, a pass-through value stands in for the masked-off lanes of what is yielded.
static bool check_pass_thru(Context *ctx, const Op *op, const Type *pass_thru) {
    if (op->result_count != 1)
        return op_error(ctx, op, "expects one result for the pass-through value, but found %d", op->result_count);
    return check_result(ctx, op, pass_thru) &&
           (masked_op(op) || check_type(ctx, op, "the pass-through value", pass_thru,
                                        with_element(ctx, op_operand(op, 0)->type, scalar_of(pass_thru))));
}

static bool verify_mask(Context *ctx, const Op *op) {
    const Block *body = op_body(op, 0);
    if (body->arguments.count) return op_error(ctx, op, "expects a region without arguments");
    const Op *yield = body->last;
    if (!yield || yield->kind != VECTOR_YIELD) return op_error(ctx, op, "expects its region to end in 'vector.yield'");
    const Op *inner = masked_op(op);
    if (inner && inner->next != yield) return op_error(ctx, op, "expects only one op to mask");
    if (!check_count(ctx, op, "yielded values", yield->operand_count, op->result_count)) return false;
    bool yields_inner = !inner || inner->result_count == op->result_count;
    for (int i = 0; i < op->result_count && yields_inner; i++) {
        if (!check_type(ctx, op, "a result", op_result(op, i)->type, op_operand(yield, i)->type)) return false;
        yields_inner = !inner || op_operand(yield, i) == op_result(inner, i);
    }
    if (!yields_inner) return op_error(ctx, op, "expects to yield the results of the masked op");
    const Value *pass_thru = op_value(op, "pass_thru");
    return !pass_thru || check_pass_thru(ctx, op, pass_thru->type);
}

static bool verify_mask_region(Context *ctx, const Op *op) {
    return !masked_op(op) || check_masked_op(ctx, op, masked_op(op));
}

static Fold fold_mask(Context *ctx, Op *op) {
    (void)ctx;
    if (masked_op(op) || op_value(op, "pass_thru") || op->result_count != 1) return NO_FOLD;
    return fold_to_value(op_operand(op_body(op, 0)->last, 0));
}

const OpDef vector_mask_ops[] = {
    {"vector.create_mask", VECTOR_CREATE_MASK, PURE, "%operands*: index -> %result: vector<i1>",
     "%operands {attrs} : type(result)", .verify = verify_create_mask},
    {"vector.constant_mask", VECTOR_CONSTANT_MASK, PURE, "#mask_dim_sizes: i64-array -> %result: vector<i1>",
     "#mask_dim_sizes {attrs} : type(result)", .verify = verify_constant_mask, .fold = fold_constant_mask},
    {"vector.mask", VECTOR_MASK, RECURSIVE_EFFECTS | SINGLE_BLOCK,
     "%mask: vector<... x _ x i1>, %pass_thru?, $body -> %results*", "%mask{, %pass_thru}", .verify = verify_mask,
     .verify_regions = verify_mask_region, .parse = parse_mask, .print = print_mask, .fold = fold_mask},
    {"vector.yield", VECTOR_YIELD, PURE | TERMINATOR, "%operands*", "{attrs} {%operands : type(operands)}",
     .parents = {VECTOR_MASK}},
    {0},
};
