// arith.remf where there is no fmod to call. Long division is exact, since each subtraction is of two numbers within a
// factor of two:
//
//   11 mod 3     the step grows:  3, 6      and shrinks:  11 - 6 = 5,  5 - 3 = 2
#include <math.h>

#include "lower/math/formula.h"
#include "lower/math/functions.h"
#include "lower/memory/access.h"

static Val remainder_of_scalars(Lowering *l, Vals scalars, const void *unused) {
    (void)unused;
    Val x = scalars.at[0];
    Val size = size_of(l, x);
    Val unit = size_of(l, scalars.at[1]);
    Label grow = {0};
    Label shrink = {0};
    Label done = {0};

    Val is_defined = APPLY(l, LIR_AND, is_below(l, size, INFINITY), is_above(l, unit, 0));
    Val not_a_number = float_val(l, x.type, NAN);
    branch(l, condition_of(l, is_defined), &grow, VALS(unit), &done, VALS(not_a_number));

    Val step = enter_loop(l, &grow).at[0];
    Val twice = times(l, step, 2);
    Val has_room = compared(l, LIR_FGE, size, twice);
    branch(l, condition_of(l, has_room), &grow, VALS(twice), &shrink, VALS(size, step));

    Vals state = enter_loop(l, &shrink);
    Val rest = state.at[0];
    step = state.at[1];
    rest = chosen(l, compared(l, LIR_FGE, rest, step), difference_of(l, rest, step), rest);
    Val goes_on = compared(l, LIR_FGT, step, unit);
    Val halved = times(l, step, 0.5);
    branch(l, condition_of(l, goes_on), &shrink, VALS(rest, halved), &done, VALS(rest));

    return with_sign_of(l, enter(l, &done).at[0], x);
}

Val remainder_by_division(Lowering *l, Vals operands) {
    return lane_by_lane(l, operands.at[0].type, operands, remainder_of_scalars, NULL);
}
