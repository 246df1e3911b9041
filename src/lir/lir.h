// The low IR, which serves both targets before and after selection.
//
// It is SSA with block parameters. Each instruction makes at most one value, which has its number and fills one
// register. Values are bits: an operand must lie in the right file of registers, but may have been made with another
// type, so a bitcast is no instruction; bytes past those that were made are undefined.
// Blocks are in reverse post-order, and all are reachable.
#pragma once

#include "dialect/llvm.h"
#include "dialect/memory.h"
#include "ir/dominance.h"
#include "lir/opcodes.h"
#include "support/buffer.h"
#include "support/facts.h"
#include "support/float.h"
#include "support/table.h"

typedef enum { LANE_I8, LANE_I16, LANE_I32, LANE_I64, LANE_F16, LANE_BF16, LANE_F32, LANE_F64 } LirLane;

typedef enum {
    FORM_NONE,      // no value
    FORM_SCALAR,    // one lane. A float lies where lane 0 of a vector does
    FORM_VECTOR,    // target->vector_bytes of lanes
    FORM_SCALABLE,  // 16 * vscale bytes of lanes; its low bytes are a vector
    FORM_PREDICATE, // a bit for each byte of a scalable register. Only the first of each lane is defined
} LirForm;

typedef struct {
    uint8_t form, lane;
} LirType;

#define LIR_TYPE(form, lane) ((LirType){(uint8_t)(form), (uint8_t)(lane)})
#define LIR_VOID LIR_TYPE(FORM_NONE, 0)
#define LIR_I32 LIR_TYPE(FORM_SCALAR, LANE_I32)
#define LIR_I64 LIR_TYPE(FORM_SCALAR, LANE_I64)

static inline bool lane_is_float(LirLane lane) { return lane >= LANE_F16; }
static inline int lane_bits(LirLane lane) {
    static const uint8_t bits[] = {8, 16, 32, 64, 16, 16, 32, 64};
    return bits[lane];
}
static inline int lane_bytes(LirLane lane) { return lane_bits(lane) / 8; }
static inline FloatFormat lane_format(LirLane lane) { return (FloatFormat)(lane - LANE_F16); }
static inline LirLane int_lane(int bits) { return (LirLane)(log2_floor((uint64_t)bits) - 3); }
static inline bool lir_same_type(LirType a, LirType b) { return a.form == b.form && a.lane == b.lane; }
static inline bool lir_is_int_scalar(LirType type) { return type.form == FORM_SCALAR && !lane_is_float(type.lane); }

// The type of a condition that compares or selects values of this type.
static inline LirType lir_condition_type(LirType type) {
    if (type.form == FORM_SCALAR) return LIR_I32;
    return LIR_TYPE(type.form == FORM_VECTOR ? FORM_VECTOR : FORM_PREDICATE, int_lane(lane_bits(type.lane)));
}

// A lane of a condition that holds.
static inline uint64_t lir_truth(LirType condition) {
    return condition.form == FORM_VECTOR ? low_mask(lane_bits(condition.lane)) : 1;
}

typedef int32_t LirValue;
typedef Span(const LirValue) LirValues;
#define LIR_VALUES(...) SPAN_OF(LirValues, const LirValue, __VA_ARGS__)

enum { MAX_VECTOR_BYTES = 16, PICK_UNDEFINED = 0xff };

// A bit for each byte of a register. In a scalable one, each stands for that byte of every sixteen.
typedef uint16_t ByteSet;
enum { ALL_BYTES = 0xffff };

// All bytes of the lanes that these are part of.
static inline ByteSet whole_lanes(ByteSet bytes, int lane_size) {
    for (unsigned lane = (1U << lane_size) - 1; bytes != ALL_BYTES && lane < ALL_BYTES; lane <<= lane_size)
        if (bytes & lane) bytes |= lane;
    return bytes;
}

typedef struct {
    uint8_t source, at; // `source` is an operand's position, or PICK_UNDEFINED
} LirPick;

// An object is the buffer that an access lies in, whatever view it goes through.
enum {
    ANY_OBJECT,      // it may be any of the others
    COMMON_OBJECT,   // memory that a caller or a global's name can reach
    CONSTANT_OBJECT, // the constant globals. Others may point there too, but nothing writes there
    // Each number between stands for memory that nothing else reaches, such as a slot or a `llvm.noalias` argument.
    FIRST_COMMON_PART = 1 << 15, // each from here on is one argument or global. These may overlap each other
};
enum { NO_ORIGIN };

