// vector.contract to MMLA ops. Whatever its maps, shape, extensions and mask, a sum of products is first brought into
// the form of patterns/mmla.h: its loops are sorted into batch, M, N and K, and each operand is narrowed, transposed,
// masked, reshaped and padded to match. For a contraction in that form already, none of this builds anything.
#include "patterns/mmla.h"
#include "patterns/patterns.h"
#include "patterns/range.h"
#include "rewrite/build.h"
#include "text/spelling.h"

// By whether the left side is unsigned, and the right.
static const Mmla byte_instructions[2][2] = {
    {{"smmla", NEON_SMMLA, SVE_SMMLA, 8}, {"usmmla", NEON_USMMLA, SVE_USMMLA, 8, .reversed = true}},
    {{"usmmla", NEON_USMMLA, SVE_USMMLA, 8}, {"ummla", NEON_UMMLA, SVE_UMMLA, 8}},
};
static const Mmla bfmmla = {"bfmmla", NEON_BFMMLA, SVE_BFMMLA, 4};

// A factor as it was before its extension.
typedef struct {
    Value *value;
    const AffineMap *map;
    bool is_unsigned;
} Side;

typedef struct {
    int count;
    int64_t at[MAX_RANK];
} Loops;

typedef enum { BATCH, ROWS, COLUMNS, DEPTH, ROLE_COUNT } Role;

typedef struct {
    Op *op;
    Contraction nest;
    Side lhs, rhs;
    Value *mask; // NULL if there is none
    const Mmla *mmla;
    Loops loops[ROLE_COUNT];
    int64_t sizes[ROLE_COUNT];
    int64_t padded[ROLE_COUNT]; // the sizes of one product of the batch
} Match;

static int family_of(const Match *match) {
    int elements = scalar_of(op_result(match->op, 0)->type)->kind == TYPE_FLOAT ? MMLA_BF16 : MMLA_BYTES;
    return elements & (match->nest.scalable ? MMLA_SVE_BYTES | MMLA_SVE_BF16 : MMLA_NEON_BYTES | MMLA_NEON_BF16);
}

// Looking through extensions

// A contraction extends with the sign. After a zero extension further ones add zeros, but not before it.
static bool find_extended_bytes(Side *side) {
    while (side->value->type->element->width > 8) {
        if (defined_by(side->value, ARITH_EXTUI))
            side->is_unsigned = true;
        else if (side->is_unsigned || !defined_by(side->value, ARITH_EXTSI))
            return false;
        side->value = op_operand(side->value->op, 0);
    }
    return has_bits(side->value->type->element);
}

// Failing that, the side may be known to be small, as a constant is, or four bits less their zero point.
static bool find_bytes(Side *side) {
    Side wide = *side;
    const Type *element = side->value->type->element;
    if (element->kind != TYPE_INTEGER || element->signedness != SIGNLESS) return false;
    if (!has_bits(element) || element->width > 32) return false;
    if (find_extended_bytes(side)) return true;
    IntFacts facts = facts_of_value(wide.value);
    *side = (Side){wide.value, wide.map, !facts_fit(facts, 8, true)};
    return facts_fit(facts, 8, !side->is_unsigned);
}

static bool is_constant_bf16(const Value *value) {
    const Attr *constant = value_constant(value);
    if (!constant || constant->kind != ATTR_DENSE || !is_float(value->type->element, FLOAT_F32)) return false;
    for (int64_t i = 0; i < (constant->splat ? 1 : value->type->lanes); i++)
        if (zero_extend(attr_lane(constant, i), 16)) return false;
    return true;
}

// Whether the value is bf16, or was extended from it and has at most been moved a few times since.
static bool was_bf16(const Value *value) {
    enum { MAX_MOVES = 6 };
    for (int i = 0; i < MAX_MOVES && value->op && only_picks_lanes(value->op) && value->op->result_count == 1; i++)
        value = op_operand(value->op, 0);
    if (is_float(scalar_of(value->type), FLOAT_F32) && defined_by(value, ARITH_EXTF)) value = op_operand(value->op, 0);
    return is_float(scalar_of(value->type), FLOAT_BF16);
}

