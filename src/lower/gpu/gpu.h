// What the files that lower a GPU's own ops share.
//
// A kernel runs as a grid of blocks, and a block as warps of 32 threads. A thread's place in its warp is its lane.
// (MLIR calls a block a workgroup, and a warp a subgroup.) A set of lanes is a word with a bit for each.
#pragma once

#include "dialect/nvgpu.h"
#include "lower/values/compute.h"

static inline const Type *i32_of(Lowering *l) { return integer_type(l->ctx, 32); }
static inline LirValue i32_constant(Lowering *l, uint32_t bits) { return lir_constant(&l->builder, LIR_I32, bits); }

// grid.c. Each of these is an i32.

// A LirGrid, plus 1 or 2 for its y or z.
Val grid_register(Lowering *l, int number);

// The threads of a block, if the function says how it is launched; else 0.
int64_t known_thread_count(const Lowering *l);

// The thread's warp, and how many of those its block has.
Val warp_number(Lowering *l);
Val warp_count(Lowering *l);

// Any op that asks where a thread stands. It gives NO_VAL for other kinds.
Val grid_position(Lowering *l, int kind);

// together.c

// Whether all threads of a block come to the op together, or none does: because it says so, or as far as can be seen.
bool is_reached_together(const Op *op);

// Whether no thread can come to the op twice.
bool is_reached_once(const Op *op);

// shuffles.c

// The lanes that take part in the op at hand. It is a constant if they are known to be the whole warp.
LirValue member_lanes(Lowering *l);
static inline LirValue whole_warp(Lowering *l) { return i32_constant(l, UINT32_MAX); }

// The highest in a set of lanes that is not empty.
Val highest_lane(Lowering *l, Val lanes);

// A scalar or vector as another member has it. `offset` names that one, as the mode says.
Val shuffled(Lowering *l, Val val, GpuShuffleMode mode, LirValue offset, LirValue members);

void lower_shuffle(Lowering *l);
Val lower_nvvm_shuffle(Lowering *l);
Val lower_subgroup_broadcast(Lowering *l);

// reductions.c

Val lower_subgroup_reduce(Lowering *l);
Val lower_all_reduce(Lowering *l);

// tensor_cores.c

Val lower_mma(Lowering *l);
Val lower_ldmatrix(Lowering *l);
void lower_async_copy(Lowering *l);
