// Reading the table of choices: a row's pattern is matched against an old instruction, and the row is emitted.
#include "aarch64/select/choices.h"
#include "aarch64/immediates.h"
#include "aarch64/select/select.h"

enum { NO_HALF = -1 };
enum { POSITION = 3 }; // the bits of a leaf that tell A, B and C apart

typedef struct {
    const uint16_t *next; // node of the pattern
    LirValue operands[3]; // old values
    bool negates_last;
    int64_t imm;
    int half; // that the widenings agree on
    uint8_t from;
} Match;

bool repeats_lane(const Selector *s, LirValue old, int size, LirByte *lane) {
    const LirInst *inst = old_inst(s, old);
    if (inst->op != LIR_LANES || inst->count != 1) return false;
    *lane = (LirByte){inst->args[0], -1};
    for (int i = 0, count = lir_pick_count(s->old, inst); i < count; i++) {
        if (inst->picks[i].source == PICK_UNDEFINED) continue;
        int start = inst->picks[i].at - (i & (size - 1));
        if (start & (size - 1) || (lane->byte >= 0 && start != lane->byte)) return false;
        lane->byte = start;
    }
    return true;
}

static bool is_widening(int op) { return op == LIR_SWIDEN || op == LIR_UWIDEN || op == LIR_FWIDEN; }

static LirType operand_type(const LirInst *inst) {
    bool has_from = inst->op >= LIR_SITOFP && inst->op <= LIR_SATURATE_SU;
    return has_from ? LIR_TYPE(inst->type.form, inst->from) : inst->type;
}

static bool is_made_by(const LirInst *inst, int op, LirType type) {
    return inst->op == op && inst->type.form == type.form && lane_bits(inst->type.lane) == lane_bits(type.lane);
}

static bool agrees_on_widening(Match *m, const LirInst *widening) {
    if (m->half != NO_HALF && (m->half != widening->imm || m->from != widening->from)) return false;
    m->half = (int)widening->imm;
    m->from = widening->from;
    return true;
}

// A lane that was widened and then repeated, or repeated and then widened.
static bool repeats_widened_lane(const Selector *s, const Match *m, LirOp op, LirValue value, LirType type,
                                 LirByte *lane) {
    int size = lane_bits(type.lane) / 8;
    bool was_widened_first = repeats_lane(s, value, size, lane);
    const LirInst *widening = old_inst(s, was_widened_first ? lane->value : value);
    if (!is_made_by(widening, op, type) || m->from != widening->from) return false;
    if (!was_widened_first) return repeats_lane(s, widening->args[0], size / 2, lane);
    *lane = (LirByte){widening->args[0], 8 * (int)widening->imm + lane->byte / 2};
    return true;
}

static bool match_lane(const Selector *s, Match *m, int leaf, LirValue value, LirType type) {
    int size = lane_bits(type.lane) / 8;
    LirOp widening = leaf & SWIDE ? LIR_SWIDEN : leaf & UWIDE ? LIR_UWIDEN : leaf & FWIDE ? LIR_FWIDEN : LIR_NOTHING;
    LirByte lane;
    if (widening ? !repeats_widened_lane(s, m, widening, value, type, &lane) : !repeats_lane(s, value, size, &lane))
        return false;
    m->operands[leaf & POSITION] = lane.value;
    m->imm = lane.byte / (widening ? size / 2 : size);
    return !lir_is_int_scalar(lir_type(s->old, lane.value));
}

static bool match_alternate_lanes(const Selector *s, Match *m, bool odd, LirValue value, LirType type) {
    const LirInst *inst = old_inst(s, value);
    if (inst->op != LIR_LANES || inst->type.form != FORM_VECTOR) return false;
    for (int i = 0, size = lane_bits(type.lane) / 8; i < MAX_VECTOR_BYTES; i++) {
        if (inst->picks[i].source == PICK_UNDEFINED) continue;
        int byte = (2 * (i / size) + odd) * size + i % size;
        LirValue source = inst->args[inst->picks[i].source], *operand = &m->operands[byte / MAX_VECTOR_BYTES];
        if (inst->picks[i].at != byte % MAX_VECTOR_BYTES || (*operand && *operand != source)) return false;
        if (lir_is_int_scalar(lir_type(s->old, source))) return false;
        *operand = source;
    }
    for (int side = 0; odd && side < 2; side++)
        if (!m->operands[side]) m->operands[side] = m->operands[!side];
    return true;
}

static bool match_constant(const Selector *s, Match *m, Leaf leaf, LirValue value, LirType type) {
    int bits = lane_bits(type.lane);
    uint64_t lane;
    if (!lir_constant_lane(s->old, value, bits, &lane)) return false;
    if (leaf == ZERO || leaf == ONES) return lane == (leaf == ZERO ? 0 : low_mask(bits));
    if (leaf == SHIFT_BACK) {
        int64_t kept = bits - m->imm;
        if ((int64_t)lane != m->imm || kept < 8 || !is_power_of_two((uint64_t)kept)) return false;
        m->from = int_lane((int)kept);
        return true;
    }
    if (leaf == NEGATED_ADD_IMM) lane = zero_extend(-lane, bits);
    m->imm = (int64_t)lane;
    if (leaf == LOGIC_IMM) return is_logical_immediate(lane, bits);
    if (leaf == SHIFT_IMM) return lane && lane < (uint64_t)bits;
    return type.form == FORM_SCALAR ? is_add_immediate(lane) : lane <= UINT8_MAX;
}

