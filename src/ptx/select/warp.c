// Instructions that the 32 threads of a warp carry out together.
//
//   v2 = warp_shuffle.xor v1, 4, 32        shfl.sync.bfly.b32 %r2, %r1, 4, 31, -1
#include "dialect/enums.h"
#include "ptx/select/select.h"

enum { WARP_SIZE = 32 };

// The first `width` threads of the warp take part. `shfl` wants them as a mask, and also the last lane that may be
// read, or when it reads from lower lanes, the first.
LirValue ptx_select_warp_shuffle(PtxSelector *s, const LirInst *inst) {
    LirValue bound;
    LirValue members;
    uint64_t known_width;
    if (lir_constant_lane(s->old, inst->args[2], 32, &known_width)) {
        bound = ptx_word(s, (uint32_t)known_width - 1);
        members = ptx_word(s, (uint32_t)low_mask((int)min64((int64_t)known_width, WARP_SIZE)));
    } else {
        LirValue width = ptx_operand(s, inst, 2);
        bound = ptx_word_op_with(s, LIR_SUB, width, 1);
        LirValue absent = ptx_word_op(s, LIR_SUB, ptx_word(s, WARP_SIZE), width);
        members = ptx_word_op(s, LIR_LSHR, ptx_word(s, UINT32_MAX), absent);
    }
    if (inst->imm == SHUFFLE_UP) bound = ptx_word(s, 0);

    LirValue value = ptx_operand(s, inst, 0);
    LirValue offset = ptx_operand(s, inst, 1);
    return ptx_emit(s, (LirInst){inst->op, inst->type, LIR_ARGS(value, offset, bound, members), .imm = inst->imm});
}