static bool match_elements(Rewriter *rw, Match *match) {
    const Op *op = match->op;
    const Type *sum = scalar_of(op_result(op, 0)->type);
    if (is_float(sum, FLOAT_F32)) {
        const Value *lhs = match->lhs.value, *rhs = match->rhs.value;
        if (was_bf16(lhs) ? !was_bf16(rhs) && !is_constant_bf16(rhs) : !is_constant_bf16(lhs) || !was_bf16(rhs))
            return decline(rw, op, "both sides must be bf16, or come from it through arith.extf");
        return rw->option & MMLA_BF16 || decline(rw, op, "a sum of bf16 products is for --enable-arm-bf16");
    }
    if (!is_integer(sum, 32) || sum->signedness != SIGNLESS)
        return decline(rw, op, "it sums into %s, and MMLA sums into i32 or f32", type_text(rw->ctx, sum));
    bool left_fits = find_bytes(&match->lhs);
    if (!left_fits || !find_bytes(&match->rhs))
        return decline(rw, op,
                       "its %s side must have 8 bits or fewer, or be such a value after arith.extsi or arith.extui",
                       left_fits ? "right" : "left");
    return rw->option & MMLA_BYTES || decline(rw, op, "a sum of byte products is for --enable-arm-i8mm");
}

// Sorting the loops

static bool runs_along(const AffineMap *map, int loop) { return affine_find_dim(map, loop) >= 0; }

static Loops loops_of(const AffineMap *map) {
    Loops loops = {map->results.count};
    for (int i = 0; i < loops.count; i++) loops.at[i] = affine_result_dim(map, i);
    return loops;
}

static void add_loop(Match *match, Role role, int loop) {
    Loops *loops = &match->loops[role];
    loops->at[loops->count++] = loop;
    // Past the limit the size no longer matters, and must not overflow.
    match->sizes[role] = min64(match->sizes[role] * min64(match->nest.sizes[loop], INT32_MAX), INT32_MAX);
}

// Beside a scalable N, the right side's other free loops count as batches.
static void sort_loops(Match *match) {
    const Contraction *nest = &match->nest;
    for (Role role = 0; role < ROLE_COUNT; role++) match->loops[role].count = 0, match->sizes[role] = 1;
    Loops free_loops = loops_of(nest->maps[CONTRACT_ACC]);
    for (int i = 0; i < free_loops.count; i++) {
        int loop = (int)free_loops.at[i];
        bool in_lhs = runs_along(match->lhs.map, loop), in_rhs = runs_along(match->rhs.map, loop);
        bool is_column = !in_lhs && (!nest->scalable || nest->scalable >> loop & 1);
        add_loop(match, !in_rhs ? ROWS : is_column ? COLUMNS : BATCH, loop);
    }
    for (int loop = 0; loop < nest->loop_count; loop++)
        if (nest->reductions >> loop & 1) add_loop(match, DEPTH, loop);
}

static bool has_scalable(const Match *match, Role role) {
    for (int i = 0; i < match->loops[role].count; i++)
        if (match->nest.scalable >> match->loops[role].at[i] & 1) return true;
    return false;
}

static bool match_loops(Rewriter *rw, Match *match) {
    const Contraction *nest = &match->nest;
    for (int loop = 0; loop < nest->loop_count; loop++)
        if (runs_along(nest->maps[CONTRACT_ACC], loop) == (nest->reductions >> loop & 1))
            return decline(rw, match->op, "its result must have the parallel loops, and no others");

    // The instructions want a scalable side on the right, and a lone vector on the left.
    sort_loops(match);
    if (nest->scalable ? has_scalable(match, ROWS) : match->sizes[COLUMNS] == 1 && match->sizes[ROWS] > 1) {
        Side lhs = match->lhs;
        match->lhs = match->rhs;
        match->rhs = lhs;
        sort_loops(match);
    }
    if (nest->scalable && !(is_power_of_two(nest->scalable) && has_scalable(match, COLUMNS)))
        return decline(rw, match->op, "only one loop may be scalable, a parallel one that just one side runs along");
    if (!(rw->option & family_of(match)))
        return decline(rw, match->op, "its vectors are for the %s patterns", nest->scalable ? "arm_sve" : "arm_neon");
    return true;
}

static int64_t instruction_count(const Match *match) {
    const int64_t per_tile[] = {[BATCH] = 1, [ROWS] = 2, [COLUMNS] = 2, [DEPTH] = match->mmla->depth};
    int64_t count = 1;
    for (Role role = 0; role < ROLE_COUNT; role++)
        count = min64(count * divide_up(match->sizes[role], per_tile[role]), INT32_MAX);
    return count;
}

