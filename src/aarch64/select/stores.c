// Stores. Two to neighbouring places, with no access between them, become one:
//
//   store %0 + 16, %1                stp q1, q2, [x0, #16]
//   store %0 + 32, %2
//
// Two loads would make two values, so those are paired only once they have registers: see code/pairs.c.
#include "aarch64/select/select.h"
#include "lir/analysis/memory.h"

enum { MIN_PAIR_OFFSET = -64, MAX_PAIR_OFFSET = 63 }; // in the size of one of the two

static bool is_plain_store(const LirInst *inst) {
    bool is_fixed = inst->type.form < FORM_SCALABLE && !lir_has_predicate(inst);
    return inst->op == LIR_STORE && is_fixed && !inst->access.is_volatile && !inst->access.scaled_offset;
}

static bool can_pair(const LirInst *first, const LirInst *second) {
    if (!is_plain_store(first) || !is_plain_store(second)) return false;
    int size = first->access.size;
    bool are_alike = lir_same_type(first->type, second->type) && size == second->access.size &&
                     first->access.object == second->access.object;
    bool is_in_reach =
        first->imm % size == 0 && first->imm / size >= MIN_PAIR_OFFSET && first->imm / size <= MAX_PAIR_OFFSET;
    if (!are_alike || size < 8 || !is_in_reach) return false;
    return first->args[0] == second->args[0] && second->imm == first->imm + size;
}

// If a store takes its bytes from the start of one half of an old vector, that byte. Else its value is 0.
static LirByte half_stored_by(const A64Selector *s, const LirInst *store) {
    enum { HALF_BYTES = MAX_VECTOR_BYTES / 2 };
    if (!is_plain_store(store) || store->type.form != FORM_VECTOR || store->access.size > HALF_BYTES)
        return (LirByte){0};
    LirByte start = lir_byte_source(s->old, store->args[1], 0);
    for (int i = 1; i < store->access.size; i++) {
        LirByte byte = lir_byte_source(s->old, store->args[1], i);
        if (byte.value != start.value || byte.byte != start.byte + i) return (LirByte){0};
    }
    return start.byte % HALF_BYTES ? (LirByte){0} : start;
}

static void survey_block(A64Selector *s, const LirBlock *block) {
    LirValue previous = 0;
    for (int i = 0; i < block->insts.count; i++) {
        LirValue value = block->insts.at[i];
        const LirInst *inst = old_inst(s, value);
        if (!lir_op_is(inst->op, LIR_READS | LIR_WRITES | LIR_FENCE)) continue;

        bool has_address = inst->op == LIR_LOAD || inst->op == LIR_STORE;
        if (has_address && !inst->imm && !inst->access.scaled_offset) s->notes[inst->args[0]].address_uses++;
        s->notes[half_stored_by(s, inst).value].half_stores++;
        if (!s->notes[previous].partner && can_pair(old_inst(s, previous), inst)) {
            s->notes[previous].partner = value;
            s->notes[value].partner = previous;
        }
        previous = value;
    }
}

void survey_accesses(A64Selector *s) {
    for (int b = 0; b < s->old->blocks.count; b++) survey_block(s, &s->old->blocks.at[b]);
}

// A narrowing fills a register in two steps. If its halves are only stored apart, they need not be joined.
static LirValue stored_value(const A64Selector *s, const LirInst *store) {
    LirByte half = half_stored_by(s, store);
    if (!half.value || s->notes[half.value].half_stores != s->uses[half.value].count) return mapped(s, store->args[1]);
    LirInst second = *new_inst(s, mapped(s, half.value));
    if (!(a64_traits(second.op) & NARROWS) || !second.high) return mapped(s, store->args[1]);
    if (half.byte == 0) return second.args[0];
    return emit(s, (LirInst){second.op, second.type, second.from, LIR_ARGS(second.args[1]), .imm = second.imm});
}

static LirValue select_pair(const A64Selector *s, const LirInst *store, const LirInst *partner) {
    if (store->imm < partner->imm) return 0; // the first waits for the second
    LirValue first = mapped(s, partner->args[1]);
    LirValue second = mapped(s, store->args[1]);
    LirValue base = mapped(s, store->args[0]);
    return emit(s, (LirInst){A64_STP, store->type, LIR_ARGS(first, second, base), .imm = partner->imm,
                             .access = lir_joined_access(partner->access, store->access)});
}

LirValue select_store(const A64Selector *s, LirValue old) {
    const LirInst *store = old_inst(s, old);
    if (s->notes[old].partner) return select_pair(s, store, old_inst(s, s->notes[old].partner));
    LirValue value = stored_value(s, store);
    if (is_governed(s, store)) return emit_access(s, store, A64_SVE_ST1, store->type, value, mapped(s, store->args[2]));

    // Lanes of a vector are stored from there, and not by way of a general register.
    const LirInst *maker = old_inst(s, store->args[1]);
    bool is_from_vector = maker->op == LIR_LANES && !lir_is_int_scalar(old_type(s, maker->args[0]));
    if (lir_is_int_scalar(store->type) && is_from_vector)
        return emit_access(s, store, A64_STR, NEON_BYTES, select_lanes(s, maker, NEON_BYTES), 0);
    return emit_access(s, store, A64_STR, store->type, value, 0);
}
