// The op graph: ops in blocks in regions, and values with their uses.
// An op's operands and attributes are reached by the names in its row (ir/op_def.h). An operand's name that the row
// lacks is our bug; an attribute's is looked for among the discardable ones.
#pragma once

#include "ir/attr.h"

typedef struct Op Op;
typedef struct Block Block;
typedef struct Region Region;
typedef struct Value Value;
typedef struct Use Use;

struct Use {
    Value *value;
    Op *user;
    Use *next, **link; // among the uses of `value`
};

// The `number` of a value, block or op belongs to whichever step is running, to index its side tables.
struct Value {
    const Type *type;
    Use *uses;
    Op *op;    // that defines it; NULL for a block's argument
    int index; // among that op's results or that block's arguments
    int number;
};

typedef Span(Value *const) Values;
#define VALUES(...) SPAN_OF(Values, Value *const, __VA_ARGS__)
typedef Span(Use) Uses;
typedef Span(Block *const) Blocks;

struct Block {
    Region *region;
    Block *next;
    Op *first, *last;
    Array(Value *) arguments;
    int number;
};

struct Region {
    Op *op;
    Block *first, *last;
};

// One allocation: inherent attributes, successors, regions, this struct with its results, and operands.
struct Op {
    const OpInfo *info;
    signed kind : 12;     // its row's; 0 for an op that has no row
    unsigned traits : 20; // its row's
    Loc loc;
    Block *block;
    Op *previous, *next;
    int order, number;
    int operand_count, result_count, region_count, successor_count;
    Use *operands;
    const Attr *discardable; // a dictionary of the attributes that the row does not name, or NULL
    Value results[];
};

#define for_each_block(block, region) for (Block *block = (region)->first; block; block = block->next)
#define for_each_op(op, block) for (Op *op = (block)->first; op; op = op->next)
#define for_each_use(use, value) for (Use *use = (value)->uses; use; use = use->next)

// Reading

Text op_name(const Op *op);
static inline Value *op_operand(const Op *op, int index) { return op->operands[index].value; }
static inline Value *op_result(const Op *op, int index) { return (Value *)&op->results[index]; }
static inline Region *op_regions(const Op *op) { return (Region *)op - op->region_count; }
static inline Block **op_successors(const Op *op) { return (Block **)op_regions(op) - op->successor_count; }
static inline Uses op_all_operands(const Op *op) { return (Uses){op->operands, op->operand_count}; }

// Of its operands, and then of its results.
static inline int op_type_count(const Op *op) { return op->operand_count + op->result_count; }
static inline const Type *op_type_at(const Op *op, int index) {
    return (index < op->operand_count ? op_operand(op, index) : op_result(op, index - op->operand_count))->type;
}

static inline Op *op_parent(const Op *op) { return op->block ? op->block->region->op : NULL; }
static inline Block *op_body(const Op *op, int region) { return op_regions(op)[region].first; }

// Asks the cache for an op's worth of bytes, `distance` bytes on from `op`.
static inline void op_prefetch(const Op *op, uintptr_t distance) {
    enum { USUAL_OP_SIZE = 256, CACHE_LINE = 64 };
    for (uintptr_t offset = distance; offset < distance + USUAL_OP_SIZE; offset += CACHE_LINE)
        __builtin_prefetch((const void *)((uintptr_t)op + offset)); // NOLINT(performance-no-int-to-ptr)
}

// Ops lie in memory nearly in the order of the text, but a parent follows its regions, which throws off the CPU's own
// prefetching. A walk over a whole module calls this at each op.
static inline void op_prefetch_later(const Op *op) {
    enum { DISTANCE = 8192 };
    op_prefetch(op, DISTANCE);
}

// The block that it is an argument of, or that holds its op.
Block *value_block(const Value *value);

// The op that defines `value`, if it is of this kind.
static inline Op *defined_by(const Value *value, int kind) {
    return value->op && value->op->kind == kind ? value->op : NULL;
}

Uses op_group(const Op *op, const char *name);
Value *op_value(const Op *op, const char *name); // NULL if an optional operand is absent
Uses op_successor_operands(const Op *op, int successor);

// An attribute that is absent gives the row's default, or NULL, 0 or nothing if there is none.
const Attr *op_attr(const Op *op, const char *name);
int64_t op_int(const Op *op, const char *name);
Ints op_ints(const Op *op, const char *name);

// The attribute of the constant op that defines `value`. NULL for any other value, for poison, and for
// constants that are only kept as text.
const Attr *value_constant(const Value *value);

// Whether `a` comes before `b` in their block.
bool op_is_before(Op *a, Op *b);

// Calls `visit` on `op` and then on all that is nested in it, in program order. `visit` may not erase.
void op_walk(Op *op, void (*visit)(void *user, Op *op), void *user);

// Reports "'name' op ..." at the op. op_error gives false, for a verifier to return; op_fail leaves.
bool op_error(Context *ctx, const Op *op, const char *format, ...) PRINTF_LIKE(3);
_Noreturn void op_fail(Context *ctx, const Op *op, const char *format, ...) PRINTF_LIKE(3);

// Building

typedef struct {
    const char *name;
    const Attr *attr;
} NamedAttr;
typedef Span(const NamedAttr) NamedAttrs;
#define NAMED(...) SPAN_OF(NamedAttrs, const NamedAttr, __VA_ARGS__)

typedef struct {
    int kind;
    Loc loc;
    Values operands;
    Ints group_sizes; // of each operand slot in turn; needed only if more than one of them can vary
    Types results;
    NamedAttrs attrs;
    int region_count; // they start empty
    Blocks successors;
} OpSpec;

// The op is in no block yet.
Op *op_create(Context *ctx, const OpSpec *spec);

// A deep copy, in no block. Operands that are keys of `values` are replaced, and the copy's values and blocks are
// added to it, in the context's arena.
Op *op_clone(Context *ctx, const Op *op, Table *values);

Block *region_add_block(Context *ctx, Region *region);
Value *block_add_argument(Context *ctx, Block *block, const Type *type);

// Where an argument was written. One that a rewrite has added has the place of the op around it.
Loc argument_loc(const Value *argument);
void set_argument_loc(Value *argument, Loc loc);

// Editing

void block_insert(Block *block, Op *before, Op *op); // at the end if `before` is NULL
void op_unlink(Op *op);
void op_erase(Op *op); // also drops its uses and those of all that is nested in it
void use_set(Use *use, Value *value);
void op_erase_operand(Op *op, int index); // any operandSegmentSizes are left to the caller
void value_replace_uses(Value *old, Value *replacement);
void op_set_attr(Context *ctx, Op *op, const char *name, const Attr *attr);
