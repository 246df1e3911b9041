// The ops of gpu, nvgpu and nvvm that only a GPU has. The short ones are here:
//
//   gpu.printf "%d %f", %i, %x : i8, f32        the stack gets an i32 and an f64, and vprintf their address
#include "lower/gpu/gpu.h"
#include "lower/memory/memref.h"
#include "lower/symbols.h"

// CUDA's printf prints its format in place of any more.
enum { MAX_PRINTED = 32 };

// What C makes of an argument of a variadic function.
static Val promoted(Lowering *l, Val scalar) {
    if (has_floats(scalar.type)) return to_format(l, scalar, FLOAT_F64);
    bool is_unsigned = scalar.type->signedness == UNSIGNED || has_bools(scalar.type);
    const Type *type = integer_type(l->ctx, width_of(scalar.type) <= 32 ? 32 : 64);
    return resized(l, scalar, type, is_unsigned ? EXTEND_ZERO : EXTEND_SIGN);
}

// The arguments lie one after another, each aligned to its size.
static void lower_printf(Lowering *l) {
    Vals arguments = all_operands(l);
    if (arguments.count > MAX_PRINTED) lower_fail(l, "cannot be compiled with more than %d arguments", MAX_PRINTED);
    Address list = {word(l, 0)};
    if (arguments.count) list = temporary(l, (int64_t)WORD_BYTES * arguments.count, false);

    int64_t offset = 0;
    for (int i = 0; i < arguments.count; i++) {
        Val argument = promoted(l, arguments.at[i]);
        int64_t size = dense_bytes(argument.type);
        offset = round_up(offset, size);
        store_dense(l, argument, advanced(l, list, word(l, offset)));
        offset += size;
    }
    LirValue format = address_of(l, symbol_of_string(l, op_attr(l->op, "format")->text));
    const LirSymbol *callee = symbol_of_vprintf(l);
    emit(l, (LirInst){LIR_CALL, LIR_I32, LIR_ARGS(format, list.base), .symbol = callee});
}

static Val dynamic_shared_memory(Lowering *l) {
    if (result_type(l)->layout) lower_fail(l, "cannot be compiled: its memref cannot have a layout");
    const Type *empty = memref_type(l->ctx, INTS(0), result_type(l)->element, NULL, result_type(l)->memory_space);
    Val memory = memref_of_symbol(l, empty, symbol_of_launch_memory(l));
    memory.memref->sizes[0] = word_of(l, grid_register(l, GRID_LAUNCH_BYTES), EXTEND_ZERO);
    return memory;
}

static void wait_for_copies(Lowering *l) {
    int64_t pending = op_int(l->op, "numGroups");
    if (pending < 0) lower_fail(l, "cannot be compiled: its numGroups is negative");
    emit(l, (LirInst){LIR_WAIT_FOR_COPIES, .imm = pending});
}

static void wait_for_warp(Lowering *l) {
    LirValue members = register_of(l, operand(l, 0), EXTEND_NONE);
    emit(l, (LirInst){LIR_WARP_BARRIER, LIR_ARGS(members)});
}

static bool is_for_gpu(int kind) {
    bool is_of_gpu = kind >= GPU_THREAD_ID && kind <= GPU_PRINTF;
    bool is_of_nvgpu = kind >= NVGPU_LDMATRIX && kind <= NVGPU_ASYNC_WAIT;
    bool is_of_nvvm = kind >= NVVM_TID_X && kind <= NVVM_SHFL_SYNC;
    return is_of_gpu || is_of_nvgpu || is_of_nvvm;
}

bool lower_gpu(Lowering *l, int kind) {
    if (!is_for_gpu(kind)) return false;
    require_gpu(l);
    switch (kind) {
    case GPU_SUBGROUP_BROADCAST: return set_result(l, lower_subgroup_broadcast(l));
    case GPU_SUBGROUP_REDUCE: return set_result(l, lower_subgroup_reduce(l));
    case GPU_ALL_REDUCE: return set_result(l, lower_all_reduce(l));
    case GPU_DYNAMIC_SHARED_MEMORY: return set_result(l, dynamic_shared_memory(l));
    case NVVM_SHFL_SYNC: return set_result(l, lower_nvvm_shuffle(l));
    case NVGPU_MMA_SYNC: return set_result(l, lower_mma(l));
    case NVGPU_LDMATRIX: return set_result(l, lower_ldmatrix(l));

    // A token holds nothing: copies, the ends of their groups, and waits are never reordered anyway.
    case NVGPU_ASYNC_COPY: lower_async_copy(l); return set_result(l, undefined_val(l, result_type(l)));
    case NVGPU_ASYNC_CREATE_GROUP:
        emit(l, (LirInst){LIR_END_COPY_GROUP});
        return set_result(l, undefined_val(l, result_type(l)));
    case NVGPU_ASYNC_WAIT: wait_for_copies(l); return true;

    case GPU_BARRIER:
    case NVVM_BARRIER0: emit(l, (LirInst){LIR_BARRIER}); return true;
    case NVVM_BAR_WARP_SYNC: wait_for_warp(l); return true;
    case GPU_SHUFFLE: lower_shuffle(l); return true;
    case GPU_PRINTF: lower_printf(l); return true;
    default: {
        Val position = grid_position(l, kind);
        return position.type && set_result(l, position);
    }
    }
}
