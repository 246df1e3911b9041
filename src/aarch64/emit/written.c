// Each use of a memref or a pointer only reads, or hands it on to another value, or else is taken to write. A write
// then spreads back, from each value to those that it was made from.
//
//   %row = memref.subview %a[...]        %row comes from %a
//   call @fill(%row)                     @fill's argument comes from %row
//   memref.store %x, %argument[...]      in @fill: so its argument, %row and %a are written
#include "aarch64/emit/written.h"

#include "dialect/function.h"
#include "ir/symbol.h"
#include "rewrite/effects.h"

typedef struct PointerSource {
    const Value *value;
    const struct PointerSource *next;
} PointerSource;

typedef struct {
    Arena *arena;
    Symbols symbols;
    Table sources, written;
    Array(const Value *) pending; // written, though their sources may not be marked yet
} WriteSearch;

static bool is_memory(const Value *value) {
    return value->type->kind == TYPE_MEMREF || scalar_of(value->type)->kind == TYPE_POINTER;
}

static void mark(WriteSearch *s, const Value *value) {
    if (may_be_written(&s->written, value)) return;
    map_put(s->arena, &s->written, value, (void *)value);
    array_push(s->arena, &s->pending, value);
}

static void hand_on(WriteSearch *s, const Value *from, const Value *to) {
    PointerSource source = {from, map_get(&s->sources, to)};
    map_put(s->arena, &s->sources, to, COPY_ARRAY(s->arena, PointerSource, &source, 1));
}

static bool carries_values(const Op *op) {
    static const int kinds[] = {SCF_FOR,          SCF_IF,     SCF_WHILE, SCF_EXECUTE_REGION,
                                SCF_INDEX_SWITCH, AFFINE_FOR, AFFINE_IF};
    for (int i = 0; i < COUNT_OF(kinds); i++)
        if (op->kind == kinds[i]) return true;
    return false;
}

// What such an op carries stands last among its operands, its regions' arguments, their yields and its results.
static void hand_around(WriteSearch *s, const Value *from, const Op *carrier, int from_end) {
    if (from_end <= carrier->result_count) hand_on(s, from, op_result(carrier, carrier->result_count - from_end));
    bool is_loop = carrier->kind == SCF_FOR || carrier->kind == SCF_WHILE || carrier->kind == AFFINE_FOR;
    for (int i = 0; is_loop && i < carrier->region_count; i++) {
        const Block *entry = op_body(carrier, i);
        int index = entry->arguments.count - from_end;
        if (index >= 0) hand_on(s, from, entry->arguments.at[index]);
    }
}

static void follow_branch(WriteSearch *s, const Op *branch) {
    for (int i = 0; i < branch->successor_count; i++) {
        Uses passed = op_successor_operands(branch, i);
        for (int j = 0; j < passed.count; j++)
            if (is_memory(passed.at[j].value))
                hand_on(s, passed.at[j].value, op_successors(branch)[i]->arguments.at[j]);
    }
}

// NULL unless the body that will run is here.
static const Block *body_of_callee(WriteSearch *s, const Op *op) {
    const Attr *name = op->kind == FUNC_CALL || op->kind == LLVM_CALL ? op_attr(op, "callee") : NULL;
    const Op *callee = name ? symbol_lookup(&s->symbols, op, name) : NULL;
    if (!callee || !is_function(callee) || !function_is_defined(callee)) return NULL;
    bool may_be_replaced = function_is_public(callee) && function_linkage(callee) != LINKAGE_EXTERNAL;
    return may_be_replaced ? NULL : op_body(callee, 0);
}

static bool only_reads(const Op *op, int operand) {
    switch (op->kind) {
    case MEMREF_COPY: return operand == 0;
    case MEMREF_DIM:
    case MEMREF_RANK:
    case MEMREF_PREFETCH:
    case AFFINE_PREFETCH:
    case LLVM_ICMP: return true;
    default: return op_own_effects(op) == READS && op->kind != LLVM_INLINE_ASM;
    }
}

// A view, a cast or a choice.
static bool gives_same_memory(const Op *op) {
    bool is_opaque = op->kind == LLVM_INLINE_ASM || op->kind == BUILTIN_UNREALIZED_CONVERSION_CAST;
    return op_has(op, PURE) && !is_opaque && op->result_count && is_memory(op_result(op, 0));
}

static void follow_use(WriteSearch *s, const Op *op, int operand) {
    const Value *memory = op_operand(op, operand);
    const Op *carrier = op_has(op, TERMINATOR) ? op_parent(op) : op;
    const Block *callee = body_of_callee(s, op);
    if (carries_values(carrier))
        hand_around(s, memory, carrier, op->operand_count - operand);
    else if (callee && operand < callee->arguments.count)
        hand_on(s, memory, callee->arguments.at[operand]);
    else if (gives_same_memory(op))
        hand_on(s, memory, op_result(op, 0));
    else if (!only_reads(op, operand))
        mark(s, memory);
}

static void follow_uses(void *search, Op *op) {
    if (op->kind && op->successor_count) {
        follow_branch(search, op);
        return;
    }
    for (int i = 0; i < op->operand_count; i++)
        if (is_memory(op_operand(op, i))) follow_use(search, op, i);
}

Table find_written_memory(Arena *arena, Op *module) {
    WriteSearch s = {arena, {arena}};
    op_walk(module, follow_uses, &s);
    while (s.pending.count) {
        const PointerSource *source = map_get(&s.sources, array_pop(&s.pending));
        for (; source; source = source->next) mark(&s, source->value);
    }
    return s.written;
}
