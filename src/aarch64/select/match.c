// Reading the table of choices: a row's pattern is matched against an old instruction, and the row is emitted.
#include "aarch64/immediates.h"
#include "aarch64/select/choices.h"

enum { POSITION = 3 }; // the bits of a leaf that tell A, B and C apart

bool repeats_lane(const A64Selector *s, LirValue old, int size, LirByte *lane) {
    const LirInst *inst = old_inst(s, old);
    if (inst->op != LIR_LANES || inst->count != 1) return false;
    int first = -1;
    for (int i = 0, count = lir_pick_count(s->old, inst); i < count; i++) {
        if (inst->picks[i].source == PICK_UNDEFINED) continue;
        int start = inst->picks[i].at - (i & (size - 1)); // of the lane that this byte would be from
        bool is_aligned = !(start & (size - 1));
        if (!is_aligned || (first >= 0 && start != first)) return false;
        first = start;
    }
    *lane = (LirByte){inst->args[0], first};
    return true;
}

static LirType operand_type(const LirInst *inst) {
    switch (inst->op) {
    case LIR_SITOFP:
    case LIR_UITOFP:
    case LIR_FPTOSI:
    case LIR_FPTOUI:
    case LIR_FCONVERT:
    case LIR_SWIDEN:
    case LIR_UWIDEN:
    case LIR_FWIDEN:
    case LIR_FNARROW:
    case LIR_SATURATE_SS:
    case LIR_SATURATE_SU: return LIR_TYPE(inst->type.form, inst->from);
    default: return inst->type;
    }
}

// A value is only bits, so its maker may have seen other lanes in it than its user does.
static bool is_made_by(const LirInst *inst, int op, LirType type) {
    return inst->op == op && inst->type.form == type.form && lane_bits(inst->type.lane) == lane_bits(type.lane);
}

// Leaves

// A lane that was widened and then repeated, or repeated and then widened.
static bool repeats_widened_lane(const A64Selector *s, const A64Match *m, LirOp op, LirValue value, LirType type,
                                 LirByte *lane) {
    int size = lane_bytes(type.lane);
    bool was_widened_first = repeats_lane(s, value, size, lane);
    const LirInst *widening = old_inst(s, was_widened_first ? lane->value : value);
    bool is_scalar_conversion =
        op == LIR_FWIDEN && is_made_by(widening, LIR_FCONVERT, LIR_TYPE(FORM_SCALAR, type.lane));
    if (was_widened_first && is_scalar_conversion && lane->byte == 0 && m->from == widening->from) {
        if (!repeats_lane(s, widening->args[0], size / 2, lane)) *lane = (LirByte){widening->args[0]};
        return true;
    }
    if (!is_made_by(widening, op, type) || m->from != widening->from) return false;
    if (!was_widened_first) return repeats_lane(s, widening->args[0], size / 2, lane);

    int half_start = MAX_VECTOR_BYTES / 2 * (int)widening->imm;
    *lane = (LirByte){widening->args[0], half_start + lane->byte / 2};
    return true;
}

static LirOp widening_of(int leaf) {
    if (leaf & SWIDE) return LIR_SWIDEN;
    if (leaf & UWIDE) return LIR_UWIDEN;
    if (leaf & FWIDE) return LIR_FWIDEN;
    return LIR_NOTHING;
}

static bool match_lane(const A64Selector *s, A64Match *m, int leaf, LirValue value, LirType type) {
    int size = lane_bytes(type.lane);
    LirOp widening = widening_of(leaf);
    LirByte lane;
    if (widening) {
        if (!repeats_widened_lane(s, m, widening, value, type, &lane)) return false;
        size /= 2;
    } else if (!repeats_lane(s, value, size, &lane)) {
        return false;
    }
    m->operands[leaf & POSITION] = lane.value;
    m->imm = lane.byte / size;
    return !lir_is_int_scalar(old_type(s, lane.value));
}

static bool match_alternate_lanes(const A64Selector *s, A64Match *m, bool odd, LirValue value, LirType type) {
    const LirInst *inst = old_inst(s, value);
    if (inst->op != LIR_LANES || inst->type.form != FORM_VECTOR) return false;
    int size = lane_bytes(type.lane);
    for (int i = 0; i < MAX_VECTOR_BYTES; i++) {
        LirPick pick = inst->picks[i];
        if (pick.source == PICK_UNDEFINED) continue;
        int byte = (2 * (i / size) + odd) * size + i % size; // among those of A and then B
        LirValue source = inst->args[pick.source];
        LirValue *operand = &m->operands[byte / MAX_VECTOR_BYTES];
        if (pick.at != byte % MAX_VECTOR_BYTES || lir_is_int_scalar(old_type(s, source))) return false;
        if (*operand && *operand != source) return false;
        *operand = source;
    }
    if (!odd) return true;

    // Any register will do for one that neither leaf needs.
    if (!m->operands[0]) m->operands[0] = m->operands[1];
    if (!m->operands[1]) m->operands[1] = m->operands[0];
    return true;
}

