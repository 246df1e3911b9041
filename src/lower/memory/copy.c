// memref.copy, a row at a time. A row is as many of the last dimensions as have no gaps on either side.
//
//   from   a b c d e f        to   a b c _ _        Here a row has 3 elements, and one loop goes over the rows.
//                                  d e f _ _        A short row moves through registers, and any other by memmove.
#include "lower/flow/call.h"
#include "lower/memory/memref.h"
#include "lower/values/registers.h"

// That is half of AArch64's vector registers. Beyond it, the call of memmove costs little beside the copying.
enum { MAX_REGISTERS_IN_ROW = 16 };

typedef struct {
    Val from, to;
    int outer_rank;    // the dimensions from this one on make a row
    LirValue elements; // in a row
} MemRefCopy;

// Either side may know it statically.
static LirValue size_along(Lowering *l, const MemRefCopy *copy, int dim) {
    int64_t size;
    if (is_known(l, copy->to.memref->sizes[dim], &size)) return word(l, size);
    return copy->from.memref->sizes[dim];
}

// Whether steps along this dimension leave no gap after the `elements` of the later ones.
static bool has_no_gap(Val memref, int dim, LirValue elements) {
    return !memref.type->layout || memref.type->shape[dim] == 1 || memref.memref->strides[dim] == elements;
}

static LirValue row_bytes(Lowering *l, const MemRefCopy *copy) {
    return word_mul(l, copy->elements, bytes_in_memory(l, copy->from.type->element));
}

// Whether a row fits in registers; if so, its bytes.
static bool has_short_rows(Lowering *l, const MemRefCopy *copy, int64_t *bytes) {
    int64_t most = (int64_t)MAX_REGISTERS_IN_ROW * l->target->vector_bytes;
    return is_known(l, row_bytes(l, copy), bytes) && *bytes > 0 && *bytes <= most;
}

static MemRefCopy with_one_more_dim(Lowering *l, MemRefCopy copy) {
    copy.outer_rank--;
    copy.elements = word_mul(l, copy.elements, size_along(l, &copy, copy.outer_rank));
    return copy;
}

static MemRefCopy with_longest_rows(Lowering *l, MemRefCopy copy) {
    while (copy.outer_rank) {
        int dim = copy.outer_rank - 1;
        if (!has_no_gap(copy.from, dim, copy.elements) || !has_no_gap(copy.to, dim, copy.elements)) break;
        MemRefCopy longer = with_one_more_dim(l, copy);
        if (!l->target->has_libc && !has_short_rows(l, &longer, &(int64_t){0})) break;
        copy = longer;
    }
    return copy;
}

static void copy_row(Lowering *l, const MemRefCopy *copy, Address source, Address target) {
    const Type *element = copy->from.type->element;
    int64_t bytes;
    if (copy->elements == word(l, 1)) {
        store_value(l, load_value(l, element, source), target);
    } else if (has_short_rows(l, copy, &bytes)) {
        int unit = (int)min64(natural_alignment(element), WORD_BYTES);
        const Type *row = flat_type(l, bytes / unit, false, integer_type(l->ctx, 8 * unit));
        store_dense(l, load_dense(l, row, source), target);
    } else {
        call_libc(l, "memmove", LIR_VOID, LIR_VALUES(pointer_of(l, target), pointer_of(l, source), row_bytes(l, copy)));
    }
}

// Makes the loops from `dim` on. `indices` has those of the loops around them.
static void copy_rows_within(Lowering *l, const MemRefCopy *copy, LirValue *indices, int dim) {
    if (dim == copy->outer_rank) {
        for (; dim < copy->from.type->rank; dim++) indices[dim] = word(l, 0);
        Address source = element_address(l, copy->from, indices);
        copy_row(l, copy, source, element_address(l, copy->to, indices));
        return;
    }
    Loop loop;
    begin_count(l, &loop, size_along(l, copy, dim), (Vals){0});
    indices[dim] = loop.index;
    copy_rows_within(l, copy, indices, dim + 1);
    end_loop(l, &loop, (Vals){0});
}

