#include "lir/analysis/facts.h"

#include "lir/builder.h"

// A question looks this far back, which bounds the stack. Answers are kept, so the next one starts from there.
enum { MAX_DEPTH = 24 };

typedef struct {
    LirValue value;
    int width; // of the lanes
    LirLaneFacts facts;
} Answer;

static bool answers(const void *answer, const void *question) {
    const Answer *a = answer;
    const Answer *b = question;
    return a->value == b->value && a->width == b->width;
}

static LirLaneFacts nothing_known(int width) { return (LirLaneFacts){facts_any(width), ALL_BYTES}; }

static LirLaneFacts by_arithmetic(const LirFunction *fn, const LirInst *inst, FactsArithmetic *arithmetic) {
    LirLaneFacts a = lir_lane_facts(fn, inst->args[0], inst->type);
    LirLaneFacts b = lir_lane_facts(fn, inst->args[1], inst->type);
    return (LirLaneFacts){arithmetic(a.of_each, b.of_each), a.bytes & b.bytes};
}

static LirLaneFacts by_row(const LirFunction *fn, const LirInst *inst) {
    const LirOpRow *row = &lir_neutral_ops[inst->op];
    return row->facts ? row->facts(fn, inst) : by_arithmetic(fn, inst, row->arithmetic);
}

// A constant and a shuffle have no lanes of their own, so each of those that are asked about is looked at.
static LirLaneFacts lane_by_lane(const LirFunction *fn, LirValue value, int width) {
    LirLaneFacts all = {facts_any(width)};
    int size = width / 8;
    for (int byte = 0; byte + size <= lir_bytes(fn->target, lir_type(fn, value)); byte += size) {
        if (!lir_byte_source(fn, value, byte).value) continue;
        IntFacts lane = lir_facts(fn, value, 8 * byte, width);
        all.of_each = all.bytes ? facts_either(all.of_each, lane) : lane;
        all.bytes |= (ByteSet)(low_mask(size) << byte);
        if (facts_say_nothing(all.of_each)) break;
    }
    return all;
}

static bool has_own_facts(const LirInst *inst) {
    if (inst->op >= LIR_FIRST_TARGET_OP || inst->type.form == FORM_PREDICATE) return false;
    return lir_neutral_ops[inst->op].facts || lir_neutral_ops[inst->op].arithmetic;
}

static LirLaneFacts facts_of_lanes(const LirFunction *fn, LirValue value, int width) {
    const LirInst *inst = lir_inst(fn, value);
    bool is_bytes = inst->op == LIR_LANES || (inst->op == LIR_CONST && inst->type.form != FORM_PREDICATE);
    LirKnowledge *known = fn->knowledge;
    if ((!is_bytes && !has_own_facts(inst)) || known->is_ignored) return nothing_known(width);

    Answer answer = {value, width};
    uint64_t hash = hash_word((uint64_t)width << 32, (uint64_t)value);
    const Answer *kept = table_find(&known->answers, hash, answers, &answer);
    if (kept) return kept->facts;
    if (known->depth == MAX_DEPTH) return nothing_known(width);

    known->depth++;
    bool has_such_lanes = !is_bytes && width == lane_bits(inst->type.lane);
    answer.facts = has_such_lanes ? by_row(fn, inst) : lane_by_lane(fn, value, width);
    known->depth--;
    if (!answer.facts.bytes || facts_say_nothing(answer.facts.of_each)) answer.facts = nothing_known(width);
    table_add(fn->arena, &known->answers, hash, COPY_ARRAY(fn->arena, Answer, &answer, 1));
    return answer.facts;
}

static IntFacts part_of_constant(const LirInst *constant, int at, int width) {
    if (constant->type.form == FORM_SCALABLE) at %= lane_bits(constant->type.lane);
    uint64_t word = at < 64 ? (uint64_t)constant->imm : constant->high;
    return facts_exactly(word >> at % 64, width);
}

// How many of these bits, from the first, lie side by side in one lane of the value that made them. That is `*first`.
static int bits_together(const LirFunction *fn, LirValue value, int at, int width, LirByte *first) {
    *first = lir_byte_source(fn, value, at / 8);
    int lane = lane_bytes(lir_type(fn, first->value).lane);
    int bytes = 1;
    while (8 * bytes < at % 8 + width && (first->byte + bytes) % lane) {
        LirByte next = lir_byte_source(fn, value, at / 8 + bytes);
        if (next.value != first->value || next.byte != first->byte + bytes) break;
        bytes++;
    }
    return (int)min64(width, 8 * bytes - at % 8);
}

// Of bits that lie in one lane of a value that is no shuffle.
static IntFacts facts_in_lane(const LirFunction *fn, LirValue value, int at, int width) {
    const LirInst *inst = lir_inst(fn, value);
    if (inst->op == LIR_CONST && inst->type.form != FORM_PREDICATE) return part_of_constant(inst, at, width);
    if (!has_own_facts(inst)) return facts_any(width);
    int lane = lane_bits(inst->type.lane);
    LirLaneFacts lanes = facts_of_lanes(fn, value, lane);
    return lanes.bytes >> at / 8 & 1 ? facts_of_part(lanes.of_each, at % lane, width) : facts_any(width);
}

IntFacts lir_facts(const LirFunction *fn, LirValue value, int at, int width) {
    const LirInst *inst = lir_inst(fn, value);
    if (inst->op != LIR_LANES && inst->op != LIR_CONST && !has_own_facts(inst)) return facts_any(width);
    if (inst->op != LIR_LANES && !at && width == lane_bits(inst->type.lane)) return facts_in_lane(fn, value, 0, width);

    LirByte first;
    int together = bits_together(fn, value, at, width, &first);
    IntFacts low = facts_in_lane(fn, first.value, 8 * first.byte + at % 8, together);
    if (together == width) return low;
    IntFacts high = lir_facts(fn, value, at + together, width - together);
    return facts_of_bits(low.zeros | high.zeros << together, low.ones | high.ones << together, width);
}

LirLaneFacts lir_lane_facts(const LirFunction *fn, LirValue value, LirType type) {
    int width = lane_bits(type.lane);
    if (type.form == FORM_SCALAR) return (LirLaneFacts){lir_facts(fn, value, 0, width), ALL_BYTES};
    uint64_t lane;
    bool fills_register = lir_type(fn, value).form == type.form;
    if (fills_register && type.form != FORM_PREDICATE && lir_constant_lane(fn, value, width, &lane))
        return (LirLaneFacts){facts_exactly(lane, width), ALL_BYTES};

    LirLaneFacts facts = facts_of_lanes(fn, value, width);
    if (!fills_register) facts.bytes &= (ByteSet)low_mask(lir_bytes(fn->target, lir_type(fn, value)));
    return facts;
}

IntFacts lir_facts_of_all(const LirFunction *fn, LirValue value, LirType type) {
    LirLaneFacts facts = lir_lane_facts(fn, value, type);
    bool leaves_none_out = !zero_extend(~(uint64_t)facts.bytes, lir_bytes(fn->target, type));
    return leaves_none_out ? facts.of_each : facts_any(facts.of_each.width);
}

void lir_promise(LirFunction *fn, LirValue value, IntFacts facts) {
    lir_inst(fn, value)->promise = COPY_ARRAY(fn->arena, IntFacts, &facts, 1);
}