// A value from outside a loop is needed on the next trip, and a constant would have to be made again.
static bool is_spent(const A64Selector *s, const LirInst *user, LirValue value) {
    return has_one_use(s, value) && old_inst(s, value)->block == user->block;
}

static bool match_shift_back(A64Match *m, uint64_t amount, int bits) {
    int64_t kept = bits - m->imm;
    if ((int64_t)amount != m->imm || kept < 8 || !is_power_of_two((uint64_t)kept)) return false;
    m->from = int_lane((int)kept);
    return true;
}

static bool match_constant(const A64Selector *s, A64Match *m, A64Leaf leaf, LirValue value, LirType type) {
    int bits = lane_bits(type.lane);
    uint64_t lane;
    if (!lir_constant_lane(s->old, value, bits, &lane)) return false;
    if (leaf == ZERO) return lane == 0;
    if (leaf == ONES) return lane == low_mask(bits);
    if (leaf == SHIFT_BACK) return match_shift_back(m, lane, bits);

    if (leaf == NEGATED_ADD_IMM) lane = zero_extend(-lane, bits);
    m->imm = (int64_t)lane;
    switch (leaf) {
    case ANY_IMM: return true;
    case LOGIC_IMM: return is_logical_immediate(lane, bits);
    case SHIFT_IMM: return lane && lane < (uint64_t)bits;
    default: return type.form == FORM_SCALAR ? is_add_immediate(lane) : lane <= UINT8_MAX;
    }
}

// Inner nodes

// Absorbing an instruction must not bring work into a loop, nor repeat it unless the user does it at no cost.
static bool may_absorb(const A64Selector *s, const LirInst *user, LirValue value) {
    const LirInst *inst = old_inst(s, value);
    if (lir_is_widening(inst->op) || inst->op == LIR_VSCALE) return true;
    if (inst->block != user->block) return false;
    if (inst->op == LIR_SHL && old_inst(s, inst->args[0])->op == LIR_VSCALE) return false; // it is one instruction
    if (inst->op == LIR_FMUL && !(inst->may_fuse && user->may_fuse)) return false;
    bool is_free = inst->op == LIR_SHL || inst->op == LIR_XOR || inst->op == LIR_FNEG;
    return is_free || has_one_use(s, value);
}

// An instruction widens the same half of all its operands.
static bool agrees_on_widening(A64Match *m, const LirInst *widening) {
    if (m->half != NO_HALF) return m->half == widening->imm && m->from == widening->from;
    m->half = (int)widening->imm;
    m->from = widening->from;
    return true;
}

// What has no sign bit set is widened alike with the sign and without.
static bool could_be_signed_widening(const A64Selector *s, LirValue value, LirType type) {
    const LirInst *inst = old_inst(s, value);
    return is_made_by(inst, LIR_UWIDEN, type) && facts_fit(old_facts(s, value, type), lane_bits(inst->from), true);
}

static bool match_operands(const A64Selector *s, A64Match *m, const LirInst *inst);

static bool match_node(const A64Selector *s, A64Match *m, const LirInst *user, LirValue value) {
    int node = *m->next++;
    LirType type = operand_type(user);
    if (node >= ZERO) return match_constant(s, m, node, value, type);
    if (node >= EVENS) return match_alternate_lanes(s, m, node == ODDS, value, type);
    if (node == CONDITION) return is_own_condition(s, value);
    if (node >= A && node & LANE) return match_lane(s, m, node, value, type);
    if (node >= A) {
        if (node & SPENT && !is_spent(s, user, value)) return false;
        LirValue *operand = &m->operands[node & POSITION];
        if (*operand && *operand != value) return false;
        *operand = value;
        m->negates_last = node & NEGATED;
        return true;
    }
    const LirInst *inst = old_inst(s, value);
    bool fits = is_made_by(inst, node, type) || (node == LIR_SWIDEN && could_be_signed_widening(s, value, type));
    if (!fits || !may_absorb(s, user, value)) return false;
    if (lir_is_widening(node) && !agrees_on_widening(m, inst)) return false;
    return match_operands(s, m, inst);
}

// Leaves `m` as it was if they do not match.
static bool match_in_order(const A64Selector *s, A64Match *m, const LirInst *inst, const int *order) {
    A64Match tried = *m;
    for (int i = 0; i < inst->count; i++) {
        int position = order[i];
        if (!match_node(s, &tried, inst, inst->args[position])) return false;
    }
    *m = tried;
    return true;
}

static bool match_operands(const A64Selector *s, A64Match *m, const LirInst *inst) {
    if (match_in_order(s, m, inst, (int[]){0, 1, 2})) return true;
    if (lir_op_is(inst->op, LIR_FACTORS_COMMUTE)) return match_in_order(s, m, inst, (int[]){0, 2, 1});
    return lir_op_is(inst->op, LIR_COMMUTES) && match_in_order(s, m, inst, (int[]){1, 0, 2});
}

// Rows

static bool suits_type(const A64Choice *choice, LirType type) {
    return choice->types & OF_FORM(type.form, 1 << type.lane);
}