static void copy_rows(Lowering *l, MemRefCopy copy) {
    LirValue indices[MAX_RANK];
    copy_rows_within(l, &copy, indices, 0);
}

static LirValue has_last_stride_of_one(Lowering *l, Val memref) {
    return word_compare(l, LIR_EQ, memref.memref->strides[memref.type->rank - 1], word(l, 1));
}

// Where the last strides are known only at run time, a test finds whether there are rows after all.
static void copy_without_known_rows(Lowering *l, MemRefCopy copy) {
    LirValue source_has_rows = has_last_stride_of_one(l, copy.from);
    LirValue has_rows = both(l, source_has_rows, has_last_stride_of_one(l, copy.to));
    if (has_rows == truth(l, false)) {
        lower_remark(l, "copies one element at a time; a last stride of 1 on both sides would let it copy rows");
        copy_rows(l, copy);
        return;
    }
    Fork fork = begin_fork(l, has_rows);
    copy_rows(l, with_one_more_dim(l, copy));
    else_fork(l, &fork, (Vals){0});
    copy_rows(l, copy);
    end_fork(l, &fork, (Vals){0});
}

static void copy_ranked(Lowering *l, Val from, Val to) {
    int rank = from.type->rank;
    MemRefCopy copy = with_longest_rows(l, (MemRefCopy){from, to, rank, word(l, 1)});
    if (rank && copy.outer_rank == rank && l->target->has_libc)
        copy_without_known_rows(l, copy);
    else
        copy_rows(l, copy);
}

// Two unranked memrefs

static LirValue word_at(Lowering *l, Vals vals, int i) { return word_of(l, vals.at[i], EXTEND_NONE); }

static LirValue element_count(Lowering *l, Val unranked) {
    Loop dims;
    begin_count(l, &dims, unranked.memref->rank, VALS(constant_val(l, l->index, 1)));
    LirValue so_far = word_at(l, dims.carried, 0);
    LirValue count = word_mul(l, so_far, unranked_dim(l, unranked, dims.index, false));
    return word_at(l, end_loop(l, &dims, VALS(val_of_index(l, count))), 0);
}

// With no rank to nest loops by, an element's number is taken apart into its indices, the first dimension's first.
static Address numbered_element(Lowering *l, Val unranked, LirValue number) {
    enum { OFFSET, REST };
    Loop dims;
    begin_count(l, &dims, unranked.memref->rank, VALS(constant_val(l, l->index, 0), val_of_index(l, number)));
    LirValue rest = word_at(l, dims.carried, REST);
    LirValue size = unranked_dim(l, unranked, dims.index, false);
    LirValue index = word_remainder(l, rest, size);
    LirValue step = word_mul(l, index, unranked_dim(l, unranked, dims.index, true));
    Val offset = val_of_index(l, word_add(l, word_at(l, dims.carried, OFFSET), step));
    Val next_rest = val_of_index(l, word_op(l, LIR_UDIV, rest, size));
    Vals last = end_loop(l, &dims, VALS(offset, next_rest));

    LirValue bytes = word_mul(l, word_at(l, last, OFFSET), bytes_in_memory(l, unranked.type->element));
    return advanced(l, element_address(l, ranked_as(l, unranked, 0), NULL), bytes);
}

static void copy_unranked(Lowering *l, Val from, Val to) {
    lower_remark(l, "works out the address of each element; a rank on either side would let it copy rows");
    Loop elements;
    begin_count(l, &elements, element_count(l, from), (Vals){0});
    Address source = numbered_element(l, from, elements.index);
    Address target = numbered_element(l, to, elements.index);
    store_value(l, load_value(l, from.type->element, source), target);
    end_loop(l, &elements, (Vals){0});
}

void copy_memref(Lowering *l, Val from, Val to) {
    int rank = (int)max64(from.type->rank, to.type->rank);
    if (rank == UNRANKED) {
        copy_unranked(l, from, to);
        return;
    }
    from = ranked_as(l, from, rank);
    copy_ranked(l, from, ranked_as(l, to, rank));
}
