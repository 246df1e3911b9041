// Scalar conditions, and the selects and branches that use them. Each user sets the flags for itself, just before it
// reads them, so a condition seldom has to become a 0 or a 1 in a register.
//
//   branch (a < b) & (c == 3)        cmp  a, b
//                                    ccmp c, #3, #0, lt      compares only if a < b, and else makes "eq" false
//                                    b.eq ...
#include "aarch64/immediates.h"
#include "aarch64/select/choices.h"

// Comparisons in one chain. It bounds the recursion; a longer chain goes on from a register.
enum { MAX_CHAIN = 16 };

enum { MAX_CONDITIONAL_IMMEDIATE = 31 };

// The new instruction that has set the flags, and what they say if the condition holds.
typedef struct {
    LirValue setter;
    A64Condition holds;
} A64Test;

// An old condition, past any negations.
typedef struct {
    LirValue value;
    bool is_negated;
} A64Plain;

static A64Plain without_negations(const A64Selector *s, LirValue value) {
    A64Plain plain = {value};
    for (int n = 0; n < MAX_CHAIN && has_constant(s, old_inst(s, plain.value), LIR_XOR, LIR_I32, 1); n++)
        plain = (A64Plain){old_inst(s, plain.value)->args[0], !plain.is_negated};
    return plain;
}

static A64Condition negated_if(bool is_negated, A64Condition condition) {
    return is_negated ? opposite_condition(condition) : condition;
}

static bool is_comparison(const A64Selector *s, LirValue value) {
    const LirInst *inst = old_inst(s, value);
    return inst->op == LIR_COMPARE && inst->type.form == FORM_SCALAR;
}

// Whether an old value has one user, and that in its own block. The user can then absorb it and repeat no work.
static bool is_private(const A64Selector *s, LirValue value) {
    return has_one_use(s, value) && old_inst(s, s->uses[value].user)->block == old_inst(s, value)->block;
}

// Single comparisons

// If `value` is x & mask, for this comparison alone and with a mask that fits an instruction, gives x. Else 0.
static LirValue masked_operand(const A64Selector *s, LirValue value, LirLane lane, uint64_t *mask) {
    const LirInst *inst = old_inst(s, value);
    if (inst->op != LIR_AND || !lir_same_type(inst->type, LIR_TYPE(FORM_SCALAR, lane))) return 0;
    if (!is_private(s, value)) return 0;
    if (!lir_constant_lane(s->old, inst->args[1], lane_bits(lane), mask)) return 0;
    return is_logical_immediate(*mask, lane_bits(lane)) ? inst->args[0] : 0;
}

// Compares two old values of one type.
static LirValue emit_compare(const A64Selector *s, LirLane lane, LirValue left, LirValue right) {
    LirValue args[2];
    args[0] = mapped(s, left);
    args[1] = mapped(s, right);
    LirInst inst = {lane_is_float(lane) ? A64_FCMP : A64_CMP, .from = lane, .count = 2, .args = args};
    uint64_t bits;
    if (!lir_constant_lane(s->old, right, lane_bits(lane), &bits)) return emit(s, inst);

    uint64_t negation = -(uint64_t)sign_extend(bits, lane_bits(lane));
    if (lane_is_float(lane)) {
        if (!bits) inst = (LirInst){A64_FCMP_ZERO, .from = lane, .count = 1, .args = args};
    } else if (is_add_immediate(bits)) {
        inst = (LirInst){A64_CMP_IMM, .from = lane, .count = 1, .args = args, .imm = (int64_t)bits};
    } else if (is_add_immediate(negation)) {
        inst = (LirInst){A64_CMN_IMM, .from = lane, .count = 1, .args = args, .imm = (int64_t)negation};
    }
    return emit(s, inst);
}

static LirValue emit_test_of_bits(const A64Selector *s, LirLane lane, LirValue value, uint64_t mask) {
    return emit(s, (LirInst){A64_TST_IMM, .from = lane, LIR_ARGS(mapped(s, value)), .imm = (int64_t)mask});
}

static bool is_equality_with_zero(const A64Selector *s, const LirInst *compare) {
    bool is_equality = compare->imm == LIR_EQ || compare->imm == LIR_NE;
    return is_equality && is_constant(s, compare->args[1], lane_bits(compare->from), 0);
}

static A64Test test_comparison(const A64Selector *s, const LirInst *compare) {
    A64Condition holds = machine_condition(compare->imm);
    uint64_t mask;
    LirValue masked = is_equality_with_zero(s, compare) ? masked_operand(s, compare->args[0], compare->from, &mask) : 0;
    if (masked) return (A64Test){emit_test_of_bits(s, compare->from, masked, mask), holds};
    return (A64Test){emit_compare(s, compare->from, compare->args[0], compare->args[1]), holds};
}

