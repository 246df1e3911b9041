// Arithmetic on whole values, scalar, fixed or scalable. What the target lacks is expanded here, once for all of them.
#pragma once

#include "lower/values/registers.h"

// compute.c

// An opcode that is LIR_ARITHMETIC, on operands of one type.
Val apply(Lowering *l, LirOp op, Vals operands);
#define APPLY(l, op, ...) apply(l, op, VALS(__VA_ARGS__))
static inline Val apply_constant(Lowering *l, LirOp op, Val a, uint64_t bits) {
    return APPLY(l, op, a, constant_val(l, a.type, bits));
}
static inline Val times(Lowering *l, Val x, double factor) {
    return APPLY(l, LIR_FMUL, x, float_val(l, x.type, factor));
}
static inline Val inverted(Lowering *l, Val a) { return apply_constant(l, LIR_XOR, a, UINT64_MAX); }

Val compared_pair(Lowering *l, LirCondition condition, const Val pair[2]);
#define compared(l, condition, a, b) compared_pair(l, condition, (Val[]){a, b})
static inline Val compared_to(Lowering *l, LirCondition condition, Val a, uint64_t bits) {
    return compared(l, condition, a, constant_val(l, a.type, bits));
}

// condition ? a : b. The condition may be one scalar for all lanes.
Val chosen_among(Lowering *l, const Val vals[3]);
#define chosen(l, condition, a, b) chosen_among(l, (Val[]){condition, a, b})

// The magnitude of one float with the sign of another.
Val with_sign_of(Lowering *l, Val magnitude, Val sign);

// What an opcode needs above a lane that does not fill its container.
Extension needed_extension(LirOp op);

// The value, with its NaNs made quiet if the opcode needs that. The target must have it for them.
Val operand_for(Lowering *l, LirOp op, Val val);

// One instruction for each register of operands that share a layout.
Val map_registers(Lowering *l, LirInst inst, Vals operands, Layout layout, Extension wanted, const Type *result,
                  Layout result_layout);

// `acc` with an opcode that LIR_ACCUMULATES on each register, which also takes a whole register of each operand.
Val accumulated(Lowering *l, LirOp op, Val acc, Vals operands);

// In which `accumulated` has its sums, however few they are.
Layout layout_of_sums(const Lowering *l, LirLane lane, bool is_scalable);

// convert.c

Val resized(Lowering *l, Val integers, const Type *type, Extension extension);
Val bitcast_val(Lowering *l, Val val, const Type *type);
static inline Val bits_of(Lowering *l, Val val) { return retyped(l, val, with_ints(l, val.type, width_of(val.type))); }

// The upper half of each integer.
Val high_halves(Lowering *l, Val integers);

// A narrowing opcode, such as LIR_FNARROW, on each two registers of a fixed vector.
Val narrowed(Lowering *l, LirOp op, Val val, const Type *type);

Val to_format(Lowering *l, Val floats, FloatFormat format);
Val to_format_rounded(Lowering *l, Val floats, FloatFormat format, Rounding rounding);
Val ints_to_floats(Lowering *l, Val integers, FloatFormat format, Extension extension);
Val floats_to_ints(Lowering *l, Val floats, const Type *type, Extension extension);

// small_floats.c

// These two serve to_format. `to` is not small in the first, and the second takes f32.
Val from_small_floats(Lowering *l, Val small, FloatFormat to);
Val to_small_floats(Lowering *l, Val singles, FloatFormat to, Rounding rounding);

// arith.scaling_extf and scaling_truncf. Only the exponent of a scale counts.
Val scaled_up(Lowering *l, Val floats, Val scale, FloatFormat format);
Val scaled_down(Lowering *l, Val floats, Val scale, FloatFormat format, Rounding rounding);

// lookup.c

enum { MAX_TABLE_ENTRIES = 256 };

// Whether a table of so many entries can lie in registers, for a result of this type; and the instructions it takes.
bool can_look_up(Lowering *l, const Type *result, int64_t entries);
int64_t cost_of_looking_up(Lowering *l, const Type *result, int64_t entries);

// table[index] for each index, of which the low 8 bits count. The table is a fixed vector of one dimension.
// An index beyond it gives anything.
Val looked_up(Lowering *l, Val table, Val indices);

// narrow.c

// An opcode on two integers whose row has its `arithmetic`, in narrower lanes if that gives the same.
Val apply_narrowly(Lowering *l, LirOp op, Val a, Val b);

// The same for a comparison of integers.
Val compared_narrowly(Lowering *l, LirCondition condition, Val a, Val b);

// The same for a choice between two values.
Val chosen_narrowly(Lowering *l, Val condition, Val a, Val b);

// The same for an absolute value. That of a difference is the greater less the smaller, which needs no more bits.
Val absolute_narrowly(Lowering *l, Val val);

// fields.c

// If `op` on two integer vectors ends the cutting of bit fields out of repeated words, those fields; else NO_VAL.
Val as_bit_fields(Lowering *l, LirOp op, Val a, Val b);

// An opcode on a fixed vector of bytes and a constant, without putting the lanes in order first, as a later user may
// want another. NO_VAL if that would take more instructions.
Val apply_where_they_lie(Lowering *l, LirOp op, Val bytes, uint64_t constant);

// divide.c

// `op` is LIR_SDIV or LIR_UDIV.
Val quotient_of(Lowering *l, LirOp op, Val a, Val b);
Val remainder_of(Lowering *l, LirOp op, Val a, Val b, Val quotient);

// The arith.divf at hand.
Val float_quotient(Lowering *l, Val a, Val b);

// saturate.c

// arith.trunci, and arith.fptosi or fptoui, which may take over a clamp that made their operand.
Val truncated(Lowering *l, Val integers, const Type *type);
Val quantized(Lowering *l, Val floats, const Type *type, Extension extension);

// elementwise.c

// Of any type, memrefs too.
Val poison_val(Lowering *l, const Type *type);

// reduce.c

static inline CombiningKind combining_kind(const Lowering *l) { return (CombiningKind)op_int(l->op, "kind"); }
LirOp combining_op(CombiningKind kind, const Type *type);
Val combined(Lowering *l, CombiningKind kind, Val a, Val b);

// The value that changes nothing when it is combined with another.
Val neutral_val(Lowering *l, CombiningKind kind, const Type *type);

// Combines `start` with each lane in turn.
Val fold_in_order(Lowering *l, CombiningKind kind, Val start, Val val);
Val sum_in_order(Lowering *l, Val start, Val val);

// Combines lanes, in any order, along the dimensions whose bits are set. The result's shape is the caller's to set.
Val reduced(Lowering *l, CombiningKind kind, Val val, uint64_t dims);
