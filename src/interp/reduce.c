// Ops that combine lanes: contractions, outer products, reductions and scans.
// All but the scan are one loop nest, which takes a term or a product at each point and combines it into the result.
#include <math.h>

#include "dialect/vector.h"
#include "interp/scalar.h"
#include "interp/window.h"

typedef struct {
    OpKind on_integers, on_floats;
} Combining;

static const Combining combinings[] = {
    [COMBINE_ADD] = {ARITH_ADDI, ARITH_ADDF},
    [COMBINE_MUL] = {ARITH_MULI, ARITH_MULF},
    [COMBINE_MINUI] = {ARITH_MINUI},
    [COMBINE_MINSI] = {ARITH_MINSI},
    [COMBINE_MAXUI] = {ARITH_MAXUI},
    [COMBINE_MAXSI] = {ARITH_MAXSI},
    [COMBINE_AND] = {ARITH_ANDI},
    [COMBINE_OR] = {ARITH_ORI},
    [COMBINE_XOR] = {ARITH_XORI},
    [COMBINE_MINNUMF] = {.on_floats = ARITH_MINNUMF},
    [COMBINE_MAXNUMF] = {.on_floats = ARITH_MAXNUMF},
    [COMBINE_MINIMUMF] = {.on_floats = ARITH_MINIMUMF},
    [COMBINE_MAXIMUMF] = {.on_floats = ARITH_MAXIMUMF},
};

Calculation combiner(Machine *m, CombiningKind kind, const Type *type) {
    OpKind op = type->kind == TYPE_FLOAT ? combinings[kind].on_floats : combinings[kind].on_integers;
    return plain_calculation(m, op, type, type);
}

static uint64_t neutral(CombiningKind kind, const Type *type) {
    if (type->kind == TYPE_FLOAT && kind <= COMBINE_MUL) return float_from_int(type->format, kind == COMBINE_MUL);
    switch (kind) {
    case COMBINE_MINNUMF: return float_neutral(type->format, true, true);
    case COMBINE_MAXNUMF: return float_neutral(type->format, false, true);
    case COMBINE_MINIMUMF: return float_neutral(type->format, true, false);
    case COMBINE_MAXIMUMF: return float_neutral(type->format, false, false);
    case COMBINE_MUL: return 1;
    case COMBINE_AND:
    case COMBINE_MINUI: return low_mask(type->width);
    case COMBINE_MINSI: return low_mask(type->width - 1);
    case COMBINE_MAXSI: return 1ULL << (type->width - 1);
    default: return 0;
    }
}

// The windows have a stride for each loop. `rhs` is absent unless the terms are products; `mask` may be too.
typedef struct {
    Shape loops;
    Window lhs, rhs, result, mask;
    CombiningKind kind;
    bool in_any_order;
} Nest;

typedef struct {
    const Nest *nest;
    const Type *type;
    bool tracks_order; // which only the check of rewrites needs
    bool ends_in_integer_dot;
    Calculation multiply, combine, fuse;
} Stepper;

// Whether a float step could have come out otherwise in another order, or unfused. A sum of zeros takes its sign from
// where it starts.
static bool depends_on_order(const Stepper *s, LaneValue before, LaneValue lhs, LaneValue rhs, LaneValue after) {
    FloatFormat format = s->type->format;
    double total = float_to_double(format, before.bits), next = float_to_double(format, after.bits);
    double a = float_to_double(format, lhs.bits), b = s->nest->rhs.first ? float_to_double(format, rhs.bits) : 1;
    double term = a * b;
    if (isfinite(a) && isfinite(b) && fma(a, b, -float_to_double(format, float_from_double(format, term))) != 0)
        return true;
    if (s->nest->kind == COMBINE_MUL) return isfinite(total) && isfinite(term) && fma(total, term, -next) != 0;
    return s->nest->kind == COMBINE_ADD && (!is_exact_sum(total, term, next) || (next == 0 && signbit(next)));
}

static LaneValue step(Stepper *s, LaneValue total, LaneValue lhs, LaneValue rhs) {
    const Nest *nest = s->nest;
    bool is_float = s->type->kind == TYPE_FLOAT;
    LaneValue next;
    if (!nest->rhs.first)
        next = calculate(&s->combine, total, lhs);
    else if (is_float && nest->kind == COMBINE_ADD)
        calculate_lanes(&s->fuse, 1, (const LaneValue *[]){&lhs, &rhs, &total}, &next);
    else
        next = calculate(&s->combine, total, calculate(&s->multiply, lhs, rhs));
    if (is_float && s->tracks_order && depends_on_order(s, total, lhs, rhs, next)) next.doubts |= LOOSE;
    return next;
}

// The lanes at one point of a nest.
typedef struct {
    const LaneValue *lhs, *rhs, *mask;
    LaneValue *result;
} Point;

static void advance(Point *point, const Nest *nest, int loop) {
    point->lhs += nest->lhs.strides[loop];
    point->rhs += nest->rhs.strides[loop];
    point->mask += nest->mask.strides[loop];
    point->result += nest->result.strides[loop];
}