// Chains

// Flags under which a condition holds.
static uint64_t flags_for(A64Condition condition) {
    enum { N = 8, Z = 4, CARRY = 2, V = 1 };
    static const uint8_t flags[] = {
        [EQ] = Z, [NE] = 0,     [HS] = CARRY, [LO] = 0, [MI] = N, [PL] = 0, [VS] = V,
        [VC] = 0, [HI] = CARRY, [LS] = 0,     [GE] = 0, [LT] = N, [GT] = 0, [LE] = Z,
    };
    return flags[condition];
}

// Makes the comparison if the earlier test holds. If that does not, the flags become `otherwise`.
static LirValue emit_conditional_compare(const A64Selector *s, A64Test earlier, const LirInst *compare,
                                         uint64_t otherwise) {
    LirLane lane = compare->from;
    LirValue left = mapped(s, compare->args[0]);
    uint64_t high = earlier.holds | otherwise << CONDITION_BITS;
    uint64_t bits;
    if (!lane_is_float(lane) && lir_constant_lane(s->old, compare->args[1], lane_bits(lane), &bits)) {
        int64_t number = sign_extend(bits, lane_bits(lane));
        if (number >= -MAX_CONDITIONAL_IMMEDIATE && number <= MAX_CONDITIONAL_IMMEDIATE) {
            A64Op op = number < 0 ? A64_CCMN_IMM : A64_CCMP_IMM;
            int64_t size = max64(number, -number);
            return emit(s, (LirInst){op, .from = lane, LIR_ARGS(left, earlier.setter), .imm = size, .high = high});
        }
    }
    A64Op op = lane_is_float(lane) ? A64_FCCMP : A64_CCMP;
    LirValue right = mapped(s, compare->args[1]);
    return emit(s, (LirInst){op, .from = lane, LIR_ARGS(left, right, earlier.setter), .high = high});
}

// For `and` and `or`, the position of an operand that is a comparison or its negation; else -1.
static int last_link_of(const A64Selector *s, const LirInst *inst) {
    bool combines = (inst->op == LIR_AND || inst->op == LIR_OR) && lir_same_type(inst->type, LIR_I32);
    for (int i = 1; combines && i >= 0; i--)
        if (is_comparison(s, without_negations(s, inst->args[i]).value)) return i;
    return -1;
}

static bool is_own_chain(const A64Selector *s, LirValue value) {
    return is_private(s, value) && last_link_of(s, old_inst(s, value)) >= 0;
}

static A64Test test_low_bit(const A64Selector *s, LirValue value, int links_left);

static A64Test test_chain(const A64Selector *s, const LirInst *inst, int links_left) {
    int position = last_link_of(s, inst);
    A64Test earlier = test_low_bit(s, inst->args[1 - position], links_left - 1);
    A64Plain link = without_negations(s, inst->args[position]);
    const LirInst *compare = old_inst(s, link.value);
    A64Condition holds = negated_if(link.is_negated, machine_condition(compare->imm));

    // `and` is settled as false where the earlier test fails, and `or` as true where it holds.
    bool is_or = inst->op == LIR_OR;
    earlier.holds = negated_if(is_or, earlier.holds);
    uint64_t settled = flags_for(negated_if(!is_or, holds));
    return (A64Test){emit_conditional_compare(s, earlier, compare, settled), holds};
}

// Only the lowest bit counts, as a condition may be the `and` of a comparison and any integer.
static A64Test test_low_bit(const A64Selector *s, LirValue value, int links_left) {
    A64Plain plain = without_negations(s, value);
    A64Test test;
    if (is_comparison(s, plain.value))
        test = test_comparison(s, old_inst(s, plain.value));
    else if (links_left && is_own_chain(s, plain.value))
        test = test_chain(s, old_inst(s, plain.value), links_left);
    else
        test = (A64Test){emit_test_of_bits(s, LANE_I32, plain.value, 1), NE};
    return (A64Test){test.setter, negated_if(plain.is_negated, test.holds)};
}

// Users of conditions

static LirValue emit_zero_or_one(const A64Selector *s, A64Test test) {
    return emit(s, (LirInst){A64_CSET, LIR_I32, LIR_ARGS(test.setter), .high = test.holds});
}

LirValue select_scalar_condition(const A64Selector *s, LirValue old) {
    return emit_zero_or_one(s, test_low_bit(s, old, MAX_CHAIN));
}

bool is_own_condition(const A64Selector *s, LirValue value) {
    for (int links = 0; links < MAX_CHAIN && is_private(s, value); links++) {
        LirValue plain = without_negations(s, value).value;
        if (is_comparison(s, plain)) return is_private(s, plain);
        if (!is_own_chain(s, plain)) return false;
        const LirInst *inst = old_inst(s, plain);
        value = inst->args[1 - last_link_of(s, inst)];
    }
    return false;
}

