// The state of lowering, and what an op's value becomes in it.
//
// Moving data costs nothing until it is used. A scalar or fixed vector is a map from each lane to some bits of a
// register, so ops that move, truncate or extend lanes only make a new map. A scalable vector, whose lane numbers are
// unknown, is a list of whole registers.
#pragma once

#include "dialect/vector.h"
#include "ir/symbol.h"
#include "lir/builder.h"
#include "lower/lower.h"

enum { MAX_LOWERED_LANES = 1 << 16 };

typedef enum { EXTEND_NONE, EXTEND_ZERO, EXTEND_SIGN } Extension;

// A lane is the `width` bits of a register from bit `at`, extended. Without an extension, that is the element's width.
// With one it may be less, as the extension is still to come, or more, as the register already has it.
// A lane lies within one byte, or starts at a multiple of its container: its width, rounded up to 8, 16, 32 or 64.
// Truncating it keeps that true.
typedef struct {
    LirValue value; // 0 if the lane is undefined
    uint8_t at, width, extension;
} Lane;

static inline bool is_same_lane(Lane a, Lane b) {
    return a.value == b.value && a.at == b.at && a.width == b.width && a.extension == b.extension;
}

// Each word is an i64, and a constant where the type says so. An unranked memref has only `rank` and `descriptor`.
typedef struct {
    LirValue allocated, aligned, offset, *sizes, *strides;
    LirValue rank, descriptor;
    int alignment; // of the first element, as far as is known
    int object;
} MemRef;

typedef struct {
    const Type *type; // NULL for no value
    union {
        Lane *lanes; // in row-major order
        // Register r has the lanes from r * per_register * vscale, spread evenly over it, with undefined bits above
        // each. A mask's are predicates. With one lane for each register, the lanes lie in every other doubleword.
        LirValue *registers;
        MemRef *memref;
    };
    int per_register; // a power of two that divides the lanes from the scalable dimension on
    int object;       // that a pointer points into
} Val;

#define NO_VAL ((Val){0})
typedef Span(const Val) Vals;
#define VALS(...) SPAN_OF(Vals, const Val, __VA_ARGS__)

// What an op's value has become.
typedef struct {
    Val val;                     // without registers, if it is a scalable spread
    const struct Spread *spread; // or NULL: see values/spread.h
    int block;                   // in which it was made
    const struct Address *copy;  // on the stack, once a lane of it has been picked at run time; or NULL
} Binding;

// What the op at hand works on in place of its own operands and type, and what that gives.
typedef struct {
    const Val *operands;
    const Type *result_type;
    Val result;
} StandIns;

typedef struct {
    int slot, object;
} Temporary;

typedef struct {
    Context *ctx;
    const LowerOptions *options;
    const LirTarget *target;
    const Type *index, *i1;

    Symbols symbols;
    Table symbol_by_name;  // those that are defined, and the C library's
    Table symbol_by_owner; // an op, a string, or for a C interface, its function's region
    int generated_count;
    // Functions that are defined only because others call them: a declaration, as a call of its C interface; or a
    // function that stands beside a gpu.module.
    Array(const Op *) wanted;
    bool has_gpu_module;
    Table remarks; // those that have been given

    // Of the function at hand
    Arena *arena;
    LirBuilder builder;
    const Op *function;
    const Op *op;        // that is being lowered
    bool may_fuse;       // its float multiplications and additions
    bool may_reorder;    // them too
    StandIns *stand_ins; // or NULL
    Array(Binding) values;
    int object_count;
    Array(Val) common_parts;           // the memrefs that objects from FIRST_COMMON_PART on stand for
    LirValue vscale;                   // 0 until it is first wanted
    Table inlining;                    // for each function that it calls, whether that is inlined
    struct Label *return_label;        // while the body of another function is lowered in a call's place
    struct Rehearsal *rehearsal;       // while a loop is lowered only to be looked at
    struct Accumulators *accumulators; // of the loops around the op at hand
    bool keeps_loops_plain;
    Array(Temporary) temporaries; // the op at hand has taken the first `temporaries_taken`
    int temporaries_taken;
    bool is_c_interface;                 // it is an _mlir_ciface_ function
    const struct Address *result_places; // NULL if it returns in a register
} Lowering;

