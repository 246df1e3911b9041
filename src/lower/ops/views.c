// The ops that make one memref's descriptor from another's, or read it.
#include "lower/memory/memref.h"
#include "lower/values/registers.h"

static const LirValue *list_of(Lowering *l, const char *constants, const char *operands) {
    return words_of_list(l, op_mixed_list(l->op, constants, operands)).at;
}

static void cast(Lowering *l, Val source, Val result) {
    MemRef *to = result.memref;
    if (result.type->rank == UNRANKED) {
        if (source.type->rank == UNRANKED) return;
        Address descriptor = new_slot(l, (int64_t)WORD_BYTES * memref_word_count(source.type), WORD_BYTES, false);
        store_descriptor(l, source, descriptor);
        to->rank = word(l, source.type->rank);
        to->descriptor = pointer_of(l, descriptor);
    }
    for (int d = 0; d < result.type->rank; d++) {
        to->sizes[d] = source.memref->sizes[d];
        to->strides[d] = source.memref->strides[d];
    }
}

static void subview(Lowering *l, Val source, MemRef *to) {
    const LirValue *offsets = list_of(l, "static_offsets", "offsets"), *sizes = list_of(l, "static_sizes", "sizes");
    const LirValue *steps = list_of(l, "static_strides", "strides"), *strides = source.memref->strides;
    uint64_t dropped = subview_dropped_dims(l->op);
    to->alignment = element_address(l, source, offsets).alignment;
    for (int d = 0, kept = 0; d < source.type->rank; d++) {
        to->offset = word_add(l, to->offset, word_mul(l, offsets[d], strides[d]));
        if (dropped >> d & 1) continue;
        to->sizes[kept] = sizes[d];
        to->strides[kept++] = word_mul(l, steps[d], strides[d]);
    }
}

static void reinterpret(Lowering *l, MemRef *to, int rank) {
    LirValue offset = *list_of(l, "static_offsets", "offsets");
    if (offset != to->offset) to->alignment = 1;
    to->offset = offset;
    to->sizes = COPY_ARRAY(l->arena, LirValue, list_of(l, "static_sizes", "sizes"), rank);
    to->strides = COPY_ARRAY(l->arena, LirValue, list_of(l, "static_strides", "strides"), rank);
}

// A group has the stride of its last dimension that has more than one element.
static void collapse_shape(Lowering *l, const MemRef *from, MemRef *to) {
    Attrs groups = op_attr(l->op, "reassociation")->elements;
    for (int g = 0; g < groups.count; g++) {
        Ints dims = attr_ints(groups.at[g]);
        to->sizes[g] = word(l, 1);
        to->strides[g] = from->strides[dims.at[0]];
        for (const int64_t *d = dims.at; d < dims.at + dims.count; d++) {
            to->sizes[g] = word_mul(l, to->sizes[g], from->sizes[*d]);
            LirValue counts = word_compare(l, LIR_NE, from->sizes[*d], word(l, 1));
            to->strides[g] = word_select(l, counts, from->strides[*d], to->strides[g]);
        }
    }
}

static void expand_shape(Lowering *l, const MemRef *from, MemRef *to, int rank) {
    Attrs groups = op_attr(l->op, "reassociation")->elements;
    to->sizes = COPY_ARRAY(l->arena, LirValue, list_of(l, "static_output_shape", "output_shape"), rank);
    for (int d = 0; d < rank; d++) to->strides[d] = word(l, 1); // as they stay if the source has no dimension
    for (int g = 0; g < groups.count; g++) {
        Ints dims = attr_ints(groups.at[g]);
        LirValue stride = from->strides[g];
        for (int i = dims.count - 1; i >= 0; i--) {
            to->strides[dims.at[i]] = stride;
            stride = word_mul(l, stride, to->sizes[dims.at[i]]);
        }
    }
}

static void transpose(Lowering *l, const MemRef *from, MemRef *to) {
    const AffineMap *map = op_attr(l->op, "permutation")->map;
    for (int d = 0; d < map->results.count; d++) {
        to->sizes[d] = from->sizes[affine_result_dim(map, d)];
        to->strides[d] = from->strides[affine_result_dim(map, d)];
    }
}

static Val view_of(Lowering *l, int kind, const Type *type) {
    Val source = operand(l, 0);
    if (type->rank != UNRANKED) source = ranked_as(l, source, kind == MEMREF_CAST ? type->rank : 0);
    Val result = new_memref(l, type, *source.memref);
    switch (kind) {
    case MEMREF_SUBVIEW: subview(l, source, result.memref); break;
    case MEMREF_REINTERPRET_CAST: reinterpret(l, result.memref, type->rank); break;
    case MEMREF_COLLAPSE_SHAPE: collapse_shape(l, source.memref, result.memref); break;
    case MEMREF_EXPAND_SHAPE: expand_shape(l, source.memref, result.memref, type->rank); break;
    case MEMREF_TRANSPOSE: transpose(l, source.memref, result.memref); break;
    default: cast(l, source, result);
    }
    if (kind == MEMREF_ASSUME_ALIGNMENT)
        result.memref->alignment = (int)max64(result.memref->alignment, alignment_of(op_int(l->op, "alignment")));
    return with_static_facts(l, result);
}

