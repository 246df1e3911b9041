// Making and freeing the memory of memrefs.
//
//   memref.alloca()   : memref<8xf32>      a slot in the frame
//   memref.alloca(%n) : memref<?xf32>      the stack grows
//   memref.alloc()    : memref<8xf32>      a slot too, if it is small and never escapes
//   memref.alloc(%n)  : memref<?xf32>      malloc, or posix_memalign
#include "lower/flow/call.h"
#include "lower/memory/lifetime.h"
#include "lower/memory/memref.h"
#include "lower/memory/overlap.h"
#include "lower/symbols.h"
#include "lower/values/registers.h"

// What malloc and the stack give anyway, so no buffer has less.
enum { LEAST_ALIGNMENT = 16 };

// The back ends count a frame's bytes in 32 bits.
enum { MAX_SLOT_BYTES = 1 << 30 };

enum { MAX_SCRATCH_BYTES = 1024 }; // see lir/passes/slots.c

static bool has_static_forward_layout(const Type *type) {
    int64_t strides[MAX_RANK], offset;
    memref_strides(type, strides, &offset);
    for (int d = 0; d < type->rank; d++)
        if (strides[d] < 0) return false; // DYNAMIC is negative too
    return offset >= 0;
}

// The elements from the start of a new buffer to just past its last.
static LirValue extent(Lowering *l, const Type *type, Uses dynamic_sizes) {
    const MemRef *shape = memref_at(l, type, (Address){word(l, 0)}, dynamic_sizes).memref;
    if (!type->layout) return type->rank ? word_mul(l, shape->sizes[0], shape->strides[0]) : word(l, 1);

    if (!has_static_forward_layout(type))
        lower_fail(l, "cannot be compiled: a new buffer's strides and offset must be static, and not negative");
    LirValue elements = word_plus(l, shape->offset, 1);
    for (int d = 0; d < type->rank; d++) {
        LirValue last_index = word_op(l, LIR_SMAX, word_plus(l, shape->sizes[d], -1), word(l, 0));
        elements = word_add(l, elements, word_mul(l, last_index, shape->strides[d]));
    }
    return elements;
}

static Address stack_memory(Lowering *l, const Type *element, LirValue count, int64_t alignment) {
    bool outlives_trip = l->op->kind == MEMREF_ALLOCA && may_outlive_its_trip(l, op_result(l->op, 0));
    int64_t element_size = element_bytes(l, element);

    // A slot is the same memory on every trip of a loop.
    int64_t known_count;
    if (is_known(l, count, &known_count) && !outlives_trip) {
        if (known_count < 0 || known_count > MAX_SLOT_BYTES / element_size)
            lower_fail(l, "cannot be compiled: it takes more than 1 GiB of stack");
        return new_slot(l, known_count * element_size, alignment, element->scalable);
    }
    LirValue bytes = word_mul(l, count, bytes_in_memory(l, element));
    LirInst alloca = {LIR_ALLOCA, LIR_I64, LIR_ARGS(bytes), .imm = alignment, .outlives_trip = outlives_trip};
    return (Address){emit(l, alloca), .alignment = alignment_of(alignment), .object = new_object(l)};
}

static int64_t alignment_of_buffer(const Type *memref, int64_t wanted) {
    return max64(max64(wanted, buffer_alignment(memref->element)), LEAST_ALIGNMENT);
}

Val stack_memref(Lowering *l, const Type *type, Uses dynamic_sizes, int64_t alignment) {
    if (space_of(l, type) != SPACE_GENERIC) lower_fail(l, "cannot be compiled: the stack is not in that memory space");
    LirValue elements = extent(l, type, dynamic_sizes);
    Address start = stack_memory(l, type->element, elements, alignment_of_buffer(type, alignment));
    return memref_at(l, type, start, dynamic_sizes);
}

