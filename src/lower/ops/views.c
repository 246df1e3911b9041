// The ops that make one memref's descriptor from another's, or read it. None touches an element.
//
//   memref.subview %m[1, 2] [3, 4] [1, 2]        of     offset 0,   sizes 8 16,  strides 16 1
//                                                is     offset 18,  sizes 3 4,   strides 16 2
//
// A view starts as a copy of its source, and a function here sets the words that differ.
#include "lower/memory/memref.h"
#include "lower/memory/overlap.h"
#include "lower/values/registers.h"

// A list of the op at hand, of which some entries are constants and some operands.
static const LirValue *list_of(Lowering *l, const char *constants, const char *operands) {
    return words_of_list(l, op_mixed_list(l->op, constants, operands)).at;
}

static void set_dim(MemRef *to, int dim, const MemRef *from, int from_dim) {
    to->sizes[dim] = from->sizes[from_dim];
    to->strides[dim] = from->strides[from_dim];
}

// An unranked memref points to a descriptor, which is kept in the frame.
static void forget_rank(Lowering *l, Val source, MemRef *to) {
    int64_t bytes = (int64_t)WORD_BYTES * memref_word_count(source.type);
    Address descriptor = new_slot(l, bytes, WORD_BYTES, false);
    store_descriptor(l, source, descriptor);
    to->rank = word(l, source.type->rank);
    to->descriptor = pointer_of(l, descriptor);
}

static void cast(Lowering *l, Val source, Val result) {
    if (is_unranked(result.type) && !is_unranked(source.type)) forget_rank(l, source, result.memref);
    for (int d = 0; d < result.type->rank; d++) set_dim(result.memref, d, source.memref, d);
}

static void subview(Lowering *l, Val source, MemRef *to) {
    const LirValue *offsets = list_of(l, "static_offsets", "offsets");
    const LirValue *sizes = list_of(l, "static_sizes", "sizes");
    const LirValue *steps = list_of(l, "static_strides", "strides");
    const LirValue *strides = source.memref->strides;
    to->alignment = element_address(l, source, offsets).alignment;

    uint64_t dropped_dims = subview_dropped_dims(l->op);
    int kept = 0;
    for (int d = 0; d < source.type->rank; d++) {
        to->offset = word_add(l, to->offset, word_mul(l, offsets[d], strides[d]));
        if (dropped_dims >> d & 1) continue;
        to->sizes[kept] = sizes[d];
        to->strides[kept] = word_mul(l, steps[d], strides[d]);
        kept++;
    }
}

static void reinterpret(Lowering *l, MemRef *to, int rank) {
    LirValue offset = *list_of(l, "static_offsets", "offsets");
    if (offset != to->offset) to->alignment = 1; // what was known spoke of another first element
    to->offset = offset;
    to->object = unbounded_object(to->object);
    to->sizes = COPY_ARRAY(l->arena, LirValue, list_of(l, "static_sizes", "sizes"), rank);
    to->strides = COPY_ARRAY(l->arena, LirValue, list_of(l, "static_strides", "strides"), rank);
}

// Each group of the source's dimensions becomes one. It has the stride of the last that has more than one element.
static void collapse_shape(Lowering *l, const MemRef *from, MemRef *to) {
    Attrs groups = op_attr(l->op, "reassociation")->elements;
    for (int g = 0; g < groups.count; g++) {
        Ints dims = attr_ints(groups.at[g]);
        LirValue size = word(l, 1);
        LirValue stride = from->strides[dims.at[0]];
        for (int i = 0; i < dims.count; i++) {
            int64_t d = dims.at[i];
            size = word_mul(l, size, from->sizes[d]);
            LirValue has_several = word_compare(l, LIR_NE, from->sizes[d], word(l, 1));
            stride = word_select(l, has_several, from->strides[d], stride);
        }
        to->sizes[g] = size;
        to->strides[g] = stride;
    }
}