// What `step` would do in the last loop for an unmasked sum of integer products, where kernels spend their time.
static void sum_integer_products(const Stepper *s, int loop, const Point *at) {
    const Nest *nest = s->nest;
    LaneValue sum = {0};
    for (int64_t i = 0, count = nest->loops.sizes[loop]; i < count; i++) {
        const LaneValue *a = &at->lhs[i * nest->lhs.strides[loop]], *b = &at->rhs[i * nest->rhs.strides[loop]];
        sum = (LaneValue){sum.bits + a->bits * b->bits, sum.doubts | a->doubts | b->doubts};
    }
    *at->result =
        (LaneValue){zero_extend(at->result->bits + sum.bits, s->type->width), at->result->doubts | sum.doubts};
}

static void run_loop(Stepper *s, int loop, const Point *start) {
    const Nest *nest = s->nest;
    Point at = *start;
    for (int64_t left = nest->loops.sizes[loop];; advance(&at, nest, loop)) {
        if (loop + 2 == nest->loops.rank && s->ends_in_integer_dot) {
            sum_integer_products(s, loop + 1, &at);
        } else if (loop + 1 < nest->loops.rank) {
            run_loop(s, loop + 1, &at);
        } else {
            if (at.mask->bits) *at.result = step(s, *at.result, *at.lhs, *at.rhs);
            add_doubts(at.result, at.mask->doubts);
        }
        if (!--left) return;
    }
}

static Window mask_around(Machine *m, const Op *op) {
    return enclosing_mask(op) ? window_of(m, op_operand(enclosing_mask(op), 0)) : (Window){0};
}

static void swap(int64_t *numbers, int i, int j) {
    int64_t first = numbers[i];
    numbers[i] = numbers[j];
    numbers[j] = first;
}

// Integers may be summed in any order. False if no loop is a reduction.
static bool move_reduction_last(Nest *nest) {
    int last = nest->loops.rank - 1, loop = last;
    while (loop >= 0 && nest->result.strides[loop]) loop--;
    if (loop < 0) return false;
    int64_t *lists[] = {nest->loops.sizes, nest->lhs.strides, nest->rhs.strides, nest->result.strides};
    for (int i = 0; i < COUNT_OF(lists); i++) swap(lists[i], loop, last);
    return true;
}

// The result already holds the accumulator.
static void run_nest(Machine *m, const Op *op, Nest *nest) {
    const Type *type = scalar_of(result_type(op));
    if (!nest->loops.rank) nest->loops = (Shape){1, {1}};
    double points = 1;
    for (int loop = 0; loop < nest->loops.rank; loop++) points *= (double)nest->loops.sizes[loop];
    spend(m, (int64_t)fmin(points / 8, 0x1p40));

    bool sums_integers = nest->kind == COMBINE_ADD && type->kind != TYPE_FLOAT && !nest->mask.first;
    Stepper stepper = {
        nest,
        type,
        .tracks_order = nest->in_any_order && !m->out,
        .ends_in_integer_dot = sums_integers && nest->rhs.first && move_reduction_last(nest),
        .multiply = combiner(m, COMBINE_MUL, type),
        .combine = combiner(m, nest->kind, type),
        .fuse = plain_calculation(m, MATH_FMA, type, type),
    };
    run_loop(&stepper, 0,
             &(Point){nest->lhs.first, nest->rhs.first ? nest->rhs.first : &(LaneValue){0},
                      nest->mask.first ? nest->mask.first : &(LaneValue){1}, nest->result.first});
}

// Sets the strides of a window that starts as zeros, for a value that is indexed by a map of the loops.
static void index_by_map(Machine *m, Window *window, const Type *type, const AffineMap *map) {
    int64_t stride = 1;
    for (int d = map->results.count; d--;) {
        window->strides[affine_result_dim(map, d)] = stride;
        stride *= dim_size(m, type, d);
    }
}

// An operand of a contraction in the accumulator's element type, for which it may use `room`.
static LaneValue *promoted(Machine *m, const Value *operand, const Type *to, LaneValue *room) {
    LaneValue *lanes = lanes_of(m, operand);
    const Type *from = operand->type->element;
    if (from == to) return lanes;
    OpKind conversion = to->kind == TYPE_FLOAT ? ARITH_SITOFP : ARITH_EXTSI;
    if (from->kind == TYPE_FLOAT) conversion = to->kind == TYPE_FLOAT ? ARITH_EXTF : ARITH_FPTOSI;
    Calculation convert = plain_calculation(m, conversion, from, to);
    calculate_lanes(&convert, lane_count(m, operand->type), (const LaneValue *[3]){lanes}, room);
    return room;
}

