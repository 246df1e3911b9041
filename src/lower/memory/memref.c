#include "lower/memory/memref.h"

#include "lower/values/registers.h"
#include "text/spelling.h"

int memref_word_count(const Type *type) { return type->rank == UNRANKED ? 2 : FIRST_SIZE_WORD + 2 * type->rank; }

int natural_alignment(const Type *element) {
    return alignment_of(size_in_memory(element->scalable ? element->element : element));
}

int64_t wanted_alignment(Lowering *l, const Attr *alignment) {
    enum { HUGE_PAGE = 2 << 20 };
    if (!alignment || (alignment->kind == ATTR_INTEGER && !alignment->bits)) return 1;
    if (alignment->kind != ATTR_INTEGER || !is_power_of_two(alignment->bits) || alignment->bits > HUGE_PAGE)
        lower_fail(l, "cannot be compiled: its alignment must be a power of two, and may be at most 2 MiB");
    return (int64_t)alignment->bits;
}

int space_of(Lowering *l, const Type *type) {
    int64_t space = address_space(type);
    if (!l->target->has_memory_spaces || space == SPACE_LOCAL) return SPACE_GENERIC;
    if (space != SPACE_GENERIC && space != SPACE_GLOBAL && space != SPACE_SHARED && space != SPACE_CONSTANT)
        lower_fail(l, "cannot be compiled: %s has no memory space for %s", l->target->name, type_text(l->ctx, type));
    return (int)space;
}

Val new_memref(Lowering *l, const Type *type, MemRef model) {
    MemRef *memref = COPY_ARRAY(l->arena, MemRef, &model, 1);
    memref->sizes = NEW_ARRAY(l->arena, LirValue, max64(type->rank, 0));
    memref->strides = NEW_ARRAY(l->arena, LirValue, max64(type->rank, 0));
    return (Val){type, .memref = memref};
}

Val with_static_facts(Lowering *l, Val val) {
    MemRef *memref = val.memref;
    memref->alignment = (int)max64(memref->alignment, natural_alignment(val.type->element));
    if (val.type->rank == UNRANKED) return val;
    int64_t strides[MAX_RANK], offset;
    memref_strides(val.type, strides, &offset);
    if (offset != DYNAMIC) memref->offset = word(l, offset);
    for (int d = 0; d < val.type->rank; d++) {
        if (val.type->shape[d] != DYNAMIC) memref->sizes[d] = word(l, val.type->shape[d]);
        if (strides[d] != DYNAMIC) memref->strides[d] = word(l, strides[d]);
    }
    return val;
}

LirValues memref_words(Lowering *l, Val memref) {
    const MemRef *m = memref.memref;
    int rank = memref.type->rank;
    LirValue *words = NEW_ARRAY(l->arena, LirValue, memref_word_count(memref.type));
    if (rank == UNRANKED) {
        words[0] = m->rank;
        words[1] = m->descriptor;
    } else {
        words[ALLOCATED_WORD] = m->allocated;
        words[ALIGNED_WORD] = m->aligned;
        words[OFFSET_WORD] = m->offset;
    }
    for (int d = 0; d < rank; d++) {
        words[FIRST_SIZE_WORD + d] = m->sizes[d];
        words[FIRST_SIZE_WORD + rank + d] = m->strides[d];
    }
    return (LirValues){words, memref_word_count(memref.type)};
}

Val memref_of_words(Lowering *l, const Type *type, const LirValue *words, int object) {
    if (type->rank == UNRANKED)
        return new_memref(l, type, (MemRef){.rank = words[0], .descriptor = words[1], .object = object});
    MemRef start = {words[ALLOCATED_WORD], words[ALIGNED_WORD], words[OFFSET_WORD], .object = object};
    Val val = new_memref(l, type, start);
    for (int d = 0; d < type->rank; d++) {
        val.memref->sizes[d] = words[FIRST_SIZE_WORD + d];
        val.memref->strides[d] = words[FIRST_SIZE_WORD + type->rank + d];
    }
    return with_static_facts(l, val);
}

static Address word_address(Lowering *l, Address start, LirValue number) {
    return advanced(l, start, word_times(l, number, WORD_BYTES));
}

static LirValue load_word(Lowering *l, Address start, LirValue number) {
    return word_of(l, load_value(l, l->index, word_address(l, start, number)), EXTEND_NONE);
}

void store_descriptor(Lowering *l, Val memref, Address address) {
    LirValues words = memref_words(l, memref);
    for (int i = 0; i < words.count; i++) {
        Address place = word_address(l, address, word(l, i));
        store_value(l, val_of_index(l, words.at[i]), place);
    }
}

Val load_descriptor(Lowering *l, const Type *type, Address address, int object) {
    LirValue *words = NEW_ARRAY(l->arena, LirValue, memref_word_count(type));
    for (int i = 0; i < memref_word_count(type); i++) words[i] = load_word(l, address, word(l, i));
    return memref_of_words(l, type, words, object);
}

static LirValue descriptor_words(Lowering *l, Val unranked) {
    return word_plus(l, word_times(l, unranked.memref->rank, 2), FIRST_SIZE_WORD);
}

