// Joining loads of neighbouring vectors.
//
//   ldr q0, [x0, #32]            ldp q0, q1, [x0, #32]
//   ldr q1, [x0, #48]
#include "aarch64/code/code.h"

enum { SIZE = MAX_VECTOR_BYTES, MAX_PAIR_OFFSET = 63 * SIZE };

static bool is_plain_vector_load(const A64Inst *inst) {
    if (inst->op != A64_LDR || inst->count != 1 || inst->type.form != FORM_VECTOR) return false;
    return inst->access.size == SIZE && !inst->access.is_volatile && !inst->is_spill;
}

static bool make_a_pair(const A64Inst *first, const A64Inst *second) {
    if (!is_plain_vector_load(first) || !is_plain_vector_load(second) || first->to == second->to) return false;
    bool is_in_reach = first->imm % SIZE == 0 && first->imm >= 0 && first->imm <= MAX_PAIR_OFFSET;
    return is_in_reach && second->operands[0] == first->operands[0] && second->imm == first->imm + SIZE;
}

void a64_pair_loads(A64Code *code) {
    if (!a64_target_of(code->fn)->cpu->core->pairs_loads) return;
    int kept = 0;
    for (int i = 0; i < code->insts.count; i++) {
        A64Inst inst = code->insts.at[i];
        if (i + 1 < code->insts.count && make_a_pair(&inst, &code->insts.at[i + 1])) {
            inst.op = A64_LDP;
            inst.count = 2;
            inst.operands[1] = inst.operands[0];
            inst.operands[0] = code->insts.at[++i].to;
        }
        code->insts.at[kept++] = inst;
    }
    code->insts.count = kept;
}
