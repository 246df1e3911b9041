// Which formula each op of the math dialect gets under `afn`.
#include <math.h>

#include "lower/math/formula.h"
#include "lower/math/functions.h"

// Polynomials with all the digits of an f64 are not written. A GPU has no libm to fall back on, so it makes do.
bool can_approximate(const Lowering *l, const Type *type) { return width_of(type) <= 32 || has_estimates(l); }

Val approximated(Lowering *l, int kind, Vals operands) {
    Val x = operands.at[0];
    switch (kind) {
    case MATH_EXP: return exp_of(l, x);
    case MATH_EXP2: return exp2_of(l, x);
    case MATH_EXPM1: return expm1_of(l, x);
    case MATH_SINH: return sinh_of(l, x);
    case MATH_COSH: return cosh_of(l, x);
    case MATH_TANH: return tanh_of(l, x);
    case MATH_ERF: return erf_of(l, x);
    case MATH_ERFC: return erfc_of(l, x);

    case MATH_LOG: return log_of(l, x, 1);
    case MATH_LOG2: return log_of(l, x, ln2);
    case MATH_LOG10: return log_of(l, x, log(10));
    case MATH_LOG1P: return log1p_of(l, x);
    case MATH_POWF: return pow_of(l, x, operands.at[1]);
    case MATH_CBRT: return cbrt_of(l, x);
    case MATH_ASINH: return asinh_of(l, x);
    case MATH_ACOSH: return acosh_of(l, x);
    case MATH_ATANH: return atanh_of(l, x);

    case MATH_SIN: return sin_of(l, x);
    case MATH_COS: return cos_of(l, x);
    case MATH_TAN: return tan_of(l, x);
    case MATH_ASIN: return asin_of(l, x);
    case MATH_ACOS: return acos_of(l, x);
    case MATH_ATAN: return atan2_of(l, x, float_val(l, x.type, 1));
    case MATH_ATAN2: return atan2_of(l, x, operands.at[1]);
    default: UNREACHABLE();
    }
}