static bool is_allowed(const A64Choice *choice, unsigned features, LirType type, int detail) {
    bool detail_is_opcode = choice->details & IS_OPCODE;
    bool has_half = type.lane == LANE_F16 || (!detail_is_opcode && detail == LANE_F16);
    unsigned needed = choice->features & ~HALF;
    if (choice->features & HALF && has_half) needed |= FEATURE_FP16;
    if (needed & ~features) return false;

    if (detail_is_opcode) return choice->details == REDUCES_BY((uint64_t)detail);
    return !choice->details || choice->details >> detail & 1;
}

// The pattern's first node that not every value matches, or 0. It stands for an operand of the root.
static int first_demand(const A64Choice *choice) {
    const uint16_t *node = choice->pattern;
    while ((*node & ~(POSITION | NEGATED)) == A) node++;
    return *node;
}

static bool takes_any_operands(const A64Choice *choice) {
    return choice->instruction != MAY_DO && !first_demand(choice);
}

// Most rows fail at their first demand, which is quickly seen.
static bool may_fit(const A64Selector *s, const A64Choice *choice, const LirInst *inst) {
    int wanted = first_demand(choice);
    if (wanted >= ZERO) wanted = LIR_CONST;
    if (wanted == EVENS || (wanted & ~POSITION) == A + LANE) wanted = LIR_LANES;
    if (!wanted || wanted >= A) return true;
    for (int i = 0; i < inst->count; i++)
        if (old_inst(s, inst->args[i])->op == wanted) return true;
    return false;
}

// The plain rows are the last.
bool table_has(unsigned features, LirOp op, LirType type, int detail) {
    for (int i = a64_choices[op].count - 1; i >= 0; i--) {
        const A64Choice *choice = &a64_choices[op].at[i];
        if (suits_type(choice, type) && is_allowed(choice, features, type, detail) && takes_any_operands(choice))
            return true;
    }
    return false;
}

// Whether a row's pattern and features fit an old value.
static bool choice_fits(const A64Selector *s, const A64Choice *choice, LirValue old, LirType type, A64Match *m) {
    const LirInst *inst = old_inst(s, old);
    bool is_reduction = inst->op == LIR_REDUCE;
    bool picks_half = lir_is_widening(inst->op) || inst->op == LIR_ZIP || inst->op == LIR_UNZIP;
    *m = (A64Match){old, .half = picks_half ? (int)inst->imm : NO_HALF, .from = inst->from, .next = choice->pattern};
    if (!match_operands(s, m, inst)) return false;
    return is_allowed(choice, s->features, type, is_reduction ? (int)inst->imm : m->from);
}

// The first operand makes the low half, and the second the high one.
static LirValue emit_narrowing(const A64Selector *s, LirInst inst) {
    LirValue high_source = inst.args[1];
    inst.count = 1;
    LirValue low = emit(s, inst);
    if (new_inst(s, high_source)->op == LIR_UNDEF) return low;
    return emit(s, (LirInst){inst.op, inst.type, inst.from, LIR_ARGS(low, high_source), .imm = inst.imm, .high = 1});
}

static LirValue emit_match(const A64Selector *s, A64Op op, const A64Match *m) {
    LirType type = old_type(s, m->root);
    LirValue args[MAX_REGISTER_OPERANDS] = {0};
    LirInst inst = {op, type, m->from, .args = args, .imm = m->imm, .high = m->half == 1};
    for (; inst.count < COUNT_OF(m->operands) && m->operands[inst.count]; inst.count++)
        args[inst.count] = mapped(s, m->operands[inst.count]);

    if (m->negates_last) args[1] = emit(s, (LirInst){A64_NEG, type, LIR_ARGS(args[1])});
    if (a64_traits(op) & GOVERNED) args[inst.count++] = all_true(s);
    return a64_traits(op) & NARROWS ? emit_narrowing(s, inst) : emit(s, inst);
}

LirValue select_by_table(const A64Selector *s, LirValue old) {
    const LirInst *inst = old_inst(s, old);
    LirType type = inst->type;
    if (inst->op == LIR_REDUCE && inst->count == 2) type.form = FORM_SCALABLE; // it goes by the type of its operand

    A64Choices choices = a64_choices[inst->op];
    for (const A64Choice *choice = choices.at; choice < choices.at + choices.count; choice++) {
        A64Match m;
        if (!suits_type(choice, type) || !may_fit(s, choice, inst) || !choice_fits(s, choice, old, type, &m)) continue;
        LirValue value = choice->by ? choice->by(s, &m) : emit_match(s, choice->instruction, &m);
        if (!value) continue;
        s->notes[old].choice = 1U << (choice - choices.at);
        return value;
    }
    return 0;
}

void put_unchosen_rows(Buffer *out, const A64ChoiceSet *chosen) {
    for (int op = 0; op < LIR_FIRST_TARGET_OP; op++)
        for (int row = 0; row < a64_choices[op].count; row++)
            if (!(chosen->of_op[op] >> row & 1))
                put_format(out, "never chosen: row %d for %s\n", row + 1, lir_neutral_ops[op].name);
}