// Absorbing an instruction must not repeat its work, or bring it into a loop. Widening costs its user nothing.
static bool may_absorb(const Selector *s, const LirInst *user, LirValue value) {
    const LirInst *inst = old_inst(s, value);
    if (is_widening(inst->op)) return true;
    if (inst->block != user->block) return false;
    if (inst->op == LIR_FMUL && !(inst->may_fuse && user->may_fuse)) return false;
    return inst->op == LIR_SHL || inst->op == LIR_XOR || inst->op == LIR_FNEG || s->uses[value].count == 1;
}

static bool match_operands(const Selector *s, Match *m, const LirInst *inst);

static bool match_node(const Selector *s, Match *m, const LirInst *user, LirValue value) {
    int node = *m->next++;
    LirType type = operand_type(user);
    if (node >= ZERO) return match_constant(s, m, node, value, type);
    if (node >= EVENS) return match_alternate_lanes(s, m, node == ODDS, value, type);
    if (node >= A && node & LANE) return match_lane(s, m, node, value, type);
    if (node >= A) {
        m->operands[node & POSITION] = value;
        m->negates_last = node & NEGATED;
        return true;
    }
    const LirInst *inst = old_inst(s, value);
    if (!is_made_by(inst, node, type) || !may_absorb(s, user, value)) return false;
    return (!is_widening(node) || agrees_on_widening(m, inst)) && match_operands(s, m, inst);
}

static bool match_operands(const Selector *s, Match *m, const LirInst *inst) {
    int orders = lir_op_info(s->old, inst->op).flags & LIR_COMMUTES ? 2 : 1;
    for (int swap = 0; swap < orders; swap++) {
        Match tried = *m;
        int i = 0;
        while (i < inst->count && match_node(s, &tried, inst, inst->args[i < 2 ? i ^ swap : i])) i++;
        if (i < inst->count) continue;
        *m = tried;
        return true;
    }
    return false;
}

static bool suits_type(const Choice *choice, LirType type) {
    return choice->types & OF_FORM(type.form, 1 << type.lane);
}

static bool is_allowed(const Choice *choice, unsigned features, LirOp op, LirType type, int detail) {
    unsigned needed = choice->features & ~HALF;
    if (choice->features & HALF && (type.lane == LANE_F16 || (op != LIR_REDUCE && detail == LANE_F16)))
        needed |= FEATURE_FP16;
    return !(needed & ~features) && (!choice->details || choice->details >> detail & 1);
}

// Only a row whose operands may be any values counts.
bool table_has(unsigned features, LirOp op, LirType type, int detail) {
    for (int i = a64_choices[op].count - 1; i >= 0; i--) {
        const Choice *choice = &a64_choices[op].at[i];
        if (!suits_type(choice, type) || !is_allowed(choice, features, op, type, detail)) continue;
        const uint16_t *node = choice->pattern;
        while ((*node & ~(POSITION | NEGATED)) == A) node++;
        if (!*node) return true;
    }
    return false;
}

static LirValue emit_match(const Selector *s, const LirInst *old, int op, const Match *m) {
    LirValue args[MAX_REGISTER_OPERANDS];
    LirInst inst = {(uint16_t)op, old->type, m->from, .args = args, .imm = m->imm, .high = m->half == 1};
    for (; inst.count < COUNT_OF(m->operands) && m->operands[inst.count]; inst.count++)
        args[inst.count] = mapped(s, m->operands[inst.count]);
    if (m->negates_last) args[1] = emit(s, (LirInst){A64_NEG, old->type, LIR_ARGS(args[1])});
    if (a64_instruction(op)->flags & GOVERNED) args[inst.count++] = all_true(s);
    if (!(a64_instruction(op)->flags & NARROWS)) return emit(s, inst);

    // The first operand makes the low half, and the second the high one.
    inst.count = 1;
    args[0] = emit(s, inst);
    inst.count = 2;
    inst.high = 1;
    return new_inst(s, args[1])->op == LIR_UNDEF ? args[0] : emit(s, inst);
}

LirValue select_by_table(const Selector *s, LirValue old) {
    const LirInst *inst = old_inst(s, old);
    bool is_reduction = inst->op == LIR_REDUCE;
    bool picks_half = is_widening(inst->op) || inst->op == LIR_ZIP || inst->op == LIR_UNZIP;
    LirType type = is_reduction && inst->count == 2 ? LIR_TYPE(FORM_SCALABLE, inst->type.lane) : inst->type;
    for (int i = 0; i < a64_choices[inst->op].count; i++) {
        const Choice *choice = &a64_choices[inst->op].at[i];
        Match m = {choice->pattern, .half = picks_half ? (int)inst->imm : NO_HALF, .from = inst->from};
        if (suits_type(choice, type) && match_operands(s, &m, inst) &&
            is_allowed(choice, s->features, inst->op, type, is_reduction ? (int)inst->imm : m.from))
            return emit_match(s, inst, choice->instruction, &m);
    }
    return 0;
}