static void run_contract(Machine *m, const Op *op) {
    Contraction contraction = contraction_of(op);
    const Type *element = scalar_of(result_type(op));
    int64_t lhs_count = lane_count(m, operand_type(op, CONTRACT_LHS));
    LaneValue *room = spare_lanes(m, lhs_count + lane_count(m, operand_type(op, CONTRACT_RHS)));
    Nest nest = {
        .loops = {contraction.loop_count},
        .lhs = {promoted(m, op_operand(op, CONTRACT_LHS), element, room)},
        .rhs = {promoted(m, op_operand(op, CONTRACT_RHS), element, room + lhs_count)},
        .result = {result_lanes(m, op)},
        .mask = mask_around(m, op),
        .kind = contraction.kind,
        .in_any_order = true,
    };
    Window *windows[] = {[CONTRACT_LHS] = &nest.lhs, [CONTRACT_RHS] = &nest.rhs, [CONTRACT_ACC] = &nest.result};
    for (int i = 0; i < CONTRACT_OPERAND_COUNT; i++)
        index_by_map(m, windows[i], operand_type(op, i), contraction.maps[i]);
    for (int loop = 0; loop < contraction.loop_count; loop++)
        nest.loops.sizes[loop] = contraction.sizes[loop] * (contraction.scalable >> loop & 1 ? m->vscale : 1);
    copy_value(m, result_lanes(m, op), operand_lanes(m, op, CONTRACT_ACC), result_type(op));
    run_nest(m, op, &nest);
}

// A scalar on the right scales the left. Without an accumulator, the products are multiplied into ones, masked or not.
static void run_outerproduct(Machine *m, const Op *op) {
    Nest nest = {.loops = shape_of(m, result_type(op)),
                 .lhs = {operand_lanes(m, op, 0), {1, 0}},
                 .rhs = {operand_lanes(m, op, 1), {0, 1}},
                 .result = window_of(m, op_result(op, 0)),
                 .kind = COMBINE_MUL};
    if (op_value(op, "acc")) {
        nest.kind = op_int(op, "kind");
        nest.mask = mask_around(m, op);
        copy_value(m, result_lanes(m, op), operand_lanes(m, op, 2), result_type(op));
    } else {
        fill_result(m, op, (LaneValue){neutral(COMBINE_MUL, result_type(op)->element)});
    }
    run_nest(m, op, &nest);
}

// A value's window as seen from loops of which it lacks some.
static Window without_loops(Window whole, int loop_count, uint64_t lacking) {
    Window window = {whole.first};
    for (int loop = 0, d = 0; loop < loop_count; loop++)
        if (!(lacking >> loop & 1)) window.strides[loop] = whole.strides[d++];
    return window;
}

static void run_reduction(Machine *m, const Op *op) {
    Nest nest = {.loops = shape_of(m, operand_type(op, 0)),
                 .lhs = window_of(m, op_operand(op, 0)),
                 .mask = mask_around(m, op),
                 .kind = op_int(op, "kind"),
                 .in_any_order = op->kind == VECTOR_MULTI_REDUCTION || op_int(op, "fastmath") & FAST_REASSOC};
    Ints dims = op->kind == VECTOR_MULTI_REDUCTION ? op_ints(op, "reduction_dims") : INTS(0);
    uint64_t reduced = 0;
    for (int i = 0; i < dims.count; i++) reduced |= 1ULL << dims.at[i];
    nest.result = without_loops(window_of(m, op_result(op, 0)), nest.loops.rank, reduced);

    LaneValue *result = result_lanes(m, op);
    if (op->operand_count > 1)
        copy_value(m, result, operand_lanes(m, op, 1), result_type(op));
    else
        *result = (LaneValue){neutral(nest.kind, result_type(op))};
    run_nest(m, op, &nest);
    // Starting from +0, or from the first lane, makes a difference only if all lanes are -0.
    if (op->operand_count == 1 && result_type(op)->kind == TYPE_FLOAT && !result->bits) result->doubts |= LOOSE;
}

// As in MLIR's lowering, an inclusive scan ignores its initial value.
// The second result is the last slice of the first.
static void run_scan(Machine *m, const Op *op) {
    int dim = (int)op_int(op, "reduction_dim");
    bool inclusive = op_int(op, "inclusive");
    Shape shape = shape_of(m, operand_type(op, 0));
    Window source = window_of(m, op_operand(op, 0));
    Window initial = without_loops(window_of(m, op_operand(op, 1)), shape.rank, 1ULL << dim);
    Window running = without_loops(window_of(m, op_result(op, 1)), shape.rank, 1ULL << dim);
    Calculation combine = combiner(m, op_int(op, "kind"), result_type(op)->element);
    LaneValue *result = result_lanes(m, op);
    int64_t position[MAX_RANK] = {0};
    do {
        const LaneValue *here = window_at(&source, shape.rank, position);
        LaneValue *total = window_at(&running, shape.rank, position);
        if (position[dim])
            *total = calculate(&combine, *total, inclusive ? *here : here[-source.strides[dim]]);
        else
            *total = inclusive ? *here : *window_at(&initial, shape.rank, position);
        *result++ = *total;
    } while (next_position(&shape, position));
}

Meaning *reduce_meaning(OpKind kind) {
    switch (kind) {
    case VECTOR_CONTRACT: return run_contract;
    case VECTOR_OUTERPRODUCT: return run_outerproduct;
    case VECTOR_REDUCTION:
    case VECTOR_MULTI_REDUCTION: return run_reduction;
    case VECTOR_SCAN: return run_scan;
    default: return NULL;
    }
}
