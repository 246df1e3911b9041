// Ops that make buffers and views of them, and that ask about views.
#include "dialect/memory.h"
#include "dialect/packed.h"
#include "interp/memory.h"
#include "interp/print.h"
#include "text/spelling.h"

// Strides and offsets wrap, as they do in compiled code. Accesses find out what came of it.
static int64_t multiply_add(int64_t a, int64_t b, int64_t addend) {
    return (int64_t)((uint64_t)a * (uint64_t)b + (uint64_t)addend);
}

static int64_t list_entry(Machine *m, MixedList list, int entry, const char *role) {
    const Value *operand = mixed_operand(list, entry);
    return operand ? decisive_int(m, operand, role) : list.constants.at[entry];
}

// The result as a view of the same buffer as `source`, with its dimensions still to be set.
static View *start_view(Machine *m, const Op *op, const View *source) {
    View *view = (View *)result_lanes(m, op);
    *view = (View){source->address, source->offset, result_type(op)->rank};
    return view;
}

// Compiled code believes the type of a memref, so the view must agree with it wherever that matters.
static void check_view(Machine *m, const View *view, const Type *type) {
    int64_t strides[MAX_RANK], offset;
    memref_strides(type, strides, &offset);
    bool agrees = view->rank == type->rank, strides_agree = offset == DYNAMIC || offset == view->offset;
    bool is_empty = false;
    for (int d = 0; d < view->rank && agrees; d++) {
        Dimension dim = view->dims[d];
        agrees = dim.size >= 0 && (type->shape[d] == DYNAMIC || type->shape[d] == dim.size);
        strides_agree &= strides[d] == DYNAMIC || strides[d] == dim.stride || dim.size == 1;
        is_empty |= !dim.size;
    }
    if (!agrees || (!strides_agree && !is_empty))
        fault(m, "gives a memref with %s, which is no %s", view_text(m, view), type_text(m->ctx, type));
}

// What the type knows goes before what was worked out, as the two may differ for a dimension of one element.
static void finish_view(Machine *m, const Op *op) {
    View *view = (View *)result_lanes(m, op);
    check_view(m, view, result_type(op));
    int64_t strides[MAX_RANK], offset;
    memref_strides(result_type(op), strides, &offset);
    for (int d = 0; d < view->rank; d++)
        if (strides[d] != DYNAMIC) view->dims[d].stride = strides[d];
}

// Sets the result's sizes from its type and from `dynamic`, and makes it row-major.
static void lay_out_rows(Machine *m, View *view, const Type *type, Uses dynamic) {
    int64_t stride = 1;
    for (int d = type->rank; d--;) {
        int64_t size = type->shape[d];
        if (size == DYNAMIC) size = decisive_int(m, dynamic.at[--dynamic.count].value, "a size");
        if (size < 0) fault(m, "is given the negative size %lld", (long long)size);
        view->dims[d] = (Dimension){size, stride};
        stride = multiply_add(stride, size, 0);
    }
}

static void run_alloc(Machine *m, const Op *op) {
    View *view = start_view(m, op, &(View){0});
    lay_out_rows(m, view, result_type(op), op_group(op, "dynamic_sizes"));
    Uses operands = op_group(op, "symbols");
    int64_t symbols[MAX_RANK + 1];
    int count = (int)min64(operands.count, COUNT_OF(symbols));
    for (int i = 0; i < count; i++) symbols[i] = decisive_int(m, operands.at[i].value, "a stride or an offset");
    Storage storage = op->kind == MEMREF_ALLOC ? ON_HEAP : ON_STACK;
    int64_t alignment = guaranteed_alignment(op, result_type(op)->element);
    allocate_view(m, view, result_type(op), (Ints){symbols, count}, 0, alignment, storage);
}

static void run_dealloc(Machine *m, const Op *op) { deallocate(m, view_of(m, op_operand(op, 0))->address); }

static void run_get_global(Machine *m, const Op *op) {
    const View *view = global_view(m, symbol_lookup(m->symbols, op, op_attr(op, "name")));
    copy_value(m, result_lanes(m, op), (const LaneValue *)view, result_type(op));
}