// An `and`, `or` or negation of conditions, where a register is to have the result.
LirValue chain_of_conditions(const A64Selector *s, const A64Match *m) {
    const LirInst *inst = old_inst(s, m->root);
    LirValue other = m->operands[1];
    if (inst->op == LIR_XOR)
        return has_constant(s, inst, LIR_XOR, LIR_I32, 1) ? select_scalar_condition(s, m->root) : 0;
    if (last_link_of(s, inst) < 0 || !is_own_condition(s, other)) return 0;
    return emit_zero_or_one(s, test_chain(s, inst, MAX_CHAIN));
}

// Chooses between two old values.
static LirValue emit_choice(const A64Selector *s, LirType type, A64Test test, LirValue if_true, LirValue if_false) {
    bool is_integer = lir_is_int_scalar(type);
    int bits = lane_bits(type.lane);
    bool first_is_zero = is_integer && is_constant(s, if_true, bits, 0);
    if (first_is_zero || (is_integer && is_constant(s, if_false, bits, 0))) {
        LirValue other = mapped(s, first_is_zero ? if_false : if_true);
        A64Condition takes_other = negated_if(first_is_zero, test.holds);
        return emit(s, (LirInst){A64_CSEL_ZERO, type, LIR_ARGS(other, test.setter), .high = takes_other});
    }
    LirValue first = mapped(s, if_true);
    LirValue second = mapped(s, if_false);
    return emit(s, (LirInst){is_integer ? A64_CSEL : A64_FCSEL, type, LIR_ARGS(first, second, test.setter),
                             .high = test.holds});
}

LirValue scalar_select(const A64Selector *s, const A64Match *m) {
    const LirInst *inst = old_inst(s, m->root);
    A64Test test = test_low_bit(s, inst->args[0], MAX_CHAIN);
    return emit_choice(s, inst->type, test, inst->args[1], inst->args[2]);
}

static A64Condition first_wins(LirOp extreme) {
    switch (extreme) {
    case LIR_SMIN: return LT;
    case LIR_SMAX: return GT;
    case LIR_UMIN: return LO;
    default: return HI;
    }
}

LirValue scalar_extreme(const A64Selector *s, const A64Match *m) {
    const LirInst *inst = old_inst(s, m->root);
    A64Test test = {emit_compare(s, inst->type.lane, inst->args[0], inst->args[1]), first_wins(inst->op)};
    return emit_choice(s, inst->type, test, inst->args[0], inst->args[1]);
}

LirValue scalar_abs(const A64Selector *s, const A64Match *m) {
    LirType type = old_type(s, m->root);
    LirValue value = mapped(s, m->operands[0]);
    LirValue setter = emit(s, (LirInst){A64_CMP_IMM, .from = type.lane, LIR_ARGS(value)});
    return emit(s, (LirInst){A64_CNEG, type, LIR_ARGS(value, setter), .high = LT});
}

// Branches

static LirValue branch_on_flags(const A64Selector *s, A64Test test) {
    return emit(s, (LirInst){A64_B_COND, LIR_ARGS(test.setter), .high = test.holds});
}

// It is taken if the bit of an old value is 0, for EQ, or 1, for NE.
static LirValue branch_on_bit(const A64Selector *s, LirValue value, int bit, A64Condition taken) {
    LirLane lane = bit < 32 ? LANE_I32 : LANE_I64;
    return emit(s, (LirInst){A64_TBZ, .from = lane, LIR_ARGS(mapped(s, value)), .imm = bit, .high = taken});
}

// Gives how often an old value is an argument of this block's edges. Unless `new_value` is 0, it takes those places.
static int replace_on_edges(const A64Selector *s, LirValue old, LirValue new_value) {
    const LirBuilder *b = &s->rebuild->builder;
    const LirBlock *block = &s->old->blocks.at[b->block];
    int count = 0;
    for (int e = 0; e < block->edge_count; e++) {
        for (int i = 0; i < block->edges[e].args.count; i++) {
            if (block->edges[e].args.at[i] != old) continue;
            count++;
            if (new_value) b->fn->blocks.at[b->block].edges[e].args.at[i] = new_value;
        }
    }
    return count;
}

// The old value that is the difference of what is compared, and that only this block's edges need; or 0.
static LirValue difference_on_edges(const A64Selector *s, const LirInst *compare) {
    const LirBlock *block = &s->old->blocks.at[s->rebuild->builder.block];
    for (int e = 0; e < block->edge_count && compare->from == LANE_I64; e++) {
        for (int i = 0; i < block->edges[e].args.count; i++) {
            LirValue arg = block->edges[e].args.at[i];
            if (arg == compare->args[0] || !lir_is_difference(s->old, arg, compare->args[0], compare->args[1]))
                continue;
            return replace_on_edges(s, arg, 0) == s->uses[arg].count ? arg : 0;
        }
    }
    return 0;
}

