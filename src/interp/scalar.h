// Arithmetic on one lane: the meaning of the elementwise ops, and the steps of reductions.
#pragma once

#include "dialect/enums.h"
#include "interp/machine.h"

// What an op does to a lane: a function of bits, or of one or two real numbers.
typedef struct Formula {
    uint64_t (*of_bits)(Calculation *c); // the result is cut to its width afterwards
    unsigned traits;
    double (*unary)(double), (*binary)(double, double);
    float (*unary_f32)(float), (*binary_f32)(float, float); // for all but f64, where compiled code calls libm
    const struct Formula *second;                           // of an op with two results
} Formula;

struct Calculation {
    Machine *m;
    const Formula *formula;
    const Type *from, *to; // the scalar types of the first operand and of the result
    int64_t mode;          // a predicate or a rounding
    unsigned promises;     // flags of the op; the result is poison where they do not hold
    int exponent_width;    // of math.fpowi

    uint64_t a, b, c;
    unsigned doubts, b_doubts;
};

// NULL if ops of this kind are not elementwise.
const Formula *formula_of(OpKind kind);

// That of an op of this kind without attributes.
Calculation plain_calculation(Machine *m, OpKind kind, const Type *from, const Type *to);

// That of one step of a reduction.
Calculation combiner(Machine *m, CombiningKind kind, const Type *type);

// Those of the results of an elementwise op.
Calculation *op_calculations(Machine *m, const Op *op);

// Operands that the formula does not have are NULL. The results lie apart from them all.
void calculate_lanes(Calculation *c, int64_t count, const LaneValue *const operands[3], LaneValue *results);

static inline LaneValue calculate(Calculation *c, LaneValue a, LaneValue b) {
    LaneValue result;
    calculate_lanes(c, 1, (const LaneValue *[3]){&a, &b}, &result);
    return result;
}

bool is_nan(const Type *type, uint64_t bits);

// A lane whose bits are about to be seen. Those of a NaN are the compiler's choice.
LaneValue exposed(const Type *type, LaneValue lane);

// Whether a + b gave `sum` without rounding, or had no finite result to round.
bool is_exact_sum(double a, double b, double sum);
