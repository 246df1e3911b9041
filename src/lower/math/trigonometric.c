// sin, cos and tan, and their inverses.
//
//   x = n pi + r,  n whole and |r| <= pi / 2,   so   sin(x) = sin(r) if n is even, and sin(-r) if it is odd
//
// Folding x gives that r or -r, and its sine is a polynomial. cos(x) is the sine of an angle a quarter turn further on.
#include "lower/math/formula.h"
#include "lower/symbols.h"

typedef enum { SINE, COSINE } Wave;

// Up to here, three pieces of pi leave r with nearly all its digits.
static const double near_limit = 0x1p20;

// Their sum is pi. All are positive, so that taking off 0 times each keeps the sign of a zero.
static const double pieces_of_pi[] = {0x1.921fb4p1, 0x1.4442dp-23, 0x1.84698ap-47};

// Their sum is 1 / (2 pi). Each has 28 bits, so its product with an f32 is exact in an f64.
static const double turns_per_radian[] = {0xa2f9836p-30,  0xe4e4415p-58,  0x29fc275p-86, 0x7d1f534p-114,
                                          0xddc0db6p-142, 0x295993cp-170, 0x439041fp-198};

static Val folded_near(Lowering *l, Val x, Wave wave) {
    Val biased = wave == SINE ? times_plus(l, x, 1 / pi, rounder) : plus(l, times_plus(l, x, 1 / pi, 0.5), rounder);
    Val half_turns = plus(l, biased, -rounder);
    if (wave == COSINE) half_turns = plus(l, half_turns, -0.5);

    Val r = x;
    for (int i = 0; i < COUNT_OF(pieces_of_pi); i++) r = plus_multiple(l, r, half_turns, -pieces_of_pi[i]);
    Val sign_if_odd = apply_constant(l, LIR_SHL, bits_of(l, biased), 31);
    return retyped(l, APPLY(l, LIR_XOR, bits_of(l, r), sign_if_odd), x.type);
}

static Val without_whole_turns(Lowering *l, Val turns) {
    return difference_of(l, turns, APPLY(l, LIR_ROUNDEVEN, turns));
}

static Address table_of_pieces(Lowering *l) {
    uint64_t bits[COUNT_OF(turns_per_radian)];
    for (int i = 0; i < COUNT_OF(bits); i++) bits[i] = float_from_double(FLOAT_F64, turns_per_radian[i]);
    return (Address){address_of(l, symbol_of_table(l, bits, COUNT_OF(bits), sizeof *bits))};
}

// x / (2 pi), less its whole turns. They are dropped after each piece, so the sum keeps the digits that matter.
static Val fraction_of_turn(Lowering *l, Val x) {
    Val wide = to_format(l, x, FLOAT_F64);
    Address table = table_of_pieces(l);
    Vals none_yet = VALS(float_val(l, wide.type, 0));
    Loop loop;
    begin_count(l, &loop, word(l, COUNT_OF(turns_per_radian)), none_yet);
    Val piece = load_value(l, wide.type, advanced(l, table, word_times(l, loop.index, sizeof(double))));
    Val turns = without_whole_turns(l, fused(l, wide, piece, loop.carried.at[0]));
    return end_loop(l, &loop, VALS(turns)).at[0];
}

// For any scalar.
static Val folded_far(Lowering *l, Val x, Wave wave) {
    Val turns = fraction_of_turn(l, x);
    if (wave == COSINE) turns = without_whole_turns(l, plus(l, turns, 0.25));

    // The sine is symmetric about a quarter turn, in both directions.
    turns = APPLY(l, LIR_FMINIMUM, turns, taken_from(l, 0.5, turns));
    turns = APPLY(l, LIR_FMAXIMUM, turns, taken_from(l, -0.5, turns));
    return to_format(l, times(l, turns, 2 * pi), FLOAT_F32);
}

static Val largest_lane(Lowering *l, Val x) {
    if (!is_vector(x.type)) return x;
    return retyped(l, reduced(l, COMBINE_MAXIMUMF, x, UINT64_MAX), x.type->element);
}

