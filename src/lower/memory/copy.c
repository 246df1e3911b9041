// memref.copy: one memmove if both sides lie without gaps, and else loops over the elements.
#include "lower/flow/call.h"
#include "lower/memory/memref.h"
#include "lower/values/registers.h"

static void copy_dims(Lowering *l, Val from, Val to, LirValue *indices, int dim) {
    if (dim == from.type->rank) {
        Val element = load_value(l, from.type->element, element_address(l, from, indices));
        store_value(l, element, element_address(l, to, indices));
        return;
    }
    Loop loop;
    begin_count(l, &loop, from.memref->sizes[dim], (Vals){0});
    indices[dim] = loop.index;
    copy_dims(l, from, to, indices, dim + 1);
    end_loop(l, &loop, (Vals){0});
}

static LirValue word_at(Lowering *l, Vals vals, int i) { return word_of(l, vals.at[i], EXTEND_NONE); }

static LirValue unranked_count(Lowering *l, Val memref) {
    Loop dims;
    begin_count(l, &dims, memref.memref->rank, VALS(constant_val(l, l->index, 1)));
    LirValue count = word_mul(l, word_at(l, dims.carried, 0), unranked_dim(l, memref, dims.index, false));
    return word_at(l, end_loop(l, &dims, VALS(val_of_index(l, count))), 0);
}

// With no rank to nest loops by, an element's number is taken apart into its indices, the first dimension's first.
static Address unranked_element(Lowering *l, Val memref, LirValue number) {
    enum { OFFSET, REST };
    Loop dims;
    begin_count(l, &dims, memref.memref->rank, VALS(constant_val(l, l->index, 0), val_of_index(l, number)));
    LirValue rest = word_at(l, dims.carried, REST), size = unranked_dim(l, memref, dims.index, false);
    LirValue step = word_mul(l, word_remainder(l, rest, size), unranked_dim(l, memref, dims.index, true));
    LirValue offset = word_add(l, word_at(l, dims.carried, OFFSET), step);
    Vals last = end_loop(l, &dims, VALS(val_of_index(l, offset), val_of_index(l, word_op(l, LIR_UDIV, rest, size))));

    LirValue bytes = word_mul(l, word_at(l, last, OFFSET), bytes_in_memory(l, memref.type->element));
    return advanced(l, element_address(l, ranked_as(l, memref, 0), NULL), bytes);
}

static void copy_unranked(Lowering *l, Val from, Val to) {
    Loop elements;
    begin_count(l, &elements, unranked_count(l, from), (Vals){0});
    Address source = unranked_element(l, from, elements.index), target = unranked_element(l, to, elements.index);
    store_value(l, load_value(l, from.type->element, source), target);
    end_loop(l, &elements, (Vals){0});
}

// Its count of elements, if they are known to lie without gaps; else 0.
static LirValue contiguous_elements(Lowering *l, Val memref) {
    LirValue count = word(l, 1);
    for (int d = memref.type->rank - 1; d >= 0; d--) {
        if (memref.type->layout && memref.memref->strides[d] != count && memref.type->shape[d] != 1) return 0;
        count = word_mul(l, count, memref.memref->sizes[d]);
    }
    return count;
}

void copy_memref(Lowering *l, Val from, Val to) {
    int rank = (int)max64(from.type->rank, to.type->rank);
    if (rank == UNRANKED) {
        copy_unranked(l, from, to);
        return;
    }
    from = ranked_as(l, from, rank);
    to = ranked_as(l, to, rank);
    LirValue count = contiguous_elements(l, from), indices[MAX_RANK];
    if (!l->target->has_libc || !count || !contiguous_elements(l, to)) {
        copy_dims(l, from, to, indices, 0);
        return;
    }
    LirValue source = pointer_of(l, element_address(l, from, NULL));
    LirValue target = pointer_of(l, element_address(l, to, NULL));
    LirValue bytes = word_mul(l, count, bytes_in_memory(l, from.type->element));
    call_libc(l, "memmove", LIR_VOID, LIR_VALUES(target, source, bytes));
}
