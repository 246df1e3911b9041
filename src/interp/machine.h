// The state of a running program, and what the meanings of all ops share.
// Every value but a large constant is a run of lanes in the frame of its function. No meaning calls another: control
// flow only sets `next`, so neither a program's recursion nor its nesting uses the C stack.
#pragma once

#include "dialect/kinds.h"
#include "ir/symbol.h"
#include "support/buffer.h"

enum {
    MAX_RUN_LANES = 1 << 22,    // of one vector
    MAX_FRAME_LANES = 1 << 24,  // of all active calls together
    MAX_BUFFER_BYTES = 1 << 28, // of all live buffers together
    MAX_CALL_DEPTH = 200000,
};

// Doubts spread from the operands of a lane to the lane.
enum {
    POISON = 1,
    LOOSE = 2,     // a right compiler may give other bits, as for a rounded sum whose order is free
    UNDEFINED = 4, // some or all of its bits come from memory that was never written (interp/undefined.h)
    UNUSABLE = POISON | UNDEFINED, // as a whole number
};

typedef struct {
    uint64_t bits; // zero above the type's width
    unsigned doubts;
    uint32_t mask_number; // if it is UNDEFINED: which bits are defined all the same
} LaneValue;

#define POISON_LANE ((LaneValue){.doubts = POISON})

// Gives a lane the doubts of the condition or index that it was chosen by.
static inline void add_doubts(LaneValue *lane, unsigned doubts) {
    lane->doubts |= doubts;
    if (doubts & UNDEFINED) lane->mask_number = 0;
}

typedef struct Frame {
    struct Frame *caller;
    const Op *call; // NULL for the outermost
    int64_t lane_count;
    LaneValue lanes[];
} Frame;

// A scalar of this type, or else a piece of text.
typedef struct {
    const Type *type;
    LaneValue lane;
    Text text;
} Printed;

typedef struct Allocation Allocation;
typedef struct Calculation Calculation;
typedef struct Machine Machine;
typedef void Meaning(Machine *m, const Op *op);

struct Machine {
    Context *ctx;
    Symbols *symbols;
    int vscale;
    Buffer *out;            // NULL when rewrites are checked:
    Array(Printed) printed; // then the output is kept here
    int64_t work, work_limit;

    jmp_buf *on_stop;
    bool went_wrong; // it stopped for a fault of the program, not at a limit of ours
    char message[1024];
    bool strayed; // a loose lane has chosen a path or a place, so all that follows is loose
    bool forgives_misalignment, has_forgiven_misalignment;
    bool reads_narrow_vectors; // element by element, which is what they mean once --emulate-narrow-types has run

    const Op *op, *next;
    Frame *frame;
    int depth;
    int64_t frame_lanes;
    Table frame_sizes;          // of each function that has been called
    Array(void *) prepared;     // by an op's `number`: what its meaning has worked out when it first ran
    Array(LaneValue) constants; // the large ones, which all frames share
    Array(LaneValue) spare;
    Meaning *meanings[OP_KIND_COUNT];
    Array(uint64_t) masks; // of defined bits, by their number less one
    Table mask_numbers;

    void *pool[64]; // blocks that were given back, by the logarithm of their size
    Table allocations, global_views;
    Array(const Op *) globals; // those that have been used
    Allocation *newest_on_stack;
    uint32_t last_allocation_id;
    int64_t buffer_bytes;
};

// All of a machine lies in the context's scratch arena.
Machine *machine_create(Context *ctx, Symbols *symbols, int vscale);

// Prepares to run a function. Its arguments may be set afterwards.
void start_function(Machine *m, const Op *function);

// Runs from `next` until the outermost function returns. `op` is then its return, and its frame is still there.
void machine_run(Machine *m);

// These stop the program at the current op: for what it may not do, and for what we cannot do.
_Noreturn void fault(Machine *m, const char *format, ...) PRINTF_LIKE(2);
_Noreturn void refuse(Machine *m, const char *format, ...) PRINTF_LIKE(2);

// Work is counted in steps of about one scalar op.
static inline void spend(Machine *m, int64_t steps) {
    m->work += steps;
    if (m->work > m->work_limit) refuse(m, "is still running after %lld steps", (long long)m->work_limit);
}

// Uninitialised memory that can be given back in any order, so that loops and calls reuse it.
void *pool_take(Machine *m, size_t size);
void pool_give_back(Machine *m, void *block, size_t size);

// Room for one op's temporaries. The next call may move it.
LaneValue *spare_lanes(Machine *m, int64_t count);

