// The ops of gpu and nvvm that only a GPU has.
//
//   %t = gpu.thread_id y                         v1 = grid 1
//   %s, %ok = gpu.shuffle xor %x, %1, %32        v2 = warp_shuffle x, 1, 32     once for each 32 bits of x
#include "lower/values/compute.h"

static Val grid_register(Lowering *l, int64_t number, const Type *type) {
    LirValue value = emit(l, (LirInst){LIR_GRID, LIR_I32, .imm = number});
    return resized(l, val_of_register(l, integer_type(l->ctx, 32), value), type, EXTEND_ZERO);
}

// The register of the op's dimension, among the three that start at `x`.
static bool read_along_dimension(Lowering *l, LirGrid x) {
    return set_result(l, grid_register(l, x + op_int(l->op, "dimension"), result_type(l)));
}

// Whether the thread that a shuffle reads from takes part.
static Val has_source(Lowering *l, GpuShuffleMode mode, Val offset, Val width) {
    static const LirOp steps[] = {[SHUFFLE_XOR] = LIR_XOR, [SHUFFLE_DOWN] = LIR_ADD, [SHUFFLE_UP] = LIR_SUB};
    if (mode == SHUFFLE_IDX) return compared(l, LIR_ULT, offset, width);

    Val source = APPLY(l, steps[mode], grid_register(l, GRID_LANE_ID, offset.type), offset);
    Val takes_part = compared(l, LIR_ULT, source, width);
    Val is_reached = compared_to(l, LIR_SGE, offset, 0); // the instruction cannot step back by a negative offset
    return APPLY(l, LIR_AND, takes_part, is_reached);
}

// A value of any size from another thread, a word at a time.
static Val shuffled(Lowering *l, Val val, GpuShuffleMode mode, LirValue offset, LirValue width) {
    int64_t bits = (int64_t)lane_count(val.type) * width_of(val.type);
    const Type *words = flat_type(l, divide_up(bits, 32), false, integer_type(l->ctx, 32));
    Layout layout = {LIR_I32, 1};
    LirValue *registers = fixed_registers(l, recut_lanes(l, val, words), layout, EXTEND_NONE);
    for (int i = 0; i < lane_count(words); i++)
        registers[i] =
            emit(l, (LirInst){LIR_WARP_SHUFFLE, LIR_I32, LIR_ARGS(registers[i], offset, width), .imm = mode});
    return recut_lanes(l, val_of_registers(l, words, layout, registers, EXTEND_NONE), val.type);
}

static bool lower_shuffle(Lowering *l) {
    GpuShuffleMode mode = (GpuShuffleMode)op_int(l->op, "mode");
    Val offset = named_operand(l, "offset");
    Val width = named_operand(l, "width");
    LirValue by = register_of(l, offset, EXTEND_NONE);
    LirValue among = register_of(l, width, EXTEND_NONE);
    Val result = shuffled(l, named_operand(l, "value"), mode, by, among);
    bind_results(l, l->op, VALS(result, has_source(l, mode, offset, width)));
    return true;
}

bool lower_gpu(Lowering *l, int kind) {
    bool is_register = kind >= NVVM_TID_X && kind <= NVVM_NCTAID_Z;
    bool is_of_gpu = kind >= GPU_THREAD_ID && kind <= GPU_SHUFFLE;
    if (!is_register && !is_of_gpu) return false;
    require_gpu(l);
    switch (kind) {
    case GPU_THREAD_ID: return read_along_dimension(l, GRID_THREAD_ID);
    case GPU_BLOCK_ID: return read_along_dimension(l, GRID_BLOCK_ID);
    case GPU_BLOCK_DIM: return read_along_dimension(l, GRID_BLOCK_SIZE);
    case GPU_GRID_DIM: return read_along_dimension(l, GRID_SIZE);
    case GPU_SHUFFLE: return lower_shuffle(l);
    case GPU_BARRIER: emit(l, (LirInst){LIR_BARRIER}); return true;
    default: return set_result(l, grid_register(l, kind - NVVM_TID_X, result_type(l)));
    }
}
