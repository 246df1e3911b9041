// Where a thread stands in its grid. What the kernel says of its launch makes constants of some answers, and bounds
// the others:
//
//   known_block_size = [128, 1, 1]        gpu.block_dim x    is 128
//                                         gpu.thread_id y    is 0
//                                         gpu.thread_id x    is below 128
#include "lower/gpu/gpu.h"

enum { AXES = 3 };

// The largest block, and the largest grid along x, that any GPU launches.
enum { MAX_THREADS = 1024, MAX_BLOCKS = INT32_MAX };

// The size along an axis that the first of these attributes gives; else 0. Axes that it leaves out have size 1.
static int64_t size_from(const Lowering *l, const char *const *names, int axis, int64_t most) {
    for (; *names; names++) {
        const Attr *sizes = op_attr(l->function, *names);
        if (!sizes || sizes->kind != ATTR_DENSE_ARRAY) continue;
        int64_t size = axis < sizes->ints.count ? sizes->ints.at[axis] : 1;
        return size >= 1 && size <= most ? size : 0;
    }
    return 0;
}

static int64_t known_block_size(const Lowering *l, int axis) {
    static const char *const names[] = {"nvvm.reqntid", "known_block_size", "gpu.known_block_size", NULL};
    return size_from(l, names, axis, MAX_THREADS);
}

static int64_t known_grid_size(const Lowering *l, int axis) {
    static const char *const names[] = {"known_grid_size", "gpu.known_grid_size", NULL};
    return size_from(l, names, axis, MAX_BLOCKS);
}

int64_t known_thread_count(const Lowering *l) {
    int64_t count = 1;
    for (int axis = 0; axis < AXES; axis++) count *= known_block_size(l, axis);
    return count <= MAX_THREADS ? count : 0;
}

// `count` is how many values it can take, or 0 if only the GPU limits that.
static Val read_register(Lowering *l, int number, int64_t count) {
    if (count == 1) return constant_val(l, i32_of(l), 0);
    LirValue value = emit(l, (LirInst){LIR_GRID, LIR_I32, .imm = number, .high = (uint64_t)count});
    return val_of_register(l, i32_of(l), value);
}

static Val size_register(Lowering *l, int number, int64_t known) {
    if (known) return constant_val(l, i32_of(l), (uint64_t)known);
    return read_register(l, number, 0);
}

Val grid_register(Lowering *l, int number) {
    int axis = number % AXES;
    switch (number - axis) {
    case GRID_THREAD_ID: return read_register(l, number, known_block_size(l, axis));
    case GRID_BLOCK_ID: return read_register(l, number, known_grid_size(l, axis));
    case GRID_BLOCK_SIZE: return size_register(l, number, known_block_size(l, axis));
    case GRID_SIZE: return size_register(l, number, known_grid_size(l, axis));
    default: return read_register(l, number, 0);
    }
}

// Threads are dealt into warps in this order: x counts fastest.
static Val thread_number(Lowering *l) {
    Val number = constant_val(l, i32_of(l), 0);
    for (int axis = AXES - 1; axis >= 0; axis--) {
        Val before = APPLY(l, LIR_MUL, number, grid_register(l, GRID_BLOCK_SIZE + axis));
        number = APPLY(l, LIR_ADD, before, grid_register(l, GRID_THREAD_ID + axis));
    }
    return number;
}

// The register %warpid will not do, as it names a place in the hardware, and may change while a thread runs.
Val warp_number(Lowering *l) { return apply_constant(l, LIR_UDIV, thread_number(l), WARP_SIZE); }

Val warp_count(Lowering *l) {
    Val threads = constant_val(l, i32_of(l), 1);
    for (int axis = 0; axis < AXES; axis++)
        threads = APPLY(l, LIR_MUL, threads, grid_register(l, GRID_BLOCK_SIZE + axis));
    return apply_constant(l, LIR_UDIV, apply_constant(l, LIR_ADD, threads, WARP_SIZE - 1), WARP_SIZE);
}

static Val as_result(Lowering *l, Val number) { return resized(l, number, result_type(l), EXTEND_ZERO); }

// The register of the op's dimension, among the three that start at `x`.
static Val along_dimension(Lowering *l, LirGrid x) {
    return as_result(l, grid_register(l, (int)(x + op_int(l->op, "dimension"))));
}

// A grid may have more than 2^32 threads, so this is worked out in an index.
static Val global_id(Lowering *l) {
    Val before = APPLY(l, LIR_MUL, along_dimension(l, GRID_BLOCK_ID), along_dimension(l, GRID_BLOCK_SIZE));
    return APPLY(l, LIR_ADD, before, along_dimension(l, GRID_THREAD_ID));
}

Val grid_position(Lowering *l, int kind) {
    if (kind >= NVVM_TID_X && kind <= NVVM_NCTAID_Z) return grid_register(l, kind - NVVM_TID_X);
    switch (kind) {
    case GPU_THREAD_ID: return along_dimension(l, GRID_THREAD_ID);
    case GPU_BLOCK_ID: return along_dimension(l, GRID_BLOCK_ID);
    case GPU_BLOCK_DIM: return along_dimension(l, GRID_BLOCK_SIZE);
    case GPU_GRID_DIM: return along_dimension(l, GRID_SIZE);
    case GPU_GLOBAL_ID: return global_id(l);
    case GPU_LANE_ID:
    case NVVM_LANEID: return as_result(l, grid_register(l, GRID_LANE_ID));
    case GPU_SUBGROUP_ID: return as_result(l, warp_number(l));
    case GPU_NUM_SUBGROUPS: return as_result(l, warp_count(l));
    case GPU_SUBGROUP_SIZE: return constant_val(l, l->index, WARP_SIZE);
    default: return NO_VAL;
    }
}