static void run_cast(Machine *m, const Op *op) {
    const View *source = (const View *)operand_lanes(m, op, 0);
    if (source->address.doubts & UNUSABLE) {
        fill_result(m, op, POISON_LANE);
        return;
    }
    if (result_type(op)->rank != UNRANKED) check_view(m, source, result_type(op));
    memcpy(result_lanes(m, op), source, sizeof *source + (size_t)source->rank * sizeof *source->dims);
}

static void run_assume_alignment(Machine *m, const Op *op) {
    run_cast(m, op);
    const View *view = (const View *)result_lanes(m, op);
    LaneValue first = view_address(view, (uint64_t)view->offset, layout_of(m, result_type(op)->element).size);
    require_aligned(m, first, op_int(op, "alignment"), "the first element");
}

static void run_subview(Machine *m, const Op *op) {
    const View *source = view_of(m, op_operand(op, 0));
    MixedList offsets = op_mixed_list(op, "static_offsets", "offsets");
    MixedList sizes = op_mixed_list(op, "static_sizes", "sizes");
    MixedList steps = op_mixed_list(op, "static_strides", "strides");
    uint64_t dropped = subview_dropped_dims(op);
    View *view = start_view(m, op, source);
    for (int d = 0, kept = 0; d < source->rank; d++) {
        int64_t stride = source->dims[d].stride;
        view->offset = multiply_add(list_entry(m, offsets, d, "an offset"), stride, view->offset);
        if (dropped >> d & 1) continue;
        view->dims[kept++] = (Dimension){list_entry(m, sizes, d, "a size"),
                                         multiply_add(list_entry(m, steps, d, "a stride"), stride, 0)};
    }
    finish_view(m, op);
}

static void run_reinterpret_cast(Machine *m, const Op *op) {
    MixedList sizes = op_mixed_list(op, "static_sizes", "sizes");
    MixedList strides = op_mixed_list(op, "static_strides", "strides");
    View *view = start_view(m, op, view_of(m, op_operand(op, 0)));
    view->offset = list_entry(m, op_mixed_list(op, "static_offsets", "offsets"), 0, "its offset");
    for (int d = 0; d < view->rank; d++)
        view->dims[d] = (Dimension){list_entry(m, sizes, d, "a size"), list_entry(m, strides, d, "a stride")};
    finish_view(m, op);
}

static void run_view(Machine *m, const Op *op) {
    if (m->reads_narrow_vectors && is_narrow_memref(result_type(op)))
        refuse(m, "reads bytes as narrow elements, so packing them is meant to change what it gives");
    View *view = start_view(m, op, view_of(m, op_operand(op, 0)));
    view->address = address_plus(view->address, (uint64_t)decisive_int(m, op_operand(op, 1), "its shift"));
    lay_out_rows(m, view, result_type(op), op_all_operands(op));
}

static void run_type_cast(Machine *m, const Op *op) {
    if (!type_cast_keeps_layout(op)) refuse(m, "cannot run: " TYPE_CAST_ADVICE);
    const View *source = view_of(m, op_operand(op, 0));
    uint64_t element_size = (uint64_t)layout_of(m, operand_type(op, 0)->element).size;
    View *view = start_view(m, op, &(View){address_plus(source->address, (uint64_t)source->offset * element_size)});
    lay_out_rows(m, view, result_type(op), (Uses){0});
}

static void run_transpose(Machine *m, const Op *op) {
    const View *source = view_of(m, op_operand(op, 0));
    View *view = start_view(m, op, source);
    for (int d = 0; d < view->rank; d++)
        view->dims[d] = source->dims[affine_result_dim(op_attr(op, "permutation")->map, d)];
}