LirValue descriptor_bytes(Lowering *l, Val unranked) {
    return word_times(l, descriptor_words(l, unranked), WORD_BYTES);
}

static Address descriptor_of(Val unranked) { return (Address){unranked.memref->descriptor, .alignment = WORD_BYTES}; }

static void copy_descriptor(Lowering *l, Val unranked, Address to) {
    Loop words;
    begin_count(l, &words, descriptor_words(l, unranked), (Vals){0});
    Val copied = val_of_index(l, load_word(l, descriptor_of(unranked), words.index));
    store_value(l, copied, word_address(l, to, words.index));
    end_loop(l, &words, (Vals){0});
}

Val with_descriptor_at(Lowering *l, Val unranked, LirValue place) {
    copy_descriptor(l, unranked, (Address){place, .alignment = WORD_BYTES});
    return memref_of_words(l, unranked.type, (LirValue[]){unranked.memref->rank, place}, unranked.memref->object);
}

Val with_own_descriptor(Lowering *l, Val unranked) {
    trap_unless(l, word_compare(l, LIR_ULE, unranked.memref->rank, word(l, MAX_RANK)));
    int64_t size = (int64_t)WORD_BYTES * (FIRST_SIZE_WORD + 2 * MAX_RANK);
    LirValue slot = new_slot(l, size, WORD_BYTES, false).base;

    // A memref that is poison, or was never set, has no descriptor to read.
    Fork fork = begin_fork(l, word_compare(l, LIR_NE, unranked.memref->descriptor, word(l, 0)));
    Val copy = with_descriptor_at(l, unranked, slot);
    else_fork(l, &fork, (Vals){0});
    end_fork(l, &fork, (Vals){0});
    return copy;
}

Val ranked_as(Lowering *l, Val memref, int rank) {
    if (memref.type->rank != UNRANKED) return memref;
    int64_t shape[MAX_RANK];
    for (int d = 0; d < rank; d++) shape[d] = DYNAMIC;
    const Attr *layout = intern_attr(l->ctx, &(Attr){ATTR_STRIDED, .bits = (uint64_t)DYNAMIC, .ints = {shape, rank}});
    const Type *type =
        memref_type(l->ctx, (Ints){shape, rank}, memref.type->element, layout, memref.type->memory_space);
    return load_descriptor(l, type, descriptor_of(memref), memref.memref->object);
}

LirValue unranked_dim(Lowering *l, Val unranked, LirValue dim, bool is_stride) {
    LirValue number = word_plus(l, is_stride ? word_add(l, dim, unranked.memref->rank) : dim, FIRST_SIZE_WORD);
    return load_word(l, descriptor_of(unranked), number);
}

Val memref_at(Lowering *l, const Type *type, Address start, Uses dynamic_sizes) {
    LirValue pointer = pointer_of(l, start);
    LirValue stride = word(l, 1);
    Val val = new_memref(l, type, (MemRef){pointer, pointer, word(l, 0), .object = start.object});
    for (int d = type->rank - 1; d >= 0; d--) {
        LirValue size = type->shape[d] == DYNAMIC ? index_of(l, dynamic_sizes.at[--dynamic_sizes.count].value)
                                                  : word(l, type->shape[d]);
        val.memref->sizes[d] = size;
        val.memref->strides[d] = stride;
        stride = word_mul(l, stride, size);
    }
    val = with_static_facts(l, val);
    if (val.memref->offset == word(l, 0)) val.memref->alignment = (int)max64(val.memref->alignment, start.alignment);
    return val;
}

LirValue stride_in_bytes(Lowering *l, Val memref, int dim) {
    return word_mul(l, memref.memref->strides[dim], bytes_in_memory(l, memref.type->element));
}

Address element_address(Lowering *l, Val memref, const LirValue *indices) {
    const MemRef *m = memref.memref;
    LirValue size = bytes_in_memory(l, memref.type->element);
    LirValue elements = word(l, 0);
    Address address = {word_add(l, m->aligned, word_mul(l, m->offset, size)), .alignment = m->alignment,
                       .object = m->object, .space = space_of(l, memref.type)};
    for (int d = 0; indices && d < memref.type->rank; d++)
        elements = word_add(l, elements, word_mul(l, indices[d], m->strides[d]));
    return advanced(l, address, word_mul(l, elements, size));
}

LirValues words_of_list(Lowering *l, MixedList list) {
    LirValue *words = NEW_ARRAY(l->arena, LirValue, list.constants.count);
    for (int i = 0, next = 0; i < list.constants.count; i++)
        words[i] = list.constants.at[i] == list.dynamic ? index_of(l, list.operands.at[next++].value)
                                                        : word(l, list.constants.at[i]);
    return (LirValues){words, list.constants.count};
}

LirValues words_of_uses(Lowering *l, Uses indices) {
    LirValue *words = NEW_ARRAY(l->arena, LirValue, indices.count);
    for (int i = 0; i < indices.count; i++) words[i] = index_of(l, indices.at[i].value);
    return (LirValues){words, indices.count};
}