// A box is the same as a mask on each operand. Any other mask would need each product on its own.
static bool is_box(const Value *mask) {
    return defined_by(mask, VECTOR_CREATE_MASK) || defined_by(mask, VECTOR_CONSTANT_MASK) || mask_is_full(mask) ||
           mask_is_empty(mask);
}

static bool match_contraction(Rewriter *rw, Match *match) {
    Op *op = match->op;
    match->nest = contraction_of(op);
    match->lhs = (Side){op_operand(op, CONTRACT_LHS), match->nest.maps[CONTRACT_LHS]};
    match->rhs = (Side){op_operand(op, CONTRACT_RHS), match->nest.maps[CONTRACT_RHS]};
    if (rw->option & MMLA_SHARES_WORK && !(rw->option & family_of(match))) return false;
    if (match->nest.kind != COMBINE_ADD) return decline(rw, op, "MMLA adds its products, so the kind must be add");
    if (!match_elements(rw, match) || !match_loops(rw, match)) return false;
    if (match->mask && !is_box(match->mask))
        return decline(rw, op, "its mask must come from vector.create_mask or vector.constant_mask");

    bool is_bytes = family_of(match) & MMLA_BYTES;
    match->mmla = is_bytes ? &byte_instructions[match->lhs.is_unsigned][match->rhs.is_unsigned] : &bfmmla;
    if (instruction_count(match) > MAX_UNROLL)
        return decline(rw, op, "it would take more than %d instructions; tile it with a loop", MAX_UNROLL);

    const int64_t *sizes = match->sizes;
    if (!is_bytes && sizes[DEPTH] == 1)
        return decline(rw, op, "its K is 1, so plain multiply-adds are quicker, and round better");
    if (!is_bytes && sizes[ROWS] == 1 && rw->option & MMLA_LEAVES_BF16_VECTORS) return false;
    bool scalable = match->nest.scalable != 0;
    match->padded[ROWS] = sizes[ROWS] == 1 && !scalable ? 1 : round_up(sizes[ROWS], 2);
    match->padded[COLUMNS] = scalable ? sizes[COLUMNS] : round_up(sizes[COLUMNS], 2);
    match->padded[DEPTH] = round_up(sizes[DEPTH], match->mmla->depth);
    return true;
}

// Bringing an operand into the form

// The roles of a matrix's two dimensions. The batch comes before them.
typedef struct {
    Role outer, inner;
} OperandLayout;

static Loops loops_in(const Match *match, OperandLayout layout) {
    const Role roles[] = {BATCH, layout.outer, layout.inner};
    Loops all = {0};
    for (int i = 0; i < COUNT_OF(roles); i++)
        for (int j = 0; j < match->loops[roles[i]].count; j++) all.at[all.count++] = match->loops[roles[i]].at[j];
    return all;
}

static int find_loop(const Loops *loops, int64_t loop) {
    int index = 0;
    while (index < loops->count && loops->at[index] != loop) index++;
    return index;
}

// A vector with a dimension for each loop.
static const Type *type_along(Context *ctx, const Match *match, const Loops *loops, const Type *element) {
    int64_t shape[MAX_RANK];
    uint64_t scalable = 0;
    for (int i = 0; i < loops->count; i++) {
        shape[i] = match->nest.sizes[loops->at[i]];
        scalable |= (match->nest.scalable >> loops->at[i] & 1) << i;
    }
    return vector_type(ctx, (Ints){shape, loops->count}, scalable, element);
}

// A matrix of these sizes, or a batch of them. Neon's vector times matrix has no dimension for M.
static const Type *type_in(Context *ctx, const Match *match, OperandLayout layout, const int64_t *sizes,
                           const Type *element) {
    bool scalable = match->nest.scalable != 0;
    int64_t shape[3];
    int rank = 0;
    if (sizes[BATCH] > 1) shape[rank++] = sizes[BATCH];
    if (layout.outer != ROWS || match->loops[ROWS].count || scalable) shape[rank++] = sizes[layout.outer];
    shape[rank++] = sizes[layout.inner];
    uint64_t columns = layout.inner == COLUMNS ? 1U << (rank - 1) : layout.outer == COLUMNS ? 1U << (rank - 2) : 0;
    return vector_type(ctx, (Ints){shape, rank}, scalable ? columns : 0, element);
}

