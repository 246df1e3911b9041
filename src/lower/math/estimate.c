// A GPU's instructions that estimate a function of an f32. They serve for an f64 too, which then has only their digits,
// but must keep its own range. Roots bring that within reach: the 16th root of any f64 is a normal f32.
#include "lower/math/formula.h"

enum { ROOTS = 4, ROOT_DEGREE = 1 << ROOTS };

bool has_estimates(const Lowering *l) { return target_has(l, LIR_APPROX_EXP2, LIR_TYPE(FORM_SCALAR, LANE_F32), 0); }

static Val through_f32(Lowering *l, LirOp op, Val x) {
    Val estimate = APPLY(l, op, to_format(l, x, FLOAT_F32));
    return to_format(l, estimate, FLOAT_F64);
}

static Val wide_exp2(Lowering *l, Val x) {
    Val power = through_f32(l, LIR_APPROX_EXP2, times(l, x, 1.0 / ROOT_DEGREE));
    for (int i = 0; i < ROOTS; i++) power = squared(l, power);
    return power;
}

// Near 1 the instruction's error is absolute, and roots would multiply it.
static Val wide_log2(Lowering *l, Val x) {
    Val direct = through_f32(l, LIR_APPROX_LOG2, x);
    for (int i = 0; i < ROOTS; i++) x = root_of(l, x);
    Val by_roots = times(l, through_f32(l, LIR_APPROX_LOG2, x), ROOT_DEGREE);
    Val is_near_one = is_below(l, size_of(l, direct), 1);
    return chosen(l, is_near_one, direct, by_roots);
}

Val estimated(Lowering *l, LirOp op, Val x) {
    if (width_of(x.type) == 32) return APPLY(l, op, x);
    if (op == LIR_APPROX_EXP2) return wide_exp2(l, x);
    if (op == LIR_APPROX_LOG2) return wide_log2(l, x);
    return through_f32(l, op, x);
}
