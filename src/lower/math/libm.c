// Calls of libm, one for each lane.
//
// A call preserves only half of a vector register. So a vector waits on the stack, and each lane costs a load, the call
// and a store:   ldr s0, [sp, #4];  bl expf;  str s0, [sp, #4]
// The lanes beyond the edge of a partial tile get no call, if nothing sees them.
#include "lower/flow/call.h"
#include "lower/math/functions.h"
#include "lower/values/masks.h"
#include "lower/values/registers.h"

// A loop's own three instructions are then under 3% of a trip: the quickest functions take some 25 for each lane.
enum { CALLS_PER_TRIP = 4 };

enum { MAX_OPERANDS = 2 };

// clang-format off
static const struct {
    uint16_t kind;
    char name[6];
} functions[] = {
    {MATH_EXP, "exp"},   {MATH_EXP2, "exp2"}, {MATH_EXPM1, "expm1"},
    {MATH_LOG, "log"},   {MATH_LOG2, "log2"}, {MATH_LOG10, "log10"}, {MATH_LOG1P, "log1p"},
    {MATH_SIN, "sin"},   {MATH_COS, "cos"},   {MATH_TAN, "tan"},
    {MATH_ASIN, "asin"}, {MATH_ACOS, "acos"}, {MATH_ATAN, "atan"},   {MATH_ATAN2, "atan2"},
    {MATH_SINH, "sinh"}, {MATH_COSH, "cosh"}, {MATH_TANH, "tanh"},
    {MATH_ASINH, "asinh"}, {MATH_ACOSH, "acosh"}, {MATH_ATANH, "atanh"},
    {MATH_ERF, "erf"},   {MATH_ERFC, "erfc"},
    {MATH_POWF, "pow"},  {MATH_CBRT, "cbrt"}, {ARITH_REMF, "fmod"},
};
// clang-format on

const char *libm_name(int kind) {
    for (int i = 0; i < COUNT_OF(functions); i++)
        if (functions[i].kind == kind) return functions[i].name;
    return NULL;
}

static Val call_on_scalars(Lowering *l, const char *name, Vals scalars) {
    const Type *type = scalars.at[0].type;
    LirValue arguments[MAX_OPERANDS];
    for (int i = 0; i < scalars.count; i++) arguments[i] = register_of(l, scalars.at[i], EXTEND_NONE);
    LirValue result = call_libc(l, name, scalar_layout(type).type, (LirValues){arguments, scalars.count});
    return val_of_register(l, type, result);
}

// The operands on the stack. Each result takes the place of its lane of the first.
typedef struct {
    const char *name;
    Staged operands[MAX_OPERANDS];
    int count;
    LirValue lengths[MAX_RANK]; // that are used, of each dimension
    int partial_rank;           // the dimensions from this one on are used whole
} Batch;

static void call_on_lanes(Lowering *l, const Batch *batch, LirValue first, int lanes) {
    for (int i = 0; i < lanes; i++) {
        LirValue lane = word_plus(l, first, i);
        Val scalars[MAX_OPERANDS] = {0};
        for (int k = 0; k < batch->count; k++) scalars[k] = staged_lane(l, batch->operands[k], lane);
        set_staged_lane(l, batch->operands[0], lane, call_on_scalars(l, batch->name, (Vals){scalars, batch->count}));
    }
}

// All the lanes of a part of this type.
static void call_on_part(Lowering *l, const Batch *batch, LirValue first, const Type *type) {
    if (begin_walk(type).is_unrolled) {
        call_on_lanes(l, batch, first, lane_count(type));
        return;
    }
    int lanes = lane_count(type);
    int step = CALLS_PER_TRIP;
    while (lanes % step) step /= 2;

    Loop loop;
    Bounds bounds = {word(l, 0), scaled(l, lanes, type->scalable), word(l, step)};
    begin_loop(l, &loop, bounds, LIR_SLT, (Vals){0});
    call_on_lanes(l, batch, word_add(l, first, loop.index), step);
    end_loop(l, &loop, (Vals){0});
}

static void call_on_used_lanes(Lowering *l, const Batch *batch, LirValue first, int dim) {
    const Type *type = batch->operands[0].val.type;
    if (dim == batch->partial_rank) {
        call_on_part(l, batch, first, dim ? vector_drop_front(l->ctx, type, dim) : type);
        return;
    }
    Loop loop;
    begin_count(l, &loop, batch->lengths[dim], (Vals){0});
    LirValue offset = word_mul(l, loop.index, dim_stride(l, type, dim));
    call_on_used_lanes(l, batch, word_add(l, first, offset), dim + 1);
    end_loop(l, &loop, (Vals){0});
}

static void remark_on_calls(Lowering *l, int kind, const char *name) {
    const char *advice = "fastmath<afn> would make it inline vector code";
    if (kind == ARITH_REMF)
        advice = "a division, math.trunc and a multiplication are quicker, but not exact";
    else if (!can_approximate(l, result_type(l)))
        advice = "in f32, fastmath<afn> would make it inline vector code";
    lower_remark(l, "calls %s for each lane; %s", name, advice);
}

Val by_libm(Lowering *l, int kind, Vals operands) {
    const Type *type = operands.at[0].type;
    const char *suffix = width_of(type) == 32 ? "f" : "";
    const char *name = arena_printf(l->arena, "%s%s", libm_name(kind), suffix).at;
    if (!is_vector(type)) return call_on_scalars(l, name, operands);

    remark_on_calls(l, kind, name);
    Batch batch = {name, .count = operands.count};
    for (int k = 0; k < operands.count; k++) {
        batch.operands[k] = stage(l, NULL, operands.at[k]);
        batch.operands[k].address.is_volatile = true; // or later passes would bring the lanes back into registers
    }
    for (int d = 0; d < type->rank; d++) {
        batch.lengths[d] = used_length(l, d);
        if (!reaches_end(l, type, d, batch.lengths[d])) batch.partial_rank = d + 1;
    }
    call_on_used_lanes(l, &batch, word(l, 0), 0);
    return unstage(l, batch.operands[0]);
}
