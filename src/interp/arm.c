// The arithmetic of Neon and SVE: dot products, matrix multiplies and masked ops.
#include <math.h>

#include "interp/scalar.h"

// Each lane of the accumulator gains the dot product of a run of lanes of each side. A matrix multiply works in
// segments of 128 bits: a 2x2 accumulator, two rows on the left, and two columns on the right.
typedef struct {
    const LaneValue *lhs, *rhs;
    int64_t length;
} Runs;

static Runs runs_for_lane(Machine *m, const Op *op, int64_t lane, bool is_matrix) {
    int64_t length = operand_type(op, 1)->lanes / result_type(op)->lanes, left = lane, right = lane;
    if (is_matrix) {
        length *= 2;
        left = lane / 2;
        right = lane / 4 * 2 + lane % 2;
    }
    return (Runs){operand_lanes(m, op, 1) + left * length, operand_lanes(m, op, 2) + right * length, length};
}

typedef struct {
    OpKind kind;
    bool is_matrix;
    Signedness lhs, rhs;
} IntegerDot;

static const IntegerDot integer_dots[] = {
    {NEON_SMMLA, true, SIGNED, SIGNED},     {SVE_SMMLA, true, SIGNED, SIGNED},
    {NEON_UMMLA, true, UNSIGNED, UNSIGNED}, {SVE_UMMLA, true, UNSIGNED, UNSIGNED},
    {NEON_USMMLA, true, UNSIGNED, SIGNED},  {SVE_USMMLA, true, UNSIGNED, SIGNED},
    {NEON_SDOT, false, SIGNED, SIGNED},     {NEON_2D_SDOT, false, SIGNED, SIGNED},
    {SVE_SDOT, false, SIGNED, SIGNED},      {SVE_UDOT, false, UNSIGNED, UNSIGNED},
};

static const IntegerDot *integer_dot(int kind) {
    for (int i = 0; i < COUNT_OF(integer_dots); i++)
        if ((int)integer_dots[i].kind == kind) return &integer_dots[i];
    return NULL;
}

static uint64_t extended(LaneValue lane, int width, Signedness signedness) {
    return signedness == SIGNED ? (uint64_t)sign_extend(lane.bits, width) : lane.bits;
}

static void run_integer_dot(Machine *m, const Op *op) {
    const IntegerDot *dot = integer_dot(op->kind);
    int width = operand_type(op, 1)->element->width;
    for (int64_t i = lane_count(m, result_type(op)); i--;) {
        Runs runs = runs_for_lane(m, op, i, dot->is_matrix);
        LaneValue sum = operand_lanes(m, op, 0)[i];
        for (int64_t k = 0; k < runs.length; k++) {
            sum.bits += extended(runs.lhs[k], width, dot->lhs) * extended(runs.rhs[k], width, dot->rhs);
            sum.doubts |= runs.lhs[k].doubts | runs.rhs[k].doubts;
        }
        result_lanes(m, op)[i] = (LaneValue){zero_extend(sum.bits, result_type(op)->element->width), sum.doubts};
    }
}

static void run_smull(Machine *m, const Op *op) {
    int width = operand_type(op, 0)->element->width;
    for (int64_t i = lane_count(m, result_type(op)); i--;) {
        LaneValue a = operand_lanes(m, op, 0)[i], b = operand_lanes(m, op, 1)[i];
        uint64_t product = extended(a, width, SIGNED) * extended(b, width, SIGNED);
        result_lanes(m, op)[i] = (LaneValue){zero_extend(product, 2 * width), a.doubts | b.doubts};
    }
}

// BFMMLA has arithmetic of its own (FPCR.EBF = 0). Every product and sum is rounded to an f32, to odd; subnormal
// operands and results are zero; overflow gives infinity; and every NaN is the default one.
// A lane in which any of that changed a number is loose.

static double bf_round(double value, unsigned *doubts) {
    double kept = copysign(fabs(value) < 0x1p-126 ? 0 : INFINITY, value);
    if (isnan(value)) return value;
    if (fabs(value) >= 0x1p-126 && fabs(value) < 0x1p128) {
        uint64_t bits = float_from_double_rounded(FLOAT_F32, value, ROUND_TO_ZERO);
        kept = float_to_double(FLOAT_F32, bits | (float_to_double(FLOAT_F32, bits) != value));
    }
    if (kept != value) *doubts |= LOOSE;
    return kept;
}

static double bf_operand(FloatFormat format, LaneValue lane, unsigned *doubts) {
    *doubts |= lane.doubts;
    return bf_round(float_to_double(format, lane.bits), doubts);
}

static double bf_multiply(LaneValue a, LaneValue b, unsigned *doubts) {
    return bf_round(bf_operand(FLOAT_BF16, a, doubts) * bf_operand(FLOAT_BF16, b, doubts), doubts);
}

static double bf_add(double a, double b, unsigned *doubts) { return bf_round(add_rounded_to_odd(a, b), doubts); }

static void run_bfmmla(Machine *m, const Op *op) {
    for (int64_t i = lane_count(m, result_type(op)); i--;) {
        Runs runs = runs_for_lane(m, op, i, true);
        unsigned doubts = 0;
        double sum = bf_operand(FLOAT_F32, operand_lanes(m, op, 0)[i], &doubts);
        for (int64_t k = 0; k < runs.length; k += 2) {
            double first = bf_multiply(runs.lhs[k], runs.rhs[k], &doubts);
            double second = bf_multiply(runs.lhs[k + 1], runs.rhs[k + 1], &doubts);
            sum = bf_add(sum, bf_add(first, second, &doubts), &doubts);
        }
        result_lanes(m, op)[i] = (LaneValue){isnan(sum) ? 0x7fc00000 : float_from_double(FLOAT_F32, sum), doubts};
    }
}

static OpKind unmasked_kind(int kind) {
    switch (kind) {
    case SVE_MASKED_ADDI: return ARITH_ADDI;
    case SVE_MASKED_ADDF: return ARITH_ADDF;
    case SVE_MASKED_SUBI: return ARITH_SUBI;
    case SVE_MASKED_SUBF: return ARITH_SUBF;
    case SVE_MASKED_MULI: return ARITH_MULI;
    case SVE_MASKED_MULF: return ARITH_MULF;
    case SVE_MASKED_DIVI_SIGNED: return ARITH_DIVSI;
    case SVE_MASKED_DIVI_UNSIGNED: return ARITH_DIVUI;
    case SVE_MASKED_DIVF: return ARITH_DIVF;
    default: return UNREGISTERED_OP;
    }
}

// A lane that the mask leaves out keeps the first operand.
static void run_masked(Machine *m, const Op *op) {
    const Type *element = result_type(op)->element;
    Calculation calculation = plain_calculation(m, unmasked_kind(op->kind), element, element);
    for (int64_t i = 0, count = lane_count(m, result_type(op)); i < count; i++) {
        LaneValue active = operand_lanes(m, op, 0)[i], lane = operand_lanes(m, op, 1)[i];
        if (active.bits) lane = calculate(&calculation, lane, operand_lanes(m, op, 2)[i]);
        add_doubts(&lane, active.doubts);
        result_lanes(m, op)[i] = lane;
    }
}

Meaning *arm_meaning(OpKind kind) {
    if (kind == NEON_BFMMLA || kind == SVE_BFMMLA) return run_bfmmla;
    if (kind == NEON_SMULL) return run_smull;
    if (integer_dot(kind)) return run_integer_dot;
    return unmasked_kind(kind) ? run_masked : NULL;
}
