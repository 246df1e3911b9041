// The ops of gpu and nvvm that only a GPU has.
#include "lower/values/compute.h"

static Val grid_register(Lowering *l, int64_t number, const Type *type) {
    Val val = val_of_register(l, integer_type(l->ctx, 32), emit(l, (LirInst){LIR_GRID, LIR_I32, .imm = number}));
    return resized(l, val, type, EXTEND_ZERO);
}

static int64_t grid_number(const Op *op) {
    static const LirGrid of_kind[] = {GRID_THREAD_ID, GRID_BLOCK_ID, GRID_BLOCK_SIZE, GRID_SIZE};
    return of_kind[op->kind - GPU_THREAD_ID] + op_int(op, "dimension");
}

// Whether the thread that a shuffle reads from takes part. The instruction cannot step back by a negative offset.
static Val has_source(Lowering *l, GpuShuffleMode mode, Val offset, Val width) {
    static const LirOp steps[] = {[SHUFFLE_XOR] = LIR_XOR, [SHUFFLE_DOWN] = LIR_ADD, [SHUFFLE_UP] = LIR_SUB};
    if (mode == SHUFFLE_IDX) return compared(l, LIR_ULT, offset, width);
    Val source = APPLY(l, steps[mode], grid_register(l, GRID_LANE_ID, offset.type), offset);
    return APPLY(l, LIR_AND, compared(l, LIR_ULT, source, width), compared_to(l, LIR_SGE, offset, 0));
}

static void shuffle(Lowering *l) {
    Val val = operand(l, 0), offset = operand(l, 1), width = operand(l, 2);
    GpuShuffleMode mode = (GpuShuffleMode)op_int(l->op, "mode");
    LirValue by = register_of(l, offset, EXTEND_NONE), among = register_of(l, width, EXTEND_NONE);
    const Type *words =
        flat_type(l, divide_up((int64_t)lane_count(val.type) * width_of(val.type), 32), false, width.type);
    Layout layout = {LIR_I32, 1};
    LirValue *moved = fixed_registers(l, recut_lanes(l, val, words), layout, EXTEND_NONE);
    for (int i = 0; i < lane_count(words); i++)
        moved[i] = emit(l, (LirInst){LIR_WARP_SHUFFLE, LIR_I32, LIR_ARGS(moved[i], by, among), .imm = mode});
    val = recut_lanes(l, val_of_registers(l, words, layout, moved, EXTEND_NONE), val.type);
    bind_results(l, l->op, VALS(val, has_source(l, mode, offset, width)));
}

bool lower_gpu(Lowering *l, int kind) {
    bool is_register = kind >= NVVM_TID_X && kind <= NVVM_NCTAID_Z;
    if (!is_register && (kind < GPU_THREAD_ID || kind > GPU_SHUFFLE)) return false;
    require_gpu(l);
    if (kind == GPU_BARRIER)
        emit(l, (LirInst){LIR_BARRIER});
    else if (kind == GPU_SHUFFLE)
        shuffle(l);
    else
        set_result(l, grid_register(l, is_register ? kind - NVVM_TID_X : grid_number(l->op), result_type(l)));
    return true;
}
