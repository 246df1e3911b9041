// Making and freeing the memory of memrefs.
#include "lower/flow/call.h"
#include "lower/memory/lifetime.h"
#include "lower/memory/memref.h"
#include "lower/values/registers.h"
#include "lower/symbols.h"

enum { MALLOC_ALIGNMENT = 16, MAX_SLOT_BYTES = 1 << 30 };

static Address stack_memory(Lowering *l, const Type *element, LirValue count, int64_t alignment) {
    bool outlives_trip = l->op->kind == MEMREF_ALLOCA && may_outlive_its_trip(l, op_result(l->op, 0));
    int64_t known, size = element_bytes(l, element);
    if (is_known(l, count, &known) && !outlives_trip) {
        if (known < 0 || known > MAX_SLOT_BYTES / size)
            lower_fail(l, "cannot be compiled: it takes more than 1 GiB of stack");
        return new_slot(l, known * size, alignment, element->scalable);
    }
    LirValue bytes = word_mul(l, count, bytes_in_memory(l, element));
    LirInst alloca = {LIR_ALLOCA, LIR_I64, LIR_ARGS(bytes), .imm = alignment, .outlives_trip = outlives_trip};
    return (Address){emit(l, alloca), .alignment = alignment_of(alignment), .object = new_object(l)};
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
    alignment = max64(max64(alignment, buffer_alignment(type->element)), 16);
    Address start = stack_memory(l, type->element, extent(l, type, dynamic_sizes), alignment);
    return memref_at(l, type, start, dynamic_sizes);
}

// The pointer that is read through is also the one to free, so that a bare pointer can do both.
static LirValue heap_memory(Lowering *l, LirValue bytes, int64_t alignment) {
    if (alignment <= MALLOC_ALIGNMENT) return call_libc(l, "malloc", LIR_I64, LIR_VALUES(bytes));
    Address place = temporary(l, WORD_BYTES, false);
    store_value(l, constant_val(l, l->index, 0), place); // which stays if there is no memory
    call_libc(l, "posix_memalign", LIR_VOID, LIR_VALUES(place.base, word(l, alignment), bytes));
    return word_of(l, load_value(l, l->index, place), EXTEND_NONE);
}

static Val heap_memref(Lowering *l, const Type *type, Uses dynamic_sizes, int64_t alignment) {
    LirValue bytes = word_mul(l, extent(l, type, dynamic_sizes), bytes_in_memory(l, type->element));
    LirValue pointer = heap_memory(l, bytes, max64(alignment, buffer_alignment(type->element)));
    Address start = {pointer, .alignment = MALLOC_ALIGNMENT, .object = new_object(l)};
    return memref_at(l, type, start, dynamic_sizes);
}

Val memref_of_symbol(Lowering *l, const Type *type, const LirSymbol *symbol) {
    Address start = {address_of(l, symbol), .alignment = alignment_of(symbol->alignment), .object = COMMON_OBJECT};
    return memref_at(l, type, start, (Uses){0});
}

static Val allocate(Lowering *l, const Op *op) {
    Uses sizes = op_group(op, "dynamic_sizes");
    int64_t alignment = wanted_alignment(l, op_attr(op, "alignment"));
    return (op->kind == MEMREF_ALLOC ? heap_memref : stack_memref)(l, result_type(l), sizes, alignment);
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