// `near` with the lanes put right whose x is far. This is made of loops, to leave the registers to the code around it.
static Val with_far_lanes(Lowering *l, Val near, Val x, Wave wave) {
    if (!is_vector(x.type)) return folded_far(l, x, wave);
    Staged angles = stage(l, NULL, x);
    Staged results = stage(l, NULL, near);
    for (Walk walk = {x.type}; next_lane(l, &walk);) {
        Val angle = staged_lane(l, angles, walk.lane);
        Fork fork = begin_fork(l, condition_of(l, is_below(l, size_of(l, angle), near_limit)));
        else_fork(l, &fork, (Vals){0});
        set_staged_lane(l, results, walk.lane, folded_far(l, angle, wave));
        end_fork(l, &fork, (Vals){0});
    }
    return unstage(l, results);
}

// Far angles are rare and slow, so one test of all the lanes goes before them.
static Val folded(Lowering *l, Val x, Wave wave) {
    Val near = folded_near(l, x, wave);
    if (scalar_of(result_type(l))->format == FLOAT_F16) return near; // no finite f16 is far

    Val is_all_near = is_below(l, largest_lane(l, size_of(l, x)), near_limit);
    Label has_far_lane = {0};
    Label done = {0};
    branch(l, condition_of(l, is_all_near), &done, VALS(near), &has_far_lane, (Vals){0});
    enter(l, &has_far_lane);
    Val mended = with_far_lanes(l, near, x, wave);
    jump(l, &done, VALS(mended));
    return enter(l, &done).at[0];
}

static Val wave_at(Lowering *l, Val x, Wave wave) {
    if (has_estimates(l)) return estimated(l, wave == SINE ? LIR_APPROX_SIN : LIR_APPROX_COS, x);
    Val height = odd_near_identity(l, &sin_polynomial, folded(l, x, wave));
    if (is_for_halves(l)) return height;
    return at_least(l, at_most(l, height, 1), -1); // rounding may carry it just past them
}

Val sin_of(Lowering *l, Val x) { return wave_at(l, x, SINE); }
Val cos_of(Lowering *l, Val x) { return wave_at(l, x, COSINE); }
Val tan_of(Lowering *l, Val x) { return quotient_of(l, sin_of(l, x), cos_of(l, x)); }

// The angle of a point in the first quadrant. The polynomial covers the half of it where the slope is at most 1.
static Val acute_angle(Lowering *l, Val height, Val width) {
    Val is_steep = compared(l, LIR_FGT, height, width);
    Val shorter = chosen(l, is_steep, width, height);
    Val longer = chosen(l, is_steep, height, width);
    Val slope = quotient_of(l, shorter, longer);

    // Two infinities have slope 1, and two zeros slope 0.
    Val slope_of_equals = replaced_where(l, is_above(l, width, 0), 1, width);
    slope = chosen(l, compared(l, LIR_FEQ, height, width), slope_of_equals, slope);

    Val angle = odd_near_identity(l, &atan_polynomial, slope);
    return chosen(l, is_steep, taken_from(l, pi / 2, angle), angle);
}

Val atan2_of(Lowering *l, Val y, Val x) {
    Val height = size_of(l, y);
    Val acute = acute_angle(l, height, size_of(l, x));
    Val is_leftward = compared_to(l, LIR_SLT, bits_of(l, x), 0); // as -0 is
    return with_sign_of(l, chosen(l, is_leftward, taken_from(l, pi, acute), acute), y);
}

// The other leg of a right triangle whose hypotenuse is 1.
static Val other_leg(Lowering *l, Val x) {
    Val one = float_val(l, x.type, 1);
    return root_of(l, fused(l, negated(l, x), x, one));
}

Val asin_of(Lowering *l, Val x) { return atan2_of(l, x, other_leg(l, x)); }
Val acos_of(Lowering *l, Val x) { return atan2_of(l, other_leg(l, x), x); }