// The pointer that is read through is also the one to free, so that a bare pointer can do both.
static LirValue heap_memory(Lowering *l, LirValue bytes, int64_t alignment) {
    if (alignment <= LEAST_ALIGNMENT) return call_libc(l, "malloc", LIR_I64, LIR_VALUES(bytes));

    Address place = temporary(l, WORD_BYTES, false);
    store_value(l, constant_val(l, l->index, 0), place); // which stays if there is no memory
    call_libc(l, "posix_memalign", LIR_VOID, LIR_VALUES(place.base, word(l, alignment), bytes));
    return word_of(l, load_value(l, l->index, place), EXTEND_NONE);
}

static Val heap_memref(Lowering *l, const Type *type, Uses dynamic_sizes, int64_t alignment) {
    LirValue bytes = word_mul(l, extent(l, type, dynamic_sizes), bytes_in_memory(l, type->element));
    LirValue pointer = heap_memory(l, bytes, alignment_of_buffer(type, alignment));
    Address start = {pointer, .alignment = LEAST_ALIGNMENT, .object = new_object(l)};
    return memref_at(l, type, start, dynamic_sizes);
}

Val memref_of_symbol(Lowering *l, const Type *type, const LirSymbol *symbol) {
    int object = object_of_symbol(symbol);
    Address start = {address_of(l, symbol), .alignment = alignment_of(symbol->alignment), .object = object};
    return memref_at(l, type, start, (Uses){0});
}

// Scratch from the heap that is small enough to become registers lies in the frame instead.
static bool is_scratch(Lowering *l, const Value *memref) {
    const Type *type = memref->type;
    if (!defined_by(memref, MEMREF_ALLOC) || !l->target->has_libc || type->layout || type->memory_space) return false;
    int64_t bytes = type->element->scalable ? INT64_MAX : element_bytes(l, type->element);
    for (int d = 0; d < type->rank && bytes <= MAX_SCRATCH_BYTES; d++)
        bytes = type->shape[d] < 0 ? INT64_MAX : bytes * min64(type->shape[d], MAX_SCRATCH_BYTES + 1);
    bool is_plainly_aligned = wanted_alignment(l, op_attr(memref->op, "alignment")) <= MAX_SCRATCH_BYTES;
    return bytes <= MAX_SCRATCH_BYTES && is_plainly_aligned && never_escapes(memref);
}

static Val allocate(Lowering *l, const Op *op) {
    Uses sizes = op_group(op, "dynamic_sizes");
    int64_t alignment = wanted_alignment(l, op_attr(op, "alignment"));
    if (op->kind == MEMREF_ALLOC && !is_scratch(l, op_result(op, 0)))
        return heap_memref(l, result_type(l), sizes, alignment);
    return stack_memref(l, result_type(l), sizes, alignment);
}

static void deallocate(Lowering *l, Val memref) {
    if (is_scratch(l, op_operand(l->op, 0))) return;
    LirValue pointer = ranked_as(l, memref, 0).memref->allocated;
    call_libc(l, "free", LIR_VOID, LIR_VALUES(pointer));
}

static Val global_memref(Lowering *l, const Op *op) {
    const Op *global = symbol_lookup(&l->symbols, op, op_attr(op, "name"));
    Val memref = memref_of_symbol(l, result_type(l), symbol_of_global(l, global));
    if (!l->rehearsal) make_part_of_common(l, memref); // a rehearsal's values do not last
    return memref;
}

bool lower_buffer(Lowering *l, int kind) {
    switch (kind) {
    case MEMREF_ALLOC:
    case MEMREF_ALLOCA: return set_result(l, allocate(l, l->op));
    case MEMREF_DEALLOC: deallocate(l, operand(l, 0)); return true;
    case MEMREF_COPY: {
        const Val *memrefs = all_operands(l).at;
        copy_memref(l, memrefs[0], memrefs[1]);
        return true;
    }
    case MEMREF_GET_GLOBAL: return set_result(l, global_memref(l, l->op));
    default: return false;
    }
}