// A loop that counts down subtracts and compares in one instruction.
static LirValue emit_subtraction(const A64Selector *s, const LirInst *compare) {
    LirValue left = mapped(s, compare->args[0]);
    uint64_t number;
    if (lir_constant_lane(s->old, compare->args[1], 64, &number) && is_add_immediate(number))
        return emit(s, (LirInst){A64_SUBS_IMM, LIR_I64, LIR_ARGS(left), .imm = (int64_t)number});
    return emit(s, (LirInst){A64_SUBS, LIR_I64, LIR_ARGS(left, mapped(s, compare->args[1]))});
}

// Tests for zero, of one bit and of the sign need no flags. Gives 0 for any other comparison.
static LirValue branch_without_flags(const A64Selector *s, const LirInst *compare, A64Condition taken) {
    if (lane_is_float(compare->from)) return 0;
    int bits = lane_bits(compare->from);
    LirValue value = compare->args[0];
    if (is_constant(s, compare->args[1], bits, low_mask(bits)) && (taken == GT || taken == LE))
        return branch_on_bit(s, value, bits - 1, taken == GT ? EQ : NE);
    if (!is_constant(s, compare->args[1], bits, 0)) return 0;
    if (taken == GE || taken == LT) return branch_on_bit(s, value, bits - 1, taken == GE ? EQ : NE);

    if (taken == HI) taken = NE;
    if (taken == LS) taken = EQ;
    if (taken != EQ && taken != NE) return 0;
    uint64_t mask;
    LirValue masked = masked_operand(s, value, compare->from, &mask);
    if (!masked) return emit(s, (LirInst){A64_CBZ, .from = compare->from, LIR_ARGS(mapped(s, value)), .high = taken});
    return is_power_of_two(mask) ? branch_on_bit(s, masked, log2_floor(mask), taken) : 0;
}

static LirValue branch_on_comparison(const A64Selector *s, const LirInst *compare, bool is_negated) {
    A64Condition taken = negated_if(is_negated, machine_condition(compare->imm));
    LirValue difference = difference_on_edges(s, compare);
    if (difference) {
        LirValue subtraction = emit_subtraction(s, compare);
        replace_on_edges(s, difference, subtraction);
        return branch_on_flags(s, (A64Test){subtraction, taken});
    }
    LirValue branch = branch_without_flags(s, compare, taken);
    return branch ? branch : branch_on_flags(s, (A64Test){test_comparison(s, compare).setter, taken});
}

LirValue select_branch(const A64Selector *s, const LirInst *inst) {
    A64Plain plain = without_negations(s, inst->args[0]);
    const LirInst *maker = old_inst(s, plain.value);
    if (is_comparison(s, plain.value)) return branch_on_comparison(s, maker, plain.is_negated);
    if (is_own_chain(s, plain.value)) return branch_on_flags(s, test_low_bit(s, inst->args[0], MAX_CHAIN));

    A64Condition taken = negated_if(plain.is_negated, NE);
    bool is_field_of_general = maker->op == LIR_UFIELD && lir_is_int_scalar(old_type(s, maker->args[0]));
    if (is_field_of_general && has_one_use(s, plain.value))
        return branch_on_bit(s, maker->args[0], maker->picks[0].at, taken);
    if (has_constant(s, maker, LIR_AND, LIR_I32, 1)) return branch_on_bit(s, maker->args[0], 0, taken);
    return branch_on_bit(s, plain.value, 0, taken);
}

// What was hoisted out of a later loop has come between. It spoils no flags, but the two can fuse only as neighbours.
static void bring_setter_to_branch(LirFunction *fn, LirBlock *block) {
    const LirInst *exit = lir_inst(fn, block->exit);
    if (exit->op != A64_B_COND) return;
    LirValue setter = exit->args[0];
    int at = block->insts.count - 1;
    while (block->insts.at[at] != setter) at--;
    for (; at + 1 < block->insts.count; at++) block->insts.at[at] = block->insts.at[at + 1];
    block->insts.at[at] = setter;
}

void forget_flag_operands(LirFunction *fn) {
    for (int b = 0; b < fn->blocks.count; b++) bring_setter_to_branch(fn, &fn->blocks.at[b]);
    for (LirValue value = 0; value < fn->insts.count; value++) {
        LirInst *inst = lir_inst(fn, value);
        if (a64_traits(inst->op) & READS_FLAGS) inst->count--;
    }
}
