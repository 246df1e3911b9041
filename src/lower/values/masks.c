#include "lower/values/masks.h"

#include "lir/analysis/sums.h"
#include "lower/values/compute.h"
#include "lower/values/move.h"

// How many ops a mask is followed back through. That only bounds the time.
enum { MAX_DEPTH = 6 };

// From bounds to lanes

static Val scalable_line_below(Lowering *l, const Type *type, LirValue bound) {
    Layout layout = condition_layout(tightest_layout(l, type));
    LirValue *predicates = NEW_ARRAY(l->arena, LirValue, register_count(type, layout));
    for (int i = 0; i < register_count(type, layout); i++) {
        LirValue first = scaled(l, (int64_t)i * layout.per_register, true);
        predicates[i] = spaced_out(l, layout, emit_binary(l, LIR_WHILE, layout.type, first, bound));
    }
    return val_of_scalable(l, type, layout, predicates);
}

// The lanes' numbers are as wide as one register allows, since wide lanes are what a mask mostly selects.
static int counting_width(const Lowering *l, int lanes) {
    if (lanes <= 4 || lanes > INT16_MAX || !l->target->has_integer_vectors) return 32;
    return lanes <= 8 || lanes > INT8_MAX ? 16 : 8;
}

static Val fixed_line_below(Lowering *l, const Type *type, LirValue bound) {
    int lanes = lane_count(type);
    const Type *numbers = with_ints(l, type, counting_width(l, lanes));
    bound = word_clamp(l, bound, word(l, lanes));
    int64_t known;
    if (is_known(l, bound, &known)) {
        Val off = constant_val(l, type, 0);
        return known ? overwritten(l, off, constant_val(l, with_dim_size(l->ctx, type, 0, known), 1), NULL, true) : off;
    }
    Val limit = resized(l, val_of_index(l, bound), numbers->element, EXTEND_NONE);
    return compared(l, LIR_SLT, iota(l, numbers), broadcast_val(l, limit, numbers));
}

static Val fixed_dim_below(Lowering *l, const Type *type, int dim, LirValue bound) {
    int along[MAX_RANK];
    for (int d = 0; d < type->rank; d++) along[d] = d == dim ? 0 : REPEATED;
    return rearranged(l, fixed_line_below(l, flat_type(l, type->shape[dim], false, type), bound), type, along, NULL);
}

// The dimensions after the scalable one lie with it in one line.
static Val scalable_dim_below(Lowering *l, const Type *type, int dim, LirValue bound) {
    int64_t inner = row_lanes(type) / type->shape[dim];
    if (inner > 1) bound = word_times(l, word_clamp(l, bound, dim_size(l, type, dim)), inner);
    Val line = scalable_line_below(l, flat_type(l, row_lanes(type), true, type), bound);
    return broadcast_val(l, retyped(l, line, vector_drop_front(l->ctx, type, dim)), type);
}

bool reaches_end(Lowering *l, const Type *type, int dim, LirValue bound) {
    LirValue size = dim_size(l, type, dim);
    return bound == size || word_compare(l, LIR_SGE, bound, size) == truth(l, true);
}

Val mask_below_along(Lowering *l, const Type *type, const LirValue *bounds, uint64_t dims) {
    Val mask = NO_VAL;
    for (int d = 0; d < type->rank; d++) {
        if (!(dims >> d & 1) || reaches_end(l, type, d, bounds[d])) continue;
        Val spanning = (is_scalable_dim(type, d) ? scalable_dim_below : fixed_dim_below)(l, type, d, bounds[d]);
        mask = mask.type ? APPLY(l, LIR_AND, mask, spanning) : spanning;
    }
    return mask.type ? mask : constant_val(l, type, 1);
}

// From ops to bounds

static bool find_bounds(Lowering *l, const Value *mask, LirValue *bounds, int depth);

static void set_to_sizes(Lowering *l, const Type *type, LirValue *bounds) {
    for (int d = 0; d < type->rank; d++) bounds[d] = dim_size(l, type, d);
}

// Empties the box unless the condition holds.
static void require(Lowering *l, LirValue condition, LirValue *bounds) {
    bounds[0] = word_select(l, condition, bounds[0], word(l, 0));
}

static LirValue is_above(Lowering *l, LirValue bound, LirValue index) { return word_compare(l, LIR_SGT, bound, index); }

// A transpose, a broadcast, or a shape_cast that adds and drops dimensions of size 1.
static bool find_moved_bounds(Lowering *l, const Op *op, LirValue *bounds, int depth) {
    const Value *source = op_operand(op, 0);
    const Type *type = op->results[0].type;
    int along[MAX_RANK];
    LirValue before[MAX_RANK];
    if (!find_moved_dims(op, along)) return false;
    if (is_vector(source->type) && !find_bounds(l, source, before, depth + 1)) return false;

    set_to_sizes(l, type, bounds);
    uint64_t kept = 0;
    for (int d = 0; d < type->rank; d++) {
        if (along[d] == REPEATED) continue;
        bounds[d] = before[along[d]];
        kept |= 1ULL << along[d];
    }
    if (!is_vector(source->type)) require(l, condition_of(l, val_of(l, source)), bounds);
    for (int d = 0; d < rank_of(source->type); d++)
        if (!(kept >> d & 1)) require(l, is_above(l, before[d], word(l, 0)), bounds);
    return true;
}

