// Folding of the instructions that move lanes, and of predicates.
//
//   zip (unzip a, b #0), (unzip a, b #1) #0   is   a
#include "lir/analysis/facts.h"
#include "lir/analysis/sums.h"
#include "lir/rules/rules.h"

// The even lanes of a register's two widened halves are its own lanes.
static LirValue fold_unzip_of_widened(const LirFunction *fn, const LirInst *inst) {
    const LirInst *low = lir_inst(fn, inst->args[0]);
    const LirInst *high = lir_inst(fn, inst->args[1]);
    bool is_widening = low->op == LIR_SWIDEN || low->op == LIR_UWIDEN;
    if (inst->imm || !is_widening || high->op != low->op || low->imm || !high->imm) return 0;
    int bits = lane_bits(inst->type.lane);
    bool is_whole = low->args[0] == high->args[0] && lane_bits(low->from) == bits && lane_bits(high->from) == bits;
    return is_whole ? low->args[0] : 0;
}

// Zipping the two halves of an unzip gives back its operands, and the other way round.
LirValue fold_zip(LirBuilder *b, LirInst *inst) {
    LirOp inverse = inst->op == LIR_ZIP ? LIR_UNZIP : LIR_ZIP;
    const LirInst *low = made_by(b->fn, inst->args[0], inverse, inst->type);
    const LirInst *high = made_by(b->fn, inst->args[1], inverse, inst->type);
    if (!low || low->imm) return inst->op == LIR_UNZIP ? fold_unzip_of_widened(b->fn, inst) : 0;

    bool is_other_half = high && high->imm && low->args[0] == high->args[0] && low->args[1] == high->args[1];
    bool is_free = lir_inst(b->fn, inst->args[1])->op == LIR_UNDEF;
    return is_other_half || is_free ? low->args[inst->imm] : 0;
}

// Whether the bytes from `start` of a value are those from `first` on, starting again after `period` of them.
static bool half_follows(const LirFunction *fn, LirByte start, LirByte first, int period) {
    for (int i = 0; i < fn->target->vector_bytes / 2; i++) {
        LirByte byte = lir_byte_source(fn, start.value, start.byte + i);
        if (byte.value && (byte.value != first.value || byte.byte != first.byte + i % period)) return false;
    }
    return true;
}

static bool converts_scalars(const LirTarget *target, const LirInst *widening) {
    return target->has(target, LIR_FCONVERT, LIR_TYPE(FORM_SCALAR, widening->type.lane), widening->from);
}

// A float that is repeated is converted once, and then repeated: its users can often take it by lane.
static LirValue convert_then_repeat(LirBuilder *b, const LirInst *widening, LirByte first) {
    LirByte bytes[MAX_VECTOR_BYTES] = {0};
    for (int i = 0; i < lane_bytes(widening->from); i++) bytes[i] = (LirByte){first.value, first.byte + i};
    LirValue narrow = lir_lanes(b, LIR_TYPE(FORM_SCALAR, widening->from), bytes);
    LirType scalar = LIR_TYPE(FORM_SCALAR, widening->type.lane);
    LirValue wide = lir_emit(b, (LirInst){LIR_FCONVERT, scalar, widening->from, LIR_ARGS(narrow)});
    for (int i = 0; i < MAX_VECTOR_BYTES; i++) bytes[i] = (LirByte){wide, i % lane_bytes(scalar.lane)};
    return lir_lanes(b, widening->type, bytes);
}

// Half of the first n lanes is one instruction of its own, where unpacking takes a chain of them.
static LirValue fold_half_of_while(LirBuilder *b, const LirInst *inst) {
    const LirInst *whole = lir_inst(b->fn, inst->args[0]);
    if (whole->op != LIR_WHILE || whole->type.lane != inst->from) return 0;
    LirValue first = whole->args[0];
    LirValue bound = whole->args[1];
    if (!facts_fit(lir_word_facts(b->fn, first), 32, false)) return 0;
    if (inst->imm) {
        LirValue vscale = lir_emit(b, (LirInst){LIR_VSCALE, LIR_I64});
        LirValue lanes = lir_constant(b, LIR_I64, MAX_VECTOR_BYTES / (uint64_t)lane_bytes(inst->type.lane));
        first = lir_binary(b, LIR_ADD, LIR_I64, first, lir_binary(b, LIR_MUL, LIR_I64, vscale, lanes));
    }
    return lir_binary(b, LIR_WHILE, inst->type, first, bound);
}

// Widening reads half a vector. If that half is the half of another, or one lane over and over, the shuffle is simpler.
LirValue fold_widen(LirBuilder *b, LirInst *inst) {
    const LirFunction *fn = b->fn;
    if (inst->type.form == FORM_PREDICATE) return fold_half_of_while(b, inst);
    if (inst->type.form != FORM_VECTOR || lir_inst(fn, inst->args[0])->op != LIR_LANES) return 0;
    int half = fn->target->vector_bytes / 2;
    int size = lane_bytes(inst->from);
    LirByte start = {inst->args[0], (int)inst->imm * half};
    LirByte first = lir_byte_source(fn, start.value, start.byte);
    if (!first.value) return 0;

    bool starts_a_half = first.byte % half == 0 && lir_type(fn, first.value).form == FORM_VECTOR;
    if (starts_a_half && half_follows(fn, start, first, half)) {
        inst->args[0] = first.value;
        inst->imm = first.byte / half;
    } else if (half_follows(fn, start, first, size)) {
        if (inst->op == LIR_FWIDEN && converts_scalars(fn->target, inst)) return convert_then_repeat(b, inst, first);
        LirByte repeated[MAX_VECTOR_BYTES] = {0};
        for (int i = 0; i < 2 * half; i++) repeated[i] = (LirByte){first.value, first.byte + i % size};
        inst->args[0] = lir_lanes(b, LIR_TYPE(FORM_VECTOR, inst->from), repeated);
    }
    return 0;
}

// n, if the word is vscale * n; else 0.
static uint64_t vscale_multiple(const LirFunction *fn, LirValue word) {
    LirSum sum = lir_sum_of(fn, word);
    if (sum.count != 1 || sum.constant || lir_inst(fn, sum.terms[0].value)->op != LIR_VSCALE) return 0;
    return sum.terms[0].factor <= INT32_MAX ? sum.terms[0].factor : 0; // a larger product might wrap
}

// A bound of a whole register or more is no bound, alone or in a minimum.
LirValue fold_while(LirBuilder *b, LirInst *inst) {
    uint64_t first;
    if (!lir_constant_lane(b->fn, inst->args[0], 64, &first) || first) return 0;
    uint64_t lanes = MAX_VECTOR_BYTES / (uint64_t)lane_bytes(inst->type.lane);
    if (vscale_multiple(b->fn, inst->args[1]) >= lanes) return lir_constant(b, inst->type, 1);

    const LirInst *least = made_by(b->fn, inst->args[1], LIR_SMIN, LIR_I64);
    for (int i = 0; least && i < 2; i++)
        if (vscale_multiple(b->fn, least->args[i]) >= lanes) inst->args[1] = least->args[1 - i];
    return 0;
}

LirValue fold_repeat(LirBuilder *b, LirInst *inst) {
    bool repeats_already = !inst->imm && lir_inst(b->fn, inst->args[0])->op == LIR_REPEAT;
    return repeats_already ? inst->args[0] : 0;
}

LirValue fold_splat(LirBuilder *b, LirInst *inst) {
    uint64_t lane;
    if (!lir_constant_lane(b->fn, inst->args[0], lane_bits(inst->type.lane), &lane)) return 0;
    return lir_constant(b, inst->type, lane);
}
