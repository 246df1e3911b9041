// Between values and registers: the only place where a lane map costs instructions.
#pragma once

#include "lower/lowering.h"

// How a value's lanes lie, in order, in registers of one type. A scalable float may be narrower than its share.
typedef struct {
    LirType type;
    int per_register;
} Layout;

Layout scalar_layout(const Type *type);

// Lanes in containers of at least this many bits: in vectors or scalable registers where that can be, else scalars.
Layout layout_for(Lowering *l, const Type *type, int container);

static inline Layout tightest_layout(Lowering *l, const Type *type) { return layout_for(l, type, 8); }

// The layout that a value has when nothing asks for another, as between blocks.
Layout resting_layout(Lowering *l, const Type *type);

// The layout of the conditions that go with `layout`.
Layout condition_layout(Layout layout);

static inline int register_count(const Type *type, Layout layout) {
    return (int)divide_up(lane_count(type), layout.per_register);
}

// The registers, with each lane extended to fill its container if that is wanted. They are not to be changed.
const LirValue *registers_of(Lowering *l, Val val, Layout layout, Extension wanted);

// `known` says how the lanes fill their containers.
Val val_of_registers(Lowering *l, const Type *type, Layout layout, const LirValue *registers, Extension known);

// As conditions, masks are filled with their sign, but for scalars.
static inline Extension condition_extension(Layout layout) {
    return layout.type.form == FORM_SCALAR ? EXTEND_ZERO : EXTEND_SIGN;
}

// Scalars
LirValue register_of(Lowering *l, Val scalar, Extension wanted);
LirValue word_of(Lowering *l, Val scalar, Extension wanted);
Val val_of_register(Lowering *l, const Type *type, LirValue value);
static inline Val val_of_index(Lowering *l, LirValue word) { return val_of_register(l, l->index, word); }
Val val_of_condition(Lowering *l, LirValue condition);
static inline LirValue index_of(Lowering *l, const Value *value) { return word_of(l, val_of(l, value), EXTEND_SIGN); }
static inline LirValue condition_of(Lowering *l, Val flag) { return register_of(l, flag, EXTEND_ZERO); }

Val constant_val(Lowering *l, const Type *type, uint64_t bits);
Val float_val(Lowering *l, const Type *type, double number);
Val undefined_val(Lowering *l, const Type *type);
Val val_of_attr(Lowering *l, const Type *type, const Attr *attr);

// The same lanes under another type with as many, of the same width.
Val retyped(Lowering *l, Val val, const Type *type);

// lanes.c: scalars and fixed vectors

// Its lanes are undefined, and the caller's to set.
Val new_lanes(const Lowering *l, const Type *type);
LirValue *fixed_registers(Lowering *l, Val val, Layout layout, Extension wanted);
Val resize_lanes(Lowering *l, Val val, const Type *type, Extension extension);

// Carries out all of a pending extension but the last doubling, which a widening instruction may yet take over.
// That is cheaper before lanes are repeated than after.
Val settled(Lowering *l, Val val);

// The same bits, as lanes of another width. Lanes past them are zero.
Val recut_lanes(Lowering *l, Val val, const Type *type);

// scalable.c

// The lanes from the scalable dimension on, at vscale 1.
int row_lanes(const Type *type);
Layout scalable_layout(Lowering *l, const Type *type, int container);
Layout own_layout(Val val);
const LirValue *scalable_registers(Lowering *l, Val val, Layout layout, Extension wanted);
Val val_of_scalable(Lowering *l, const Type *type, Layout layout, const LirValue *registers);

// The same value with this many lanes in each register.
Val repacked(Lowering *l, Val val, int per_register);

// The same with no more lanes in each register than a row of `type` can be cut into.
Val repacked_for(Lowering *l, Val val, const Type *type);

// LIR_ZIP or LIR_UNZIP of two registers of a layout.
LirValue weave(Lowering *l, LirOp op, Layout layout, LirValue a, LirValue b, int half);

// Lanes that an instruction made side by side, one in each doubleword, put where the layout has them; and back.
LirValue spaced_out(Lowering *l, Layout layout, LirValue adjacent);
LirValue closed_up(Lowering *l, Layout layout, LirValue value);

// The predicate with zeros between the lanes of its layout, so that it may be read with smaller ones.
LirValue cleaned_predicate(Lowering *l, Layout layout, LirValue predicate);