static bool find_extracted_bounds(Lowering *l, const Op *op, LirValue *bounds, int depth) {
    LirValue before[MAX_RANK];
    Ints position = op_ints(op, "static_position");
    if (op->operand_count > 1 || !find_bounds(l, op_operand(op, 0), before, depth + 1)) return false;
    memcpy(bounds, before + position.count, (size_t)op->results[0].type->rank * sizeof *bounds);
    for (int d = 0; d < position.count; d++) require(l, is_above(l, before[d], word(l, position.at[d])), bounds);
    return true;
}

static bool find_common_bounds(Lowering *l, const Op *op, LirValue *bounds, int depth) {
    LirValue other[MAX_RANK];
    if (!find_bounds(l, op_operand(op, 0), bounds, depth + 1) || !find_bounds(l, op_operand(op, 1), other, depth + 1))
        return false;
    for (int d = 0; d < op->results[0].type->rank; d++) bounds[d] = word_op(l, LIR_SMIN, bounds[d], other[d]);
    return true;
}

// The word that a vector of indices repeats, or 0.
static LirValue repeated_index(Lowering *l, const Value *vector) {
    uint64_t bits;
    if (value_is_splat(vector, &bits)) return word(l, (int64_t)bits);
    const Op *broadcast = defined_by(vector, VECTOR_BROADCAST);
    return broadcast && !is_vector(op_operand(broadcast, 0)->type) ? index_of(l, op_operand(broadcast, 0)) : 0;
}

// n, if a vector of indices is n, n + 1, n + 2 ...; else 0.
static LirValue first_of_steps(Lowering *l, const Value *vector) {
    if (defined_by(vector, VECTOR_STEP)) return word(l, 0);
    const Op *sum = defined_by(vector, ARITH_ADDI);
    for (int side = 0; sum && side < 2; side++)
        if (defined_by(op_operand(sum, side), VECTOR_STEP)) return repeated_index(l, op_operand(sum, 1 - side));
    return 0;
}

// first + step < limit, where neither is negative and the sum cannot wrap.
static bool find_compared_bound(Lowering *l, const Op *op, LirValue *bound) {
    const Type *type = op_operand(op, 0)->type;
    int64_t predicate = op_int(op, "predicate");
    if (type->rank != 1 || type->element->kind != TYPE_INDEX || (predicate != CMPI_SLT && predicate != CMPI_ULT))
        return false;
    LirValue first = first_of_steps(l, op_operand(op, 0));
    LirValue limit = first ? repeated_index(l, op_operand(op, 1)) : 0;
    if (!limit) return false;
    IntFacts start = lir_facts_here(&l->builder, first);
    int64_t last_lane = lir_facts_here(&l->builder, dim_size(l, type, 0)).high - 1;
    if (start.low < 0 || start.high > INT64_MAX - last_lane) return false;

    bool may_be_negative = lir_facts_here(&l->builder, limit).low < 0;
    if (may_be_negative && predicate == CMPI_ULT) return false;
    *bound = word_sub(l, word_op(l, LIR_SMAX, limit, word(l, 0)), first);
    return true;
}

static bool find_bounds(Lowering *l, const Value *mask, LirValue *bounds, int depth) {
    const Op *op = mask->op;
    if (!op || depth == MAX_DEPTH || (depth && !mask->type->rank)) return false;
    if (op->kind == VECTOR_CREATE_MASK || op->kind == VECTOR_CONSTANT_MASK) {
        for (int d = 0; d < max64(mask->type->rank, 1); d++)
            bounds[d] = op->kind == VECTOR_CREATE_MASK
                            ? index_of(l, op_operand(op, d))
                            : scaled(l, op_ints(op, "mask_dim_sizes").at[d], is_scalable_dim(mask->type, d));
        return true;
    }
    if (!mask->type->rank) return false;
    switch (op->kind) {
    case VECTOR_BROADCAST:
    case VECTOR_SHAPE_CAST:
    case VECTOR_TRANSPOSE: return find_moved_bounds(l, op, bounds, depth);
    case VECTOR_EXTRACT: return find_extracted_bounds(l, op, bounds, depth);
    case ARITH_ANDI: return find_common_bounds(l, op, bounds, depth);
    case ARITH_CMPI: return find_compared_bound(l, op, bounds);
    default: set_to_sizes(l, mask->type, bounds); return mask_is_full(mask);
    }
}

bool find_mask_bounds(Lowering *l, const Value *mask, LirValue *bounds) { return find_bounds(l, mask, bounds, 0); }

const Value *outer_mask(const Lowering *l) {
    const Op *around = enclosing_mask(l->op);
    return around && !mask_is_full(op_operand(around, 0)) ? op_operand(around, 0) : NULL;
}
