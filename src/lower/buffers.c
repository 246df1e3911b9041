// Making and freeing the memory of memrefs.
#include "ir/op_def.h"
#include "lower/call.h"
#include "lower/memref.h"
#include "lower/registers.h"
#include "lower/symbols.h"

enum { MALLOC_ALIGNMENT = 16, MAX_SLOT_BYTES = 1 << 30, MAX_FOLLOWED_VIEWS = 64 };

// Whether a view of the memref may be passed on by a terminator, and so still be in use when its op runs again.
static bool may_outlive_its_op(const Value *memref) {
    const Value *views[MAX_FOLLOWED_VIEWS] = {memref};
    for (int next = 0, count = 1; next < count; next++)
        for_each_use (use, views[next]) {
            if (op_has(use->user, TERMINATOR)) return true;
            for (int i = 0; i < use->user->result_count; i++) {
                if (op_result(use->user, i)->type->kind != TYPE_MEMREF) continue;
                if (count == MAX_FOLLOWED_VIEWS) return true;
                views[count++] = op_result(use->user, i);
            }
        }
    return false;
}

Address stack_memory(Lowering *l, const Type *element, LirValue count, int64_t alignment) {
    bool runs_once = l->op == l->function || l->op->block == op_body(l->function, 0);
    int64_t known, size = element_bytes(l, element);
    if (is_known(l, count, &known) && (runs_once || !may_outlive_its_op(op_result(l->op, 0)))) {
        if (known < 0 || known > MAX_SLOT_BYTES / size)
            lower_fail(l, "cannot be compiled: it takes more than 1 GiB of stack");
        return new_slot(l, known * size, alignment, element->scalable);
    }
    LirValue bytes = word_mul(l, count, bytes_in_memory(l, element));
    return (Address){emit(l, (LirInst){LIR_ALLOCA, LIR_I64, LIR_ARGS(bytes), .imm = alignment}),
                     .alignment = alignment_of(alignment), .object = new_object(l)};
}

// The elements from the start of a new buffer to just past its last.
static LirValue extent(Lowering *l, const Type *type, Uses dynamic_sizes) {
    int64_t strides[MAX_RANK], offset;
    memref_strides(type, strides, &offset);
    const MemRef *m = memref_at(l, type, (Address){word(l, 0)}, dynamic_sizes).memref;
    if (!type->layout) return type->rank ? word_mul(l, m->sizes[0], m->strides[0]) : word(l, 1);
    LirValue elements = word_plus(l, m->offset, 1);
    bool is_static = offset >= 0;
    for (int d = 0; d < type->rank; d++) {
        is_static &= strides[d] >= 0;
        LirValue last = word_op(l, LIR_SMAX, word_plus(l, m->sizes[d], -1), word(l, 0));
        elements = word_add(l, elements, word_mul(l, last, m->strides[d]));
    }
    if (!is_static)
        lower_fail(l, "cannot be compiled: a new buffer's strides and offset must be static, and not negative");
    return elements;
}

Val stack_memref(Lowering *l, const Type *type, Uses dynamic_sizes, int64_t alignment) {
    if (space_of(l, type) != SPACE_GENERIC) lower_fail(l, "cannot be compiled: the stack is not in that memory space");
    Address start = stack_memory(l, type->element, extent(l, type, dynamic_sizes), max64(alignment, 16));
    return memref_at(l, type, start, dynamic_sizes);
}

static Val heap_memref(Lowering *l, const Type *type, Uses dynamic_sizes, int64_t alignment) {
    int64_t slack = alignment > MALLOC_ALIGNMENT ? alignment - 1 : 0;
    LirValue bytes = word_mul(l, extent(l, type, dynamic_sizes), bytes_in_memory(l, type->element));
    LirValue allocated = call_libc(l, "malloc", LIR_I64, LIR_VALUES(word_plus(l, bytes, slack)));
    LirValue aligned = word_op(l, LIR_AND, word_plus(l, allocated, slack), word(l, ~slack));
    Address start = {aligned, .alignment = MALLOC_ALIGNMENT, .object = new_object(l)};
    Val val = memref_at(l, type, start, dynamic_sizes);
    val.memref->allocated = allocated;
    return val;
}

Val memref_of_symbol(Lowering *l, const Type *type, const LirSymbol *symbol) {
    Address start = {address_of(l, symbol), .alignment = alignment_of(symbol->alignment), .object = COMMON_OBJECT};
    return memref_at(l, type, start, (Uses){0});
}

static Val allocate(Lowering *l, const Op *op) {
    Uses sizes = op_group(op, "dynamic_sizes");
    return (op->kind == MEMREF_ALLOC ? heap_memref : stack_memref)(l, result_type(l), sizes, wanted_alignment(l));
}

static Val global_memref(Lowering *l, const Op *op) {
    const Op *global = symbol_lookup(&l->symbols, op, op_attr(op, "name"));
    return memref_of_symbol(l, result_type(l), symbol_of_global(l, global));
}

bool lower_buffer(Lowering *l, int kind) {
    switch (kind) {
    case MEMREF_ALLOC:
    case MEMREF_ALLOCA: return set_result(l, allocate(l, l->op));
    case MEMREF_DEALLOC:
        call_libc(l, "free", LIR_VOID, LIR_VALUES(ranked_as(l, operand(l, 0), 0).memref->allocated));
        return true;
    case MEMREF_COPY: copy_memref(l, operand(l, 0), operand(l, 1)); return true;
    case MEMREF_GET_GLOBAL: return set_result(l, global_memref(l, l->op));
    default: return false;
    }
}
