// What is known of the result of each opcode that is not plain arithmetic on two integers.
//
//   %b:v.i16 = uwiden %a:v.i8     Every lane of %b is from 0 to 255, or less if that is known of %a.
#include "lir/analysis/facts.h"
#include "dialect/nvgpu.h"
#include "lir/rules/rules.h"

// The architecture's limit: 2048 bits.
enum { MAX_VSCALE = 16 };

static int width_of(const LirInst *inst) { return lane_bits(inst->type.lane); }
static LirLaneFacts in_every_lane(IntFacts facts) { return (LirLaneFacts){facts, ALL_BYTES}; }

static LirLaneFacts either_operand(const LirFunction *fn, LirValue a, LirValue b, LirType type) {
    LirLaneFacts first = lir_lane_facts(fn, a, type);
    LirLaneFacts second = lir_lane_facts(fn, b, type);
    return (LirLaneFacts){facts_either(first.of_each, second.of_each), first.bytes & second.bytes};
}

LirLaneFacts facts_as_promised(const LirFunction *fn, const LirInst *inst) {
    (void)fn;
    return in_every_lane(inst->promise ? *inst->promise : facts_any(width_of(inst)));
}

LirLaneFacts facts_of_field(const LirFunction *fn, const LirInst *inst) {
    bool is_an_integer = lir_is_int_scalar(inst->type) && inst->picks[0].source != PICK_UNDEFINED;
    if (!is_an_integer || inst->imm > width_of(inst)) return in_every_lane(facts_any(width_of(inst)));
    IntFacts field = lir_facts(fn, inst->args[0], inst->picks[0].at, (int)inst->imm);
    return in_every_lane(facts_extended(field, width_of(inst), inst->op == LIR_SFIELD));
}

// The least integer is its own absolute value.
LirLaneFacts facts_of_abs(const LirFunction *fn, const LirInst *inst) {
    LirLaneFacts operand = lir_lane_facts(fn, inst->args[0], inst->type);
    IntFacts any = facts_any(width_of(inst));
    if (operand.of_each.low == any.low) return in_every_lane(any);
    operand.of_each = facts_between(0, max64(-operand.of_each.low, operand.of_each.high), any.width);
    return operand;
}

LirLaneFacts facts_of_count(const LirFunction *fn, const LirInst *inst) {
    (void)fn;
    return in_every_lane(facts_between(0, width_of(inst), width_of(inst)));
}

LirLaneFacts facts_of_compare(const LirFunction *fn, const LirInst *inst) {
    (void)fn;
    int64_t truth = inst->type.form == FORM_SCALAR ? 1 : -1;
    return in_every_lane(facts_between(min64(truth, 0), max64(truth, 0), width_of(inst)));
}

// A vector's condition may pick bit by bit, so a lane counts only if that is all ones or all zeros.
LirLaneFacts facts_of_select(const LirFunction *fn, const LirInst *inst) {
    LirLaneFacts facts = either_operand(fn, inst->args[1], inst->args[2], inst->type);
    if (inst->type.form != FORM_VECTOR) return facts;
    LirLaneFacts condition = lir_lane_facts(fn, inst->args[0], inst->type);
    if (facts_fit(condition.of_each, 1, true))
        facts.bytes &= condition.bytes;
    else
        facts.of_each = facts_of_bits(facts.of_each.zeros, facts.of_each.ones, width_of(inst));
    return facts;
}

LirLaneFacts facts_of_widen(const LirFunction *fn, const LirInst *inst) {
    LirType narrow = LIR_TYPE(inst->type.form, inst->from);
    bool is_signed = inst->op == LIR_SWIDEN;
    if (narrow.form == FORM_SCALABLE)
        return in_every_lane(facts_extended(lir_facts_of_all(fn, inst->args[0], narrow), width_of(inst), is_signed));

    LirLaneFacts source = lir_lane_facts(fn, inst->args[0], narrow);
    LirLaneFacts facts = {facts_extended(source.of_each, width_of(inst), is_signed)};
    int half = fn->target->vector_bytes / 2;
    for (int byte = 0; byte < half; byte++)
        if (source.bytes >> (inst->imm * half + byte) & 1) facts.bytes |= 3U << 2 * byte;
    return facts;
}