// Each of the source's dimensions becomes a group, whose last member keeps its stride.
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
    for (int d = 0; d < map->results.count; d++) set_dim(to, d, from, affine_result_dim(map, d));
}

static void assume_alignment(Lowering *l, Val source, Val result) {
    cast(l, source, result);
    int promised = alignment_of(op_int(l->op, "alignment"));
    result.memref->alignment = (int)max64(result.memref->alignment, promised);
}

// Of an unranked source, a cast needs all the dimensions that it claims. The other views need only its pointers.
static Val source_of_view(Lowering *l, int kind, const Type *type) {
    if (is_unranked(type)) return operand(l, 0);
    return ranked_as(l, operand(l, 0), kind == MEMREF_CAST ? type->rank : 0);
}

static Val view_of(Lowering *l, int kind, const Type *type) {
    Val source = source_of_view(l, kind, type);
    Val result = new_memref(l, type, *source.memref);
    switch (kind) {
    case MEMREF_SUBVIEW: subview(l, source, result.memref); break;
    case MEMREF_REINTERPRET_CAST: reinterpret(l, result.memref, type->rank); break;
    case MEMREF_COLLAPSE_SHAPE: collapse_shape(l, source.memref, result.memref); break;
    case MEMREF_EXPAND_SHAPE: expand_shape(l, source.memref, result.memref, type->rank); break;
    case MEMREF_TRANSPOSE: transpose(l, source.memref, result.memref); break;
    case MEMREF_ASSUME_ALIGNMENT: assume_alignment(l, source, result); break;
    default: cast(l, source, result);
    }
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
    Address start = advanced(l, element_address(l, source, NULL), shift);
    Val result = memref_at(l, result_type(l), start, dynamic_sizes);
    result.memref->allocated = source.memref->allocated;
    return result;
}

static Val type_cast(Lowering *l) {
    if (!type_cast_keeps_layout(l->op)) lower_fail(l, "cannot be compiled: " TYPE_CAST_ADVICE);
    return view_of_bytes(l, word(l, 0), (Uses){0});
}

// Its results are the buffer, and then the descriptor's words from the offset on.
static void extract_strided_metadata(Lowering *l, Val source) {
    Val buffer = new_memref(l, result_type(l), *source.memref);
    buffer.memref->object = unbounded_object(buffer.memref->object);
    buffer.memref->alignment = 1; // what was known spoke of the element at the offset
    set_result(l, with_static_facts(l, buffer));

    LirValues words = memref_words(l, source);
    for (int result = 1; result < l->op->result_count; result++)
        bind_value(l, op_result(l->op, result), val_of_index(l, words.at[OFFSET_WORD + result - 1]));
}

// The choices fold away if `dim` is a constant.
static LirValue size_of_dim(Lowering *l, Val memref, LirValue dim) {
    if (is_unranked(memref.type)) return unranked_dim(l, memref, dim, false);
    LirValue size = lir_undefined(&l->builder, LIR_I64);
    for (int d = 0; d < memref.type->rank; d++) {
        LirValue is_this_one = word_compare(l, LIR_EQ, dim, word(l, d));
        size = word_select(l, is_this_one, memref.memref->sizes[d], size);
    }
    return size;
}

static LirValue rank_as_word(Lowering *l, Val memref) {
    return is_unranked(memref.type) ? memref.memref->rank : word(l, memref.type->rank);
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
    case VECTOR_TYPE_CAST: return set_result(l, type_cast(l));
    case MEMREF_EXTRACT_STRIDED_METADATA: extract_strided_metadata(l, operand(l, 0)); return true;
    case MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX: return set_index(l, ranked_as(l, operand(l, 0), 0).memref->aligned);
    case MEMREF_DIM: {
        Val memref = operand(l, 0);
        return set_index(l, size_of_dim(l, memref, index_of(l, op_operand(l->op, 1))));
    }
    case MEMREF_RANK: return set_index(l, rank_as_word(l, operand(l, 0)));
    default: return false;
    }
}