// lowering.c

#define lower_fail(l, ...) op_fail((l)->ctx, (l)->op, __VA_ARGS__)
#define OUTLINING_ADVICE "make its body a gpu.func first, with mlir-opt --gpu-kernel-outlining"

// Under --remarks, says at the op at hand which slow way it takes, and what avoids that. The text follows the op's
// name, as in "'math.exp' calls expf for each lane; ...". An op that is lowered several times says each thing once.
void lower_remark(Lowering *l, const char *format, ...) PRINTF_LIKE(2);

// Fails if values of this type cannot be compiled.
void require_compilable(Lowering *l, const Type *type);
void require_gpu(Lowering *l);

void bind_value(Lowering *l, Value *value, Val val);
Val val_of(Lowering *l, const Value *value);
static inline Val operand(Lowering *l, int index) {
    return l->stand_ins ? l->stand_ins->operands[index] : val_of(l, op_operand(l->op, index));
}
static inline const Type *result_type(const Lowering *l) {
    return l->stand_ins ? l->stand_ins->result_type : l->op->results[0].type;
}
// Spreading a scalable operand emits code, so where several go to one call, they are taken in order with all_operands.
Val named_operand(Lowering *l, const char *name); // NO_VAL if it is absent
Vals vals_of(Lowering *l, Uses uses);
static inline Vals all_operands(Lowering *l) {
    return l->stand_ins ? (Vals){l->stand_ins->operands, l->op->operand_count} : vals_of(l, op_all_operands(l->op));
}
void bind_results(Lowering *l, const Op *op, Vals vals);

// Makes `op` the op at hand.
void begin_op(Lowering *l, const Op *op);

// Lowers all of a block's ops but its terminator.
void lower_ops(Lowering *l, const Block *block);

// Each file that lowers ops has one of these, which takes `l->op`, or gives false if its kind is not the file's.
typedef bool LowerOp(Lowering *l, int kind);
LowerOp lower_elementwise, lower_math, lower_move, lower_mask, lower_reduction, lower_contraction, lower_arm,
    lower_view, lower_buffer, lower_memory_op, lower_affine, lower_structured, lower_call, lower_output, lower_gpu;

LowerOp lower_pointer_op, lower_saturating_sum, lower_assume, lower_atomic, lower_assembly, lower_scan;

// Binds the op's one result, and gives true.
bool set_result(Lowering *l, Val val);

static inline LirValue emit(Lowering *l, LirInst inst) { return lir_emit(&l->builder, inst); }
static inline LirValue emit_binary(Lowering *l, LirOp op, LirType type, LirValue a, LirValue b) {
    return emit(l, (LirInst){op, type, LIR_ARGS(a, b)});
}
static inline LirValue emit_with_constant(Lowering *l, LirOp op, LirType type, LirValue a, uint64_t bits) {
    return emit_binary(l, op, type, a, lir_constant(&l->builder, type, bits));
}
static inline bool target_has(const Lowering *l, LirOp op, LirType type, int detail) {
    return l->target->has(l->target, op, type, detail);
}

// Types