typedef struct {
    uint8_t size, alignment; // in bytes; the alignment is what is known of the whole address, up to 16
    uint8_t space;           // stack addresses are SPACE_GENERIC
    bool is_volatile : 1;
    bool continues_volatile : 1; // it and the access before it are pieces of one, to be joined if they can be
    bool is_read_only : 1;       // no thread writes its memory while the function runs
    uint16_t object;
    int16_t scaled_offset;

    // It touches nothing but `span` bytes, `start` bytes after an address that `origin` numbers: see analysis/memory.h.
    // So an instruction that does the work of two needs lir_joined_access.
    uint16_t origin, span;
    int32_t start;
} LirAccess;

typedef struct {
    LirType type;         // an integer narrower than 32 bits has its own lane here, and i32 as a value
    uint8_t sparse_lanes; // of a scalable register that its floats do not fill: how many it has at vscale 1
} LirParameter;
typedef Span(const LirParameter) LirParameters;

// A function or data that instructions refer to.
typedef struct {
    Text name; // any bytes: the target quotes or refuses what its assembler cannot spell
    Loc loc;
    bool is_function, is_public, is_defined;
    bool is_generated; // made by the compiler, and so never public; its name is a C identifier
    bool is_weak;      // another object's definition goes first, and there need be none
    Visibility visibility;
    Text section; // none for the usual one
    int64_t alignment;
    int space;

    bool is_kernel;
    LirParameters parameters;
    int unnamed_count; // of the last arguments, in the copy that one call of a variadic function has
    LirType result;
    const struct Op *op; // that declares it, if any does

    bool is_constant;
    int64_t size;
    Text contents; // these bytes over and over fill its size; none means zeros
} LirSymbol;

bool lir_is_all_zeros(const LirSymbol *data);

typedef struct {
    uint16_t op; // a LirOp, or one of the target's
    LirType type;
    uint8_t from;                // the operands' lane, where the opcode says so
    bool may_fuse : 1;           // a float multiplication or addition that may become half of a fused one
    bool may_reorder : 1;        // or that may trade places with others of its kind
    bool ignores_zero_signs : 1; // or that may give either zero for the other
    uint16_t count;
    int32_t block; // NO_BLOCK for a neutral constant
    Loc loc;
    LirValue *args;
    int64_t imm;
    union {
        uint64_t high; // also a second immediate for the target's instructions
        const LirPick *picks;
        const LirSymbol *symbol;
        const IntFacts *promise; // or NULL
        const struct LirAssembly *assembly;
        LirAccess access;
        LirMma mma;
        bool outlives_trip; // of a LIR_ALLOCA: a loop may carry the address into its next trip
    };
} LirInst;

enum { NO_BLOCK = -1 };
typedef Array(LirValue) LirList;

typedef struct {
    int target;
    LirList args; // for the target's parameters
} LirEdge;

typedef struct {
    LirList params, insts;
    LirValue exit; // not among `insts`
    int edge_count;
    LirEdge edges[2];
    bool is_rare;   // so nothing is worked out for it in a block that is not
    uint8_t copies; // of the body, if it is a loop that was unrolled

    // Filled in by lir_analyze_flow. A loop is the blocks from the target of a backward edge up to the last source of
    // one, widened so that loops nest. Control may enter it in the middle, if the input's flow is irreducible.
    Array(int) predecessors;  // once for each edge, in order
    int dominator;            // the nearest; NO_BLOCK for the entry
    int loop;                 // the first block of the innermost loop that holds this one, or NO_BLOCK
    int loop_end, outer_loop; // in a loop's first block: its last block, and the loop around it
} LirBlock;

typedef struct {
    int64_t size, alignment;
    bool is_scalable; // its size is multiplied by vscale
} LirSlot;

