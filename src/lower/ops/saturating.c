// LLVM's saturating sums.
#include "lower/values/compute.h"

// The second operand is first clamped to what the first leaves room for, so the sum itself never wraps.
static Val saturating(Lowering *l, int kind, Val a, Val b) {
    uint64_t highest = low_mask(width_of(a.type)) / 2;
    uint64_t lowest = highest + 1;
    if (kind == LLVM_UADD_SAT) return APPLY(l, LIR_ADD, a, APPLY(l, LIR_UMIN, b, inverted(l, a)));
    if (kind == LLVM_USUB_SAT) return APPLY(l, LIR_SUB, a, APPLY(l, LIR_UMIN, b, a));

    Val least, most;
    if (kind == LLVM_SADD_SAT) {
        least = APPLY(l, LIR_SUB, constant_val(l, a.type, lowest), apply_constant(l, LIR_SMIN, a, 0));
        most = APPLY(l, LIR_SUB, constant_val(l, a.type, highest), apply_constant(l, LIR_SMAX, a, 0));
    } else {
        least = apply_constant(l, LIR_SUB, apply_constant(l, LIR_SMAX, a, UINT64_MAX), highest);
        most = apply_constant(l, LIR_SUB, apply_constant(l, LIR_SMIN, a, UINT64_MAX), lowest);
    }
    Val clamped = APPLY(l, LIR_SMIN, APPLY(l, LIR_SMAX, b, least), most);
    return APPLY(l, kind == LLVM_SADD_SAT ? LIR_ADD : LIR_SUB, a, clamped);
}

// The target's instruction clamps to its own lanes, so the integers must fill those.
static bool lower_saturating(Lowering *l, int kind, LirOp op) {
    Val a = operand(l, 0);
    Val b = operand(l, 1);
    LirType type = tightest_layout(l, a.type).type;
    bool has_instruction = lane_bits(type.lane) == width_of(a.type) && target_has(l, op, type, 0);
    return set_result(l, has_instruction ? APPLY(l, op, a, b) : saturating(l, kind, a, b));
}

bool lower_saturating_sum(Lowering *l, int kind) {
    switch (kind) {
    case LLVM_SADD_SAT: return lower_saturating(l, kind, LIR_SADD_SAT);
    case LLVM_UADD_SAT: return lower_saturating(l, kind, LIR_UADD_SAT);
    case LLVM_SSUB_SAT: return lower_saturating(l, kind, LIR_SSUB_SAT);
    case LLVM_USUB_SAT: return lower_saturating(l, kind, LIR_USUB_SAT);
    default: return false;
    }
}