// A global address is its own generic one.
static bool has_own_addresses(int space) { return space != SPACE_GENERIC && space != SPACE_GLOBAL; }

static LirValue in_other_space(Lowering *l, LirValue pointer, int from, int to) {
    if (from == to) return pointer;
    if (has_own_addresses(from)) pointer = emit(l, (LirInst){LIR_TO_GENERIC, LIR_I64, LIR_ARGS(pointer), .imm = from});
    if (has_own_addresses(to)) pointer = emit(l, (LirInst){LIR_FROM_GENERIC, LIR_I64, LIR_ARGS(pointer), .imm = to});
    return pointer;
}

static Val cast_space(Lowering *l, Val source) {
    int from = space_of(l, source.type);
    int to = space_of(l, result_type(l));
    if (from == to) return source;

    Val ranked = ranked_as(l, source, 0);
    MemRef *moved = COPY_ARRAY(l->arena, MemRef, ranked.memref, 1);
    moved->allocated = in_other_space(l, moved->allocated, from, to);
    moved->aligned = in_other_space(l, moved->aligned, from, to);
    ranked.memref = moved;
    if (!is_unranked(source.type)) return ranked;

    Val result = with_own_descriptor(l, source);
    store_descriptor(l, ranked, (Address){result.memref->descriptor, .alignment = WORD_BYTES});
    return result;
}

// A memref of other elements that starts `shift` bytes into the source.
static Val view_of_bytes(Lowering *l, LirValue shift, Uses dynamic_sizes) {
    Val source = operand(l, 0);
    Val result = memref_at(l, result_type(l), advanced(l, element_address(l, source, NULL), shift), dynamic_sizes);
    result.memref->allocated = source.memref->allocated;
    return result;
}

static void extract_strided_metadata(Lowering *l, Val source) {
    Val buffer = new_memref(l, result_type(l), *source.memref);
    buffer.memref->alignment = 1;
    set_result(l, with_static_facts(l, buffer));
    LirValues words = memref_words(l, source);
    for (int i = OFFSET_WORD; i < words.count; i++)
        bind_value(l, op_result(l->op, i - OFFSET_WORD + 1), val_of_index(l, words.at[i]));
}

static LirValue size_of_dim(Lowering *l, Val memref, LirValue dim) {
    if (memref.type->rank == UNRANKED) return unranked_dim(l, memref, dim, false);
    LirValue size = lir_undefined(&l->builder, LIR_I64);
    for (int d = 0; d < memref.type->rank; d++)
        size = word_select(l, word_compare(l, LIR_EQ, dim, word(l, d)), memref.memref->sizes[d], size);
    return size;
}

static bool set_index(Lowering *l, LirValue index) { return set_result(l, val_of_index(l, index)); }

bool lower_view(Lowering *l, int kind) {
    switch (kind) {
    case MEMREF_CAST:
    case MEMREF_ASSUME_ALIGNMENT:
    case MEMREF_SUBVIEW:
    case MEMREF_REINTERPRET_CAST:
    case MEMREF_COLLAPSE_SHAPE:
    case MEMREF_EXPAND_SHAPE:
    case MEMREF_TRANSPOSE: return set_result(l, view_of(l, kind, result_type(l)));
    case MEMREF_MEMORY_SPACE_CAST: return set_result(l, cast_space(l, operand(l, 0)));
    case MEMREF_VIEW:
        return set_result(l, view_of_bytes(l, index_of(l, op_operand(l->op, 1)), op_group(l->op, "dynamic_sizes")));
    case VECTOR_TYPE_CAST:
        if (!type_cast_keeps_layout(l->op)) lower_fail(l, "cannot be compiled: " TYPE_CAST_ADVICE);
        return set_result(l, view_of_bytes(l, word(l, 0), (Uses){0}));
    case MEMREF_EXTRACT_STRIDED_METADATA: extract_strided_metadata(l, operand(l, 0)); return true;
    case MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX: return set_index(l, ranked_as(l, operand(l, 0), 0).memref->aligned);
    case MEMREF_DIM: return set_index(l, size_of_dim(l, operand(l, 0), index_of(l, op_operand(l->op, 1))));
    case MEMREF_RANK: {
        Val source = operand(l, 0);
        return set_index(l, source.type->rank == UNRANKED ? source.memref->rank : word(l, source.type->rank));
    }
    default: return false;
    }
}
