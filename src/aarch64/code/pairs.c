// Joining loads of neighbouring vectors. A pair's offset is a multiple of 16, so others get a base of their own:
//
//   ldr q0, [x0, #4]             add x16, x0, #4
//   ldr q1, [x0, #20]            ldp q0, q1, [x16, #0]
//   ldr q2, [x0, #36]            ldp q2, q3, [x16, #32]
//   ...                          ...
#include "aarch64/code/code.h"

enum { SIZE = MAX_VECTOR_BYTES, MAX_PAIR_OFFSET = 63 * SIZE };

// With fewer loads than this, the addition and the wait for it take back all that pairs save.
enum { MIN_REBASED = 6 };

static bool is_plain_vector_load(const A64Inst *inst) {
    if (inst->op != A64_LDR || inst->count != 1 || inst->type.form != FORM_VECTOR) return false;
    return inst->access.size == SIZE && !inst->access.is_volatile && !inst->is_spill && inst->imm >= 0;
}

// How many loads from `first` on read one vector after another, within the reach of a pair.
static int run_length(const A64Inst *first, const A64Inst *end) {
    int count = 0;
    for (const A64Inst *load = first; load < end && is_plain_vector_load(load); load++, count++) {
        bool follows = load->operands[0] == first->operands[0] && load->imm == first->imm + SIZE * count;
        if (!follows || load->imm > MAX_PAIR_OFFSET) break;
    }
    return count;
}

// Writes the pairs from `to` on, which is never ahead of the loads that are still to be read. Gives their end.
static A64Inst *put_pairs(A64Inst *to, const A64Inst *loads, int pairs) {
    A64Inst first = loads[0];
    A64Inst second = loads[1];
    ValuePlace base = first.operands[0];
    int64_t start = first.imm;
    if (start % SIZE) {
        *to++ = (A64Inst){A64_ADD_IMM, LIR_I64, SCRATCH, A64_OPERANDS(base), .loc = first.loc, .imm = start};
        base = SCRATCH;
        start = 0;
    }
    for (int i = 0; i < pairs; i++) {
        if (i > 0) {
            first = loads[2 * i];
            second = loads[2 * i + 1];
        }
        *to++ = (A64Inst){A64_LDP,
                          first.type,
                          first.to,
                          A64_OPERANDS(second.to, base),
                          .loc = first.loc,
                          .imm = start + 2 * SIZE * i,
                          .access = first.access};
    }
    return to;
}

void a64_pair_loads(A64Code *code) {
    if (!a64_target_of(code->fn)->cpu->core->pairs_loads) return;
    const A64Inst *end = code->insts.at + code->insts.count;
    A64Inst *kept = code->insts.at;
    for (const A64Inst *next = code->insts.at; next < end;) {
        int count = run_length(next, end);
        int pairs = 0;
        while (2 * pairs + 1 < count && next[2 * pairs].to != next[2 * pairs + 1].to) pairs++;
        if (!pairs || (next->imm % SIZE && 2 * pairs < MIN_REBASED)) {
            *kept++ = *next++;
            continue;
        }
        kept = put_pairs(kept, next, pairs);
        next += 2 * pairs;
    }
    code->insts.count = (int)(kept - code->insts.at);
}