// A function is its address. A token is a word that nothing reads.
static inline int width_of(const Type *type) {
    return type->kind == TYPE_FUNCTION || type->kind == TYPE_OPAQUE ? 64 : scalar_of(type)->width;
}
static inline bool has_floats(const Type *type) { return scalar_of(type)->kind == TYPE_FLOAT; }
// Small floats lie in registers as integers do.
static inline bool has_float_lanes(const Type *type) { return has_floats(type) && !has_small_floats(type); }
static inline bool has_bools(const Type *type) { return is_integer(scalar_of(type), 1); }
static inline int rank_of(const Type *type) { return is_vector(type) ? type->rank : 0; }
// The dimensions before the scalable one, which count rows of registers; all of them in a fixed vector.
static inline int fixed_rank(const Type *type) {
    return type->scalable ? __builtin_ctzll(type->scalable) : rank_of(type);
}
static inline int lane_count(const Type *type) { return is_vector(type) ? (int)type->lanes : 1; }
static inline int container_of(int width) { return (int)max64(8, (int64_t)next_power_of_two((uint64_t)width)); }
static inline LirLane lane_of(const Type *type) {
    if (has_float_lanes(type)) return (LirLane)(LANE_F16 + scalar_of(type)->format);
    return int_lane(container_of(width_of(type)));
}

// The same shape, with integers or floats of another width.
static inline const Type *with_ints(const Lowering *l, const Type *type, int width) {
    return with_element(l->ctx, type, integer_type(l->ctx, width));
}
static inline const Type *with_floats(const Lowering *l, const Type *type, FloatFormat format) {
    return with_element(l->ctx, type, float_type(l->ctx, format));
}
static inline const Type *flat_type(const Lowering *l, int64_t lanes, bool is_scalable, const Type *element) {
    return vector_type(l->ctx, INTS(lanes), is_scalable, scalar_of(element));
}

// Words: i64 scalars, for sizes and addresses

static inline LirValue word(Lowering *l, int64_t number) {
    return lir_constant(&l->builder, LIR_I64, (uint64_t)number);
}

// Compilers differ in the order in which they evaluate a call's arguments, but not in braces. So that the output does
// not depend on it, one argument at most may emit code, and the commonest builders are macros.
static inline LirValue word_op_on(Lowering *l, LirOp op, const LirValue pair[2]) {
    return emit_binary(l, op, LIR_I64, pair[0], pair[1]);
}
#define word_op(l, op, a, b) word_op_on(l, op, (LirValue[]){a, b})
#define word_add(l, a, b) word_op(l, LIR_ADD, a, b)
#define word_sub(l, a, b) word_op(l, LIR_SUB, a, b)
#define word_mul(l, a, b) word_op(l, LIR_MUL, a, b)

static inline LirValue word_remainder(Lowering *l, LirValue a, LirValue b) {
    return word_sub(l, a, word_mul(l, word_op(l, LIR_UDIV, a, b), b));
}
static inline LirValue word_clamp(Lowering *l, LirValue a, LirValue limit) {
    return word_op(l, LIR_SMAX, word_op(l, LIR_SMIN, a, limit), word(l, 0));
}
static inline LirValue word_times(Lowering *l, LirValue a, int64_t by) { return word_mul(l, a, word(l, by)); }
static inline LirValue word_plus(Lowering *l, LirValue a, int64_t b) { return word_add(l, a, word(l, b)); }
static inline LirValue word_compare(Lowering *l, LirCondition condition, LirValue a, LirValue b) {
    return emit(l, (LirInst){LIR_COMPARE, LIR_I32, LANE_I64, LIR_ARGS(a, b), .imm = condition});
}
static inline LirValue word_select(Lowering *l, LirValue condition, LirValue a, LirValue b) {
    return emit(l, (LirInst){LIR_SELECT, LIR_I64, LIR_ARGS(condition, a, b)});
}
static inline LirValue both(Lowering *l, LirValue a, LirValue b) { return emit_binary(l, LIR_AND, LIR_I32, a, b); }
static inline LirValue truth(Lowering *l, bool holds) { return lir_constant(&l->builder, LIR_I32, holds); }
static inline bool is_known(const Lowering *l, LirValue value, int64_t *number) {
    return lir_constant_lane(l->builder.fn, value, 64, (uint64_t *)number);
}

// `count`, times vscale if it is scalable.
LirValue scaled(Lowering *l, int64_t count, bool is_scalable);
static inline LirValue dim_size(Lowering *l, const Type *vector, int dim) {
    return scaled(l, vector->shape[dim], is_scalable_dim(vector, dim));
}