// From a vector along the loops `from` to one along `to`. It is repeated along those that it lacks.
static Value *reorder(Rewriter *rw, const Match *match, Value *value, Loops from, const Loops *to) {
    Loops all = {0};
    for (int i = 0; i < to->count; i++)
        if (find_loop(&from, to->at[i]) == from.count) all.at[all.count++] = to->at[i];
    for (int i = 0; i < from.count; i++) all.at[all.count++] = from.at[i];
    const Type *type = type_along(rw->ctx, match, &all, scalar_of(value->type));
    if (type != value->type) value = build(rw, VECTOR_BROADCAST, type, VALUES(value));

    int64_t order[MAX_RANK];
    for (int i = 0; i < to->count; i++) order[i] = find_loop(&all, to->at[i]);
    if (transpose_moves_lanes(type, (Ints){order, to->count}))
        return build_transpose(rw, value, (Ints){order, to->count});
    return build_shape_cast(rw, value, type_along(rw->ctx, match, to, type->element));
}

// The shadow of the mask's box on some of its loops.
static Value *mask_along(Rewriter *rw, const Match *match, const Loops *loops) {
    Context *ctx = rw->ctx;
    const Type *type = type_along(ctx, match, loops, match->mask->type->element);
    const Op *box = match->mask->op;
    if (box->kind == VECTOR_CREATE_MASK) {
        Value *bounds[MAX_RANK];
        for (int i = 0; i < loops->count; i++) bounds[i] = op_operand(box, (int)loops->at[i]);
        return build(rw, VECTOR_CREATE_MASK, type, (Values){bounds, loops->count});
    }
    if (box->kind != VECTOR_CONSTANT_MASK) return build_constant(rw, type, mask_is_full(match->mask));
    int64_t bounds[MAX_RANK];
    for (int i = 0; i < loops->count; i++) bounds[i] = op_ints(box, "mask_dim_sizes").at[loops->at[i]];
    return build_constant_mask(rw, type, bounds);
}

static bool mask_cuts(Rewriter *rw, const Match *match, const Loops *loops) {
    return match->mask && loops->count && !mask_is_full(mask_along(rw, match, loops));
}

static Value *keep_masked(Rewriter *rw, const Match *match, const Loops *loops, Value *inside, Value *outside) {
    return build(rw, ARITH_SELECT, inside->type, VALUES(mask_along(rw, match, loops), inside, outside));
}

// The moves since the extension are made again, on the narrow lanes.
static Value *as_bf16(Rewriter *rw, Value *wide) {
    const Type *bf16 = float_type(rw->ctx, FLOAT_BF16);
    if (defined_by(wide, ARITH_EXTF)) return op_operand(wide->op, 0);
    if (!only_picks_lanes(wide->op)) return build_cast(rw, ARITH_TRUNCF, wide, bf16);
    Value *source = as_bf16(rw, op_operand(wide->op, 0));
    Op *move = build_copy(rw, wide->op, with_element(rw->ctx, wide->type, bf16));
    use_set(&move->operands[0], source);
    return op_result(move, 0);
}

// To i8 or bf16. What is wider is known to fit.
static Value *narrowed(Rewriter *rw, const Side *side) {
    const Type *element = side->value->type->element;
    if (is_float(element, FLOAT_F32)) return as_bf16(rw, side->value);
    if (element->kind == TYPE_FLOAT || element->width == 8) return side->value;
    int kind = element->width > 8 ? ARITH_TRUNCI : side->is_unsigned ? ARITH_EXTUI : ARITH_EXTSI;
    return build_cast(rw, kind, side->value, integer_type(rw->ctx, 8));
}

// A batch of matrices, not yet padded. `zero` stands in for the terms that the mask takes out of a sum.
static Value *arrange(Rewriter *rw, const Match *match, Value *value, const AffineMap *map, OperandLayout layout,
                      uint64_t zero) {
    Loops loops = loops_in(match, layout);
    value = reorder(rw, match, value, loops_of(map), &loops);
    if ((layout.outer == DEPTH || layout.inner == DEPTH) && mask_cuts(rw, match, &match->loops[DEPTH]))
        value = keep_masked(rw, match, &loops, value, build_constant(rw, value->type, zero));
    return build_shape_cast(rw, value, type_in(rw->ctx, match, layout, match->sizes, value->type->element));
}

