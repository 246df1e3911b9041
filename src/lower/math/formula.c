// Arithmetic with constants, and polynomials.
#include "lower/math/formula.h"

Val plus(Lowering *l, Val x, double term) { return sum_of(l, x, float_val(l, x.type, term)); }
Val taken_from(Lowering *l, double whole, Val x) { return difference_of(l, float_val(l, x.type, whole), x); }
Val doubled(Lowering *l, Val x) { return sum_of(l, x, x); }
Val squared(Lowering *l, Val x) { return product_of(l, x, x); }
Val size_of(Lowering *l, Val x) { return APPLY(l, LIR_FABS, x); }
Val negated(Lowering *l, Val x) { return APPLY(l, LIR_FNEG, x); }
Val root_of(Lowering *l, Val x) { return APPLY(l, LIR_FSQRT, x); }

Val plus_multiple(Lowering *l, Val x, Val y, double factor) { return fused(l, y, float_val(l, y.type, factor), x); }

Val times_plus(Lowering *l, Val x, double factor, double term) {
    return plus_multiple(l, float_val(l, x.type, term), x, factor);
}

Val at_most(Lowering *l, Val x, double limit) { return APPLY(l, LIR_FMINIMUM, x, float_val(l, x.type, limit)); }
Val at_least(Lowering *l, Val x, double limit) { return APPLY(l, LIR_FMAXIMUM, x, float_val(l, x.type, limit)); }

Val is_below(Lowering *l, Val x, double limit) { return compared(l, LIR_FGT, float_val(l, x.type, limit), x); }
Val is_above(Lowering *l, Val x, double limit) { return compared(l, LIR_FGT, x, float_val(l, x.type, limit)); }
Val equals(Lowering *l, Val x, double number) { return compared(l, LIR_FEQ, x, float_val(l, x.type, number)); }

Val replaced_where(Lowering *l, Val condition, double number, Val x) {
    return chosen(l, condition, float_val(l, x.type, number), x);
}

// c[first] + c[first + 1] x, or the constant alone if it is the last.
static Val pair_of_terms(Lowering *l, Coefficients c, int first, Val x) {
    if (first + 1 == c.count) return float_val(l, x.type, c.at[first]);
    return times_plus(l, x, c.at[first + 1], c.at[first]);
}

// Terms are taken in pairs:  (c0 + c1 x) + x^2 ((c2 + c3 x) + x^2 (...)).  That halves the chain of dependent
// instructions in Horner's rule. It also halves the copies, since Neon's fmla overwrites the constant that it adds.
Val evaluated(Lowering *l, const Polynomial *p, Val x) {
    Coefficients c = is_for_halves(l) ? p->for_halves : p->for_singles;
    int first = (c.count - 1) / 2 * 2;
    Val total = pair_of_terms(l, c, first, x);
    while (first > 0) {
        first -= 2;
        total = fused(l, total, squared(l, x), pair_of_terms(l, c, first, x));
    }
    return total;
}

Val near_identity(Lowering *l, const Polynomial *p, Val x) { return fused(l, squared(l, x), evaluated(l, p, x), x); }

Val odd_near_identity(Lowering *l, const Polynomial *p, Val x) {
    Val square = squared(l, x);
    Val ratio = fused(l, square, evaluated(l, p, square), float_val(l, x.type, 1));
    return product_of(l, x, ratio);
}
