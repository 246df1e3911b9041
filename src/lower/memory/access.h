// Loads and stores of whole values, and vectors kept in memory so that a lane can be chosen at run time.
#pragma once

#include "lower/flow/blocks.h"

typedef struct Address {
    LirValue base;
    int64_t offset;
    int alignment; // of base + offset, as far as is known
    int object, space;
    bool is_volatile;
    bool may_be_misaligned; // else it is at least as aligned as a lane, whatever is known
} Address;

// The largest power of two that divides a number, up to the 16 bytes that an access can gain from.
static inline int alignment_of(uint64_t number) { return 1 << __builtin_ctzll(number | MAX_VECTOR_BYTES); }

// The address `bytes` further on, with what is still known of its alignment.
Address advanced(Lowering *l, Address address, LirValue bytes);
LirValue pointer_of(Lowering *l, Address address);

// A new number for memory that nothing else reaches.
int new_object(Lowering *l);
Address new_slot(Lowering *l, int64_t size, int64_t alignment, bool is_scalable);

// A value in memory as LLVM lays out its type.
int64_t element_bytes(Lowering *l, const Type *type); // at vscale 1
static inline LirValue bytes_in_memory(Lowering *l, const Type *type) {
    return scaled(l, element_bytes(l, type), type->scalable);
}
Val load_value(Lowering *l, const Type *type, Address address);
void store_value(Lowering *l, Val val, Address address);

// A vector whose dimensions have these strides, in bytes, and whose lanes fill 1, 2, 4 or 8 of them.
// A scalable one needs lies_in_rows, and may have a mask; lanes that are off load as zero.
bool lies_in_rows(Lowering *l, const Type *type, const LirValue *strides);
Val load_strided(Lowering *l, const Type *type, Address address, const LirValue *strides, Val mask);
void store_strided(Lowering *l, Val val, Address address, const LirValue *strides, Val mask);

// A fixed vector of one register at most, on a target that has_predicated_vectors.
Val load_predicated(Lowering *l, const Type *type, Address address, LirValue predicate);
void store_predicated(Lowering *l, Val val, Address address, LirValue predicate);

// The lanes in row-major order, each in the low bits of its container.
int64_t dense_bytes(const Type *type);
Val load_dense(Lowering *l, const Type *type, Address address);
void store_dense(Lowering *l, Val val, Address address);

// staged.c

// Stack memory that lasts until the next op. Ops take turns at the same few slots, which grow to the largest need.
Address temporary(Lowering *l, int64_t size, bool is_scalable);

// A vector for a walk to read or fill: its lane map if the walk is unrolled, else dense on the stack.
// Without a walk it is on the stack.
typedef struct {
    Val val;
    Address address;
} Staged;

Staged stage(Lowering *l, const Walk *walk, Val val);
Staged stage_empty(Lowering *l, const Walk *walk, const Type *type);
Val unstage(Lowering *l, Staged staged);
Address staged_address(Lowering *l, Staged staged, LirValue lane);
Val staged_lane(Lowering *l, Staged staged, LirValue lane);
void set_staged_lane(Lowering *l, Staged staged, LirValue lane, Val scalar);

// What `each` makes of the operands' lanes, one at a time. Scalar operands stand for themselves.
typedef Val EachLane(Lowering *l, Vals scalars, const void *user);
Val lane_by_lane(Lowering *l, const Type *type, Vals operands, EachLane *each, const void *user);