static Value *padded_matrix(Rewriter *rw, const Match *match, Value *batches, int64_t batch, OperandLayout layout,
                            uint64_t zero) {
    Value *matrix = match->sizes[BATCH] > 1 ? build_extract(rw, batches, INTS(batch)) : batches;
    const Type *type = type_in(rw->ctx, match, layout, match->padded, matrix->type->element);
    if (type == matrix->type) return matrix;
    return build_insert_slice(rw, matrix, build_constant(rw, type, zero), (Ints){INTS(0, 0).at, type->rank});
}

// The inverse of arrange, for the result.
static Value *restore(Rewriter *rw, const Match *match, Value *sums, OperandLayout layout) {
    Loops loops = loops_in(match, layout), own = loops_of(match->nest.maps[CONTRACT_ACC]);
    Value *acc = op_operand(match->op, CONTRACT_ACC);
    sums = build_shape_cast(rw, sums, type_along(rw->ctx, match, &loops, sums->type->element));
    if (!is_vector(acc->type)) return build_extract(rw, sums, (Ints){0});
    sums = reorder(rw, match, sums, loops, &own);
    return mask_cuts(rw, match, &own) ? keep_masked(rw, match, &own, sums, acc) : sums;
}

static Value *multiply(Rewriter *rw, const Match *match) {
    // A scalable dimension is dear to move, and SVE's tiles can be made from a KxN side as well.
    const AffineMap *rhs_map = match->rhs.map;
    bool depth_first = match->nest.scalable >> affine_result_dim(rhs_map, rhs_map->results.count - 1) & 1;
    OperandLayout left = {ROWS, DEPTH}, right = {COLUMNS, DEPTH}, total = {ROWS, COLUMNS};
    if (depth_first) right = (OperandLayout){DEPTH, COLUMNS};

    // -0.0 times +0.0 is the one float product that changes no sum.
    uint64_t left_zero = match->mmla == &bfmmla ? 0x8000 : 0;
    Value *lhs = arrange(rw, match, narrowed(rw, &match->lhs), match->lhs.map, left, left_zero);
    Value *rhs = arrange(rw, match, narrowed(rw, &match->rhs), rhs_map, right, 0);
    Value *acc = arrange(rw, match, op_operand(match->op, CONTRACT_ACC), match->nest.maps[CONTRACT_ACC], total, 0);

    bool is_batch = match->sizes[BATCH] > 1;
    Value *sums = is_batch ? build_poison(rw, acc->type) : NULL;
    Ints shape = {acc->type->shape + is_batch, acc->type->rank - is_batch};
    for (int64_t batch = 0; batch < match->sizes[BATCH]; batch++) {
        Product product = {match->mmla};
        product.lhs = padded_matrix(rw, match, lhs, batch, left, left_zero);
        product.rhs = padded_matrix(rw, match, rhs, batch, right, 0);
        product.acc = padded_matrix(rw, match, acc, batch, total, 0);
        Value *sum = match->nest.scalable ? multiply_on_sve(rw, product) : multiply_on_neon(rw, product);
        sum = build_extract_slice(rw, sum, (Ints){INTS(0, 0).at, shape.count}, shape);
        sums = is_batch ? build_insert(rw, sum, sums, INTS(batch)) : sum;
    }
    return restore(rw, match, sums, total);
}

// `op` is the contraction, or the vector.mask around it.
static bool contract_to_mmla(Rewriter *rw, Op *op) {
    Match match = {op};
    if (op->kind == VECTOR_MASK) {
        match = (Match){masked_op(op), .mask = op_operand(op, 0)};
        if (!match.op || match.op->kind != VECTOR_CONTRACT) return false;
    }
    if (!match_contraction(rw, &match)) return false;

    const int64_t *sizes = match.sizes;
    remark(rw, match.op, "becomes %lld %s on %s, with batch %lld, M %lld, N %lld and K %lld",
           (long long)instruction_count(&match), match.mmla->name, match.nest.scalable ? "SVE" : "Neon",
           (long long)sizes[BATCH], (long long)sizes[ROWS], (long long)sizes[COLUMNS], (long long)sizes[DEPTH]);
    return replace_op(rw, op, multiply(rw, &match));
}

const Pattern contract_patterns[] = {
    {"contract-to-mmla", VECTOR_CONTRACT, contract_to_mmla},
    {"contract-to-mmla", VECTOR_MASK, contract_to_mmla},
    {0},
};