// NULL for an op that does not run. Each of the others knows the ops of one file.
Meaning *meaning_of(const Op *op);
Meaning *access_meaning(OpKind kind);
Meaning *arm_meaning(OpKind kind);
Meaning *control_meaning(OpKind kind);
Meaning *copy_meaning(OpKind kind);
Meaning *elementwise_meaning(OpKind kind);
Meaning *indices_meaning(OpKind kind);
Meaning *lanes_meaning(OpKind kind);
Meaning *memref_meaning(OpKind kind);
Meaning *pointer_meaning(OpKind kind);
Meaning *reduce_meaning(OpKind kind);

// Frames

// Makes a frame for a function with a body, and gives each of its values a place in it.
void push_frame(Machine *m, const Op *function, const Op *call);
void pop_frame(Machine *m);

// Refuses a type that does not run, or is too large.
void require_runnable(Machine *m, const Type *type);

// Values

// A memref is a View (interp/memory.h), which takes as much room as this many lanes and one for each dimension.
enum { VIEW_LANES = 2 };

static inline int64_t lane_count(const Machine *m, const Type *type) {
    if (type->kind == TYPE_MEMREF) return VIEW_LANES + (type->rank == UNRANKED ? MAX_RANK : type->rank);
    if (!is_vector(type)) return 1;
    int64_t count = type->lanes;
    for (uint64_t dims = type->scalable; dims; dims &= dims - 1) count *= m->vscale;
    return count;
}

// A value's `number` is its first lane in the frame, or else tells its place among the shared constants.
enum { UNPLACED = -1, FIRST_SHARED = -2 };
static inline bool is_shared(const Value *value) { return value->number <= FIRST_SHARED; }

static inline LaneValue *lanes_of(const Machine *m, const Value *value) {
    if (__builtin_expect(is_shared(value), false)) return &m->constants.at[FIRST_SHARED - value->number];
    return &m->frame->lanes[value->number];
}
static inline LaneValue *operand_lanes(const Machine *m, const Op *op, int index) {
    return lanes_of(m, op_operand(op, index));
}
static inline LaneValue *result_lanes(const Machine *m, const Op *op) { return lanes_of(m, op_result(op, 0)); }
static inline const Type *operand_type(const Op *op, int index) { return op_operand(op, index)->type; }
static inline const Type *result_type(const Op *op) { return op_result(op, 0)->type; }

static inline void copy_value(const Machine *m, LaneValue *to, const LaneValue *from, const Type *type) {
    if (to != from) memcpy(to, from, (size_t)lane_count(m, type) * sizeof *to);
}

static inline void fill_result(const Machine *m, const Op *op, LaneValue lane) {
    LaneValue *result = result_lanes(m, op);
    for (int64_t i = lane_count(m, result_type(op)); i--;) result[i] = lane;
}

// The vector that an insert changes a part of; NULL for any other op.
static inline Value *insert_destination(const Op *op) {
    switch (op->kind) {
    case VECTOR_INSERT:
    case VECTOR_INSERT_STRIDED_SLICE:
    case VECTOR_SCALABLE_INSERT: return op_operand(op, 1);
    case LLVM_INSERTELEMENT: return op_operand(op, 0);
    default: return NULL;
    }
}

// A function value is the address of its op.
static inline const Op *function_in(LaneValue lane) { return (const Op *)(uintptr_t)lane.bits; }

// `role` names the lane in the error.
static inline void require_usable(Machine *m, LaneValue lane, const char *role) {
    if (lane.doubts & UNUSABLE)
        fault(m, "has poison as %s%s", role, lane.doubts & POISON ? "" : ": some of its bits were never written");
}

// The bits of a lane that chooses a path or a place.
static inline uint64_t decisive_bits(Machine *m, LaneValue lane, const char *role) {
    require_usable(m, lane, role);
    m->strayed |= lane.doubts & LOOSE;
    return lane.bits;
}

static inline int64_t decisive_int(Machine *m, const Value *value, const char *role) {
    return sign_extend(decisive_bits(m, *lanes_of(m, value), role), value->type->width);
}

// Whether the op is a constant that the interpreter can read, and its lanes if so.
bool is_readable_constant(const Machine *m, const Op *op);
void read_constant(const Machine *m, const Op *op, LaneValue *lanes);

// One result of an affine map.
LaneValue evaluate_affine(Machine *m, const AffineMap *map, int result, Uses operands);

// The least or the greatest of its results.
LaneValue evaluate_affine_extreme(Machine *m, const AffineMap *map, Uses operands, bool greatest);