typedef enum {
    LIR_READS = 1,      // memory. With `access` unless it is also a LIR_FENCE
    LIR_WRITES = 2,     // likewise
    LIR_FENCE = 4,      // it is never removed, shared or hoisted, and no access or other fence passes it
    LIR_PINNED = 8,     // it is pure, but is neither shared nor hoisted
    LIR_COMMUTES = 16,  // in its first two operands
    LIR_BY_LANE = 32,   // each byte of its result needs only the same lane of each operand
    LIR_HAS_PICKS = 64, // what the union holds
    LIR_HAS_SYMBOL = 128,
    LIR_HAS_ASSEMBLY = 256,

    // Only neutral opcodes have these.
    LIR_ARITHMETIC = 1 << 16,   // its operands have the type of its result
    LIR_BITWISE = 1 << 17,      // each bit of its result needs only the same bit of each operand
    LIR_READS_SIGN = 1 << 18,   // a lane that does not fill its container must be extended with its sign
    LIR_READS_ZEROS = 1 << 19,  // or with zeros
    LIR_OPTIONAL = 1 << 20,     // a target may lack it even for scalars
    LIR_QUIETS = 1 << 21,       // its result is never a signalling NaN
    LIR_FUSES = 1 << 22,        // it may be half of a fused multiply-add
    LIR_ACCUMULATES = 1 << 23,  // it adds to one operand something that does not depend on it: see lir_accumulator
    LIR_MAKES_TILE = 1 << 24,   // its result is a 2x2 matrix in each 16 bytes
    LIR_ASSOCIATES = 1 << 25,   // it gives the same however many operands are grouped and ordered
    LIR_JOINS_HALVES = 1 << 26, // the low half of its result comes from its first operand, and the high from its second
    LIR_TAKES_ADDRESSES = 1 << 27, // it is no load or store, but each of its operands of 64 bits is an address
    LIR_FACTORS_COMMUTE = 1 << 28, // its second and third operands may be swapped
} LirOpFlags;

typedef struct {
    const char *name;
    int flags;
} LirOpInfo;

// What the neutral steps know of a target. A target keeps its own facts in a struct that starts with this one.
typedef struct LirTarget LirTarget;
struct LirTarget {
    const char *name;  // for messages
    int vector_bytes;  // a lane as large as this is always a scalar
    unsigned features; // the target's own bits, for the instructions that this function may use

    bool has_libc;
    bool has_all_calls;          // indirect, variadic and tail calls, beside plain ones
    bool has_kernels;            // which a host starts, with a grid of threads
    bool has_memory_spaces;      // else an address means the same in all of them
    bool has_arm_ops;            // those of the dialects arm_neon and arm_sve
    bool has_scalable;           // vectors and predicates
    bool has_predicated_vectors; // a vector of fixed size can be loaded and stored under a predicate too
    bool has_integer_vectors;    // one instruction computes, widens or compares all the integers in a register
    bool has_one_register_file;  // for integers and floats alike
    bool has_indexed_addresses;  // an access can add a scaled register to its base
    bool has_condition_flags;    // which a subtraction sets at no cost, so loops count down
    bool has_slow_conversions;   // of a vector of integers to floats: a shuffle and a subtraction take less
    bool has_slow_stack;         // it is as far away as any memory
    bool has_many_registers;     // so a nest of small loops is worth unrolling whole
    bool needs_alignment;        // an access traps unless it is aligned to its size
    bool minds_signalling_nans;  // LIR_FMINNUM and LIR_FMAXNUM give a NaN for one

    bool extends_narrow_integers; // in calls, even if no attribute asks for it

    // A loop's body of no more instructions than the first is repeated up to the second. 0 if a later tool sees to
    // that.
    int small_loop_size, unrolled_size;

    // `detail` is the `from` lane, where the opcode has one; for a field, its width.
    bool (*has)(const LirTarget *target, LirOp op, LirType type, int detail);
    LirOpInfo (*op_info)(int op); // of its own opcodes
    const struct LirAsmSyntax *asm_syntax;
};

// What analysis/facts.c has found out about a function.
typedef struct {
    Table answers;
    int depth;       // of the question at hand
    bool is_ignored; // nothing is known of anything but constants
} LirKnowledge;

typedef struct {
    Arena *arena;
    const LirTarget *target;
    const LirSymbol *symbol;
    Array(LirInst) insts; // by value; those that are in no block's lists are dead
    Array(LirBlock) blocks;
    Array(LirSlot) slots;
    const DominanceNode *dominance; // of each block, from lir_analyze_flow
    LirKnowledge *knowledge;
} LirFunction;

// The pointer holds until an instruction is added to `fn`.
static inline LirInst *lir_inst(const LirFunction *fn, LirValue value) { return &fn->insts.at[value]; }
static inline LirType lir_type(const LirFunction *fn, LirValue value) { return fn->insts.at[value].type; }