static void run_collapse_shape(Machine *m, const Op *op) {
    const View *source = view_of(m, op_operand(op, 0));
    Attrs groups = op_attr(op, "reassociation")->elements;
    View *view = start_view(m, op, source);
    for (int d = 0; d < groups.count; d++) {
        Ints group = groups.at[d]->ints;
        Dimension merged = source->dims[group.at[group.count - 1]];
        for (int i = group.count - 1; i--;) {
            Dimension outer = source->dims[group.at[i]];
            if (merged.size == 1 && outer.size != 1) merged.stride = outer.stride;
            if (outer.size > 1 && merged.size && outer.stride != multiply_add(merged.size, merged.stride, 0))
                fault(m, "collapses dimensions that are not contiguous, in a memref with %s", view_text(m, source));
            merged.size = multiply_add(merged.size, outer.size, 0);
        }
        view->dims[d] = merged;
    }
    finish_view(m, op);
}

static void run_expand_shape(Machine *m, const Op *op) {
    const View *source = view_of(m, op_operand(op, 0));
    Attrs groups = op_attr(op, "reassociation")->elements;
    MixedList sizes = op_mixed_list(op, "static_output_shape", "output_shape");
    View *view = start_view(m, op, source);
    for (int d = 0; d < view->rank; d++) view->dims[d] = (Dimension){list_entry(m, sizes, d, "a size"), 1};
    for (int d = 0; d < groups.count; d++) {
        int64_t size = 1;
        for (int i = groups.at[d]->ints.count; i--;) {
            Dimension *part = &view->dims[groups.at[d]->ints.at[i]];
            part->stride = multiply_add(size, source->dims[d].stride, 0);
            size = multiply_add(size, part->size, 0);
        }
        if (size != source->dims[d].size)
            fault(m, "expands a dimension of %lld elements into %lld", (long long)source->dims[d].size,
                  (long long)size);
    }
    finish_view(m, op);
}

static void set_result(Machine *m, const Op *op, int result, int64_t number) {
    *lanes_of(m, op_result(op, result)) = (LaneValue){(uint64_t)number};
}

static void run_extract_strided_metadata(Machine *m, const Op *op) {
    const View *source = view_of(m, op_operand(op, 0));
    start_view(m, op, &(View){source->address});
    set_result(m, op, 1, source->offset);
    for (int d = 0; d < source->rank; d++) {
        set_result(m, op, 2 + d, source->dims[d].size);
        set_result(m, op, 2 + (int)source->rank + d, source->dims[d].stride);
    }
}

static void run_extract_pointer(Machine *m, const Op *op) {
    *result_lanes(m, op) = address_as_number(m, view_of(m, op_operand(op, 0))->address);
}

static void run_rank(Machine *m, const Op *op) { set_result(m, op, 0, view_of(m, op_operand(op, 0))->rank); }

static void run_dim(Machine *m, const Op *op) {
    const View *view = view_of(m, op_operand(op, 0));
    int64_t dim = decisive_int(m, op_operand(op, 1), "its dimension");
    if (dim < 0 || dim >= view->rank)
        fault(m, "asks for dimension %lld of a memref of rank %lld", (long long)dim, (long long)view->rank);
    set_result(m, op, 0, view->dims[dim].size);
}

Meaning *memref_meaning(OpKind kind) {
    switch (kind) {
    case MEMREF_ALLOC:
    case MEMREF_ALLOCA: return run_alloc;
    case MEMREF_DEALLOC: return run_dealloc;
    case MEMREF_GET_GLOBAL: return run_get_global;
    case MEMREF_CAST:
    case MEMREF_MEMORY_SPACE_CAST: return run_cast;
    case MEMREF_ASSUME_ALIGNMENT: return run_assume_alignment;
    case MEMREF_SUBVIEW: return run_subview;
    case MEMREF_REINTERPRET_CAST: return run_reinterpret_cast;
    case MEMREF_VIEW: return run_view;
    case VECTOR_TYPE_CAST: return run_type_cast;
    case MEMREF_TRANSPOSE: return run_transpose;
    case MEMREF_COLLAPSE_SHAPE: return run_collapse_shape;
    case MEMREF_EXPAND_SHAPE: return run_expand_shape;
    case MEMREF_EXTRACT_STRIDED_METADATA: return run_extract_strided_metadata;
    case MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX: return run_extract_pointer;
    case MEMREF_RANK: return run_rank;
    case MEMREF_DIM: return run_dim;
    default: return NULL;
    }
}