// Of an opcode whose every lane is a lane of its first or its last operand.
LirLaneFacts facts_of_moved_lanes(const LirFunction *fn, const LirInst *inst) {
    IntFacts first = lir_facts_of_all(fn, inst->args[0], inst->type);
    return in_every_lane(facts_either(first, lir_facts_of_all(fn, inst->args[inst->count - 1], inst->type)));
}

// Of a dot product or an MMLA of bytes: each lane of the accumulator gains four or eight products.
LirLaneFacts facts_of_products(const LirFunction *fn, const LirInst *inst) {
    LirType bytes = LIR_TYPE(inst->type.form, inst->type.form == FORM_SCALAR ? LANE_I32 : LANE_I8);
    if (inst->from != LANE_I8 || bytes.lane != LANE_I8) return in_every_lane(facts_any(width_of(inst)));
    bool first_has_sign = inst->op == LIR_SDOT || inst->op == LIR_SMMLA;
    bool second_has_sign = inst->op != LIR_UDOT && inst->op != LIR_UMMLA;
    IntFacts first = facts_extended(lir_facts_of_all(fn, inst->args[1], bytes), 32, first_has_sign);
    IntFacts second = facts_extended(lir_facts_of_all(fn, inst->args[2], bytes), 32, second_has_sign);
    IntFacts sum = facts_mul(first, second);
    for (int count = lir_op_is(inst->op, LIR_MAKES_TILE) ? 8 : 4; count > 1; count /= 2) sum = facts_add(sum, sum);
    return in_every_lane(facts_add(lir_facts_of_all(fn, inst->args[0], inst->type), sum));
}

LirLaneFacts facts_of_splat(const LirFunction *fn, const LirInst *inst) {
    return in_every_lane(lir_facts(fn, inst->args[0], 0, width_of(inst)));
}

LirLaneFacts facts_of_vscale(const LirFunction *fn, const LirInst *inst) {
    (void)fn, (void)inst;
    return in_every_lane(facts_between(1, MAX_VSCALE, 64));
}

LirLaneFacts facts_of_iota(const LirFunction *fn, const LirInst *inst) {
    (void)fn;
    int lanes = MAX_VSCALE * MAX_VECTOR_BYTES / lane_bytes(inst->type.lane);
    return in_every_lane(facts_between(0, lanes - 1, width_of(inst)));
}

// The limits are those of every GPU that has PTX.
LirLaneFacts facts_of_grid(const LirFunction *fn, const LirInst *inst) {
    enum { MAX_THREADS = 1024, MAX_SHARED_BYTES = 1 << 24, MAX_BLOCKS_ACROSS = 65535 };
    (void)fn;
    if (inst->high) return in_every_lane(facts_between(0, (int64_t)inst->high - 1, 32));
    if (inst->imm == GRID_LANE_ID) return in_every_lane(facts_between(0, WARP_SIZE - 1, 32));
    if (inst->imm == GRID_LAUNCH_BYTES) return in_every_lane(facts_between(0, MAX_SHARED_BYTES, 32));

    int64_t axis = inst->imm % 3;
    int64_t most_blocks = axis == 0 ? INT32_MAX : MAX_BLOCKS_ACROSS;
    switch (inst->imm - axis) {
    case GRID_THREAD_ID: return in_every_lane(facts_between(0, MAX_THREADS - 1, 32));
    case GRID_BLOCK_SIZE: return in_every_lane(facts_between(1, MAX_THREADS, 32));
    case GRID_BLOCK_ID: return in_every_lane(facts_between(0, most_blocks - 1, 32));
    default: return in_every_lane(facts_between(1, most_blocks, 32));
    }
}