typedef struct LirBuilder LirBuilder;

// What an instruction comes to without being made, or 0. It may put `inst` in a simpler form instead.
typedef LirValue LirFold(LirBuilder *b, LirInst *inst);

// What holds for each lane that lies in these bytes.
typedef struct {
    IntFacts of_each;
    ByteSet bytes;
} LirLaneFacts;
typedef LirLaneFacts LirFactsRule(const LirFunction *fn, const LirInst *inst);

// Narrows the bytes that are needed of each operand, which start as all of them.
typedef void LirNeeds(const LirFunction *fn, const LirInst *inst, ByteSet result, ByteSet *operands);

// The same value from other opcodes.
typedef LirValue LirExpand(LirBuilder *b, const LirInst *inst);

typedef struct {
    const char *name;
    int flags;
    LirFold *fold;               // without it, the instruction is always made
    FactsArithmetic *arithmetic; // what is known of its result, from what is known of its two operands
    LirFactsRule *facts;         // the same for any other; with neither, nothing is known
    LirNeeds *needs;             // without it, all bytes are needed, or whole lanes if it goes LIR_BY_LANE
    LirExpand *expand;           // without it, a target that lacks it for vectors computes one lane at a time
} LirOpRow;
extern const LirOpRow lir_neutral_ops[LIR_FIRST_TARGET_OP];

// Whether it is a neutral opcode with any of these flags.
static inline bool lir_op_is(int op, int flags) {
    return op < LIR_FIRST_TARGET_OP && lir_neutral_ops[op].flags & flags;
}

static inline bool lir_is_widening(int op) { return op == LIR_SWIDEN || op == LIR_UWIDEN || op == LIR_FWIDEN; }

static inline LirOpInfo lir_op_info(const LirFunction *fn, int op) {
    if (op >= LIR_FIRST_TARGET_OP) return fn->target->op_info(op);
    return (LirOpInfo){lir_neutral_ops[op].name, lir_neutral_ops[op].flags};
}

// The operand that an instruction only adds to, if the same could as well be added earlier or later; else NULL.
static inline LirValue *lir_accumulator(const LirInst *inst) {
    bool keeps_its_place = lane_is_float(inst->type.lane) && !inst->may_reorder;
    if (!lir_op_is(inst->op, LIR_ACCUMULATES) || keeps_its_place) return NULL;
    return &inst->args[inst->op == LIR_FMA ? 2 : 0];
}

// Whether it must stay even if nothing uses its value.
bool lir_has_effect(const LirFunction *fn, const LirInst *inst);

// The bytes of a scalar or vector; for a scalable register, those at vscale 1.
static inline int lir_bytes(const LirTarget *target, LirType type) {
    return type.form == FORM_SCALAR ? lane_bits(type.lane) / 8 : target->vector_bytes;
}

// Whether a value made as `made` can be the operand that is read as `read`, with no instruction in between.
bool lir_same_file(const LirTarget *target, LirType made, LirType read);

// Whether every lane of a constant, read as lanes of `bits` bits, is the same; if so, that lane.
bool lir_constant_lane(const LirFunction *fn, LirValue value, int bits, uint64_t *lane);

// The lane that changes nothing when it is combined with another by `op`.
uint64_t lir_neutral_integer(LirOp op, int width);
uint64_t lir_neutral_float(LirOp op, FloatFormat format);

// The most registers that a loop carries for the sake of sums across lanes. A few must be left for its factors.
enum { MAX_CARRIED_PARTS = 24 };

// Whether `value` is a - b in 64 bits, in one of the forms that folding leaves that in.
bool lir_is_difference(const LirFunction *fn, LirValue value, LirValue a, LirValue b);

void lir_analyze_flow(LirFunction *fn);

// A block dominates itself.
static inline bool lir_dominates(const LirFunction *fn, int a, int b) {
    return node_dominates(fn->dominance[a], fn->dominance[b]);
}

// The edge that a block's n-th predecessor stands for.
LirEdge *lir_incoming_edge(const LirFunction *fn, int block, int predecessor);

// Removes the instructions and block parameters, but the entry's, that nothing with an effect needs.
void lir_sweep(LirFunction *fn);

void lir_print(const LirFunction *fn, Buffer *out);

// Asserts what the top of this file says, and that each value's definition dominates its uses.
void lir_verify(const LirFunction *fn);
