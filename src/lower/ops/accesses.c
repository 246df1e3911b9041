// The ops that read and write memory.
#include "lower/memory/gather.h"
#include "lower/memory/memref.h"
#include "lower/memory/partial.h"
#include "lower/values/compute.h"
#include "lower/values/masks.h"
#include "lower/values/move.h"
#include "lower/values/spread.h"
#include "text/spelling.h"

// What every access of a memref has.
typedef struct {
    Val memref;
    const LirValue *indices;
    Address start;
    Val stored;       // NO_VAL for a read, and for a transfer, which finds its own
    const Type *type; // that is read or written
} TileOperands;

static TileOperands access_of(Lowering *l) {
    const Op *op = l->op;
    TileOperands access = {named_operand(l, "base")};
    bool is_affine = op->kind >= AFFINE_LOAD && op->kind <= AFFINE_PREFETCH;
    Uses indices = op_group(op, "indices");
    access.indices = (is_affine ? affine_results(l, op_attr(op, "map")->map, indices) : words_of_uses(l, indices)).at;
    access.start = element_address(l, access.memref, access.indices);
    if (op->kind == AFFINE_PREFETCH || op->kind == MEMREF_PREFETCH) return access;
    bool is_transfer = op->kind == VECTOR_TRANSFER_READ || op->kind == VECTOR_TRANSFER_WRITE;
    int64_t promised = is_affine || is_transfer ? 0 : op_int(op, "alignment");
    access.start.may_be_misaligned = promised && promised < natural_alignment(access.memref.type->element);
    if (promised > access.start.alignment || access.start.may_be_misaligned)
        access.start.alignment = alignment_of(promised);
    access.type = op->result_count ? result_type(l) : op_value(op, "value")->type;
    if (!op->result_count && !is_transfer) access.stored = named_operand(l, "value");

    if (scalar_of(access.type) != scalar_of(access.memref.type->element))
        lower_fail(l, "cannot be compiled: its vector and its memref have different elements");
    return access;
}

// Whether it moves one whole element of the memref, and nothing can mask it.
static bool is_one_element(const Lowering *l, TileOperands access) {
    return access.type == access.memref.type->element && !outer_mask(l);
}

static void require_unpadded(Lowering *l, TileOperands access) {
    const Type *element = access.memref.type->element;
    if (width_of(element) == container_of(width_of(element))) return;
    lower_fail(l, PADDED_ELEMENTS_ADVICE, type_text(l->ctx, element));
}

static bool access_element(Lowering *l, TileOperands access) {
    const Tile *tile = new_element_tile(l, access.type, access.start);
    if (!access.stored.type) return set_result(l, read_tile(l, tile, NO_VAL));
    write_tile(l, tile, access.stored);
    return true;
}

// Whether its type, or that of the memref that it is a part of, has rows without gaps.
static bool has_distinct_elements(const Value *memref) {
    enum { MAX_VIEWS = 8 };
    for (int i = 0; i < MAX_VIEWS && defined_by(memref, MEMREF_SUBVIEW); i++) {
        if (op_group(memref->op, "strides").count) return false; // one may be zero
        memref = op_operand(memref->op, 0);
    }
    return !memref->type->layout;
}

// The vector's dimensions are the memref's last ones.
static bool access_vector(Lowering *l, TileOperands access, bool is_masked) {
    const Type *memref = access.memref.type;
    if (is_one_element(l, access) && !is_masked) return access_element(l, access);
    require_unpadded(l, access);
    if (is_vector(memref->element)) lower_fail(l, "cannot be compiled: its memref's elements are vectors");
    Tile *tile = new_tile(l, access.type, access.start);
    for (int d = 0, along = memref->rank - access.type->rank; d < access.type->rank; d++, along++)
        tile->strides[d] = along < 0 ? word(l, 0) : stride_in_bytes(l, access.memref, along);
    if (is_masked) mask_tile(l, tile, op_value(l->op, "mask"));
    if (!access.stored.type)
        return set_result(l, read_tile(l, tile, is_masked ? named_operand(l, "pass_thru") : NO_VAL));
    write_tile(l, tile, access.stored);
    return true;
}

// A transfer moves a tile whose dimensions stand in the memref's order, as its mask's do, followed by those of the
// memref's element. `along` gets the tile's dimension for each of the vector's.
static Tile *transfer_tile(Lowering *l, TileOperands access, int *along) {
    const AffineMap *map = transfer_map(l->op);
    const Type *vector = access.type;
    const Type *element = access.memref.type->element;
    if (is_vector(element) && vector_drop_front(l->ctx, vector, map->results.count) != element)
        lower_fail(l, "cannot be compiled: its vector does not end in the memref's element, %s",
                   type_text(l->ctx, element));
    int64_t shape[MAX_RANK];
    uint64_t scalable = 0;
    int rank = 0;
    for (int d = 0; d < vector->rank; d++) {
        along[d] = d < map->results.count ? transfer_mask_dim(map, d) : rank;
        if (along[d] == REPEATED) continue;
        shape[along[d]] = vector->shape[d];
        scalable |= (uint64_t)is_scalable_dim(vector, d) << along[d];
        rank++;
    }
    Tile *tile = new_tile(l, vector_type(l->ctx, (Ints){shape, rank}, scalable, vector->element), access.start);
    for (int d = 0; d < vector->rank; d++) {
        if (along[d] == REPEATED) continue;
        if (d >= map->results.count) {
            tile->strides[along[d]] = bytes_in_memory(l, vector_drop_front(l->ctx, vector, d + 1));
            continue;
        }
        int dim = affine_result_dim(map, d);
        tile->strides[along[d]] = stride_in_bytes(l, access.memref, dim);
        if (!transfer_in_bounds(l->op, d))
            bound_tile(l, tile, along[d], word_sub(l, access.memref.memref->sizes[dim], access.indices[dim]));
    }
    tile->has_distinct_elements = has_distinct_elements(op_value(l->op, "base"));
    mask_tile(l, tile, op_value(l->op, "mask"));
    mask_tile(l, tile, outer_mask(l));
    return tile;
}

static bool transfer(Lowering *l, TileOperands access) {
    bool is_write = !l->op->result_count;
    if (is_one_element(l, access)) {
        if (is_write) access.stored = named_operand(l, "value");
        return access_element(l, access);
    }
    require_unpadded(l, access);
    int along[MAX_RANK];
    Tile *tile = transfer_tile(l, access, along);
    put_scalable_dim_last(l, tile, along, access.type->rank);
    if (is_write) {
        int inverse[MAX_RANK];
        for (int d = 0; d < access.type->rank; d++) inverse[along[d]] = d;
        Spread stored = spread_further(l, spread_of(l, op_value(l->op, "value")), tile->type, inverse);
        write_tile(l, tile, spread_out(l, stored, tile->type));
        return true;
    }
    Val padding = named_operand(l, "padding");
    uint64_t bounded = bounded_dims(l, tile);
    for (int d = 0; d < access.type->rank; d++)
        if (along[d] != REPEATED && bounded >> along[d] & 1 && pads_only_unused(l->op, d))
            tile->unpadded_dims |= 1ULL << along[d];
    Val read = read_tile(l, tile, is_vector(padding.type) ? broadcast_val(l, padding, tile->type) : padding);
    return set_spread_result(l, (Spread){read, along});
}

static bool access_scattered(Lowering *l, TileOperands access, bool has_indices) {
    if (!access.memref.type->rank || is_vector(access.memref.type->element))
        lower_fail(l, "cannot be compiled: it needs a memref with a row of scalars");
    require_unpadded(l, access);
    if (has_indices && !access.start.may_be_misaligned)
        access.start.alignment = natural_alignment(access.type->element);

    Scattered lanes = {access.memref, access.indices, .tile = new_tile(l, access.type, access.start)};
    if (has_indices) lanes.indices = named_operand(l, "index_vector");
    mask_tile(l, lanes.tile, op_value(l->op, "mask"));
    mask_tile(l, lanes.tile, outer_mask(l));
    if (!access.stored.type) return set_result(l, gather(l, lanes, named_operand(l, "pass_thru")));
    scatter(l, lanes, access.stored);
    return true;
}

static bool prefetch(Lowering *l, TileOperands access) {
    if (access.start.space > SPACE_GLOBAL) return true; // an address in those spaces would be taken for a global one
    int64_t hint = op_int(l->op, "localityHint");
    if (op_int(l->op, "isWrite")) hint |= PREFETCH_FOR_WRITE;
    if (!op_int(l->op, "isDataCache")) hint |= PREFETCH_OF_CODE;
    emit(l, (LirInst){LIR_PREFETCH, LIR_ARGS(pointer_of(l, access.start)), .imm = hint});
    return true;
}

static bool access_pointer(Lowering *l) {
    const Op *op = l->op;
    if (op_int(op, "ordering")) lower_fail(l, "cannot be compiled: atomic accesses are not supported");
    Val pointer = named_operand(l, "base");
    TileOperands access = {.stored = op->result_count ? NO_VAL : operand(l, 0)};
    access.type = op->result_count ? result_type(l) : access.stored.type;
    int64_t alignment = op_attr(op, "alignment") ? op_int(op, "alignment") : natural_alignment(access.type);
    access.start = (Address){.base = word_of(l, pointer, EXTEND_NONE),
                             .alignment = alignment_of(max64(alignment, 1)),
                             .object = pointer.object,
                             .space = space_of(l, pointer.type),
                             .is_volatile = op_attr(op, "volatile_"),
                             .may_be_misaligned = true};
    return access_element(l, access);
}

static Val as_offsets(Lowering *l, Val index, const Type *type) {
    index = resized(l, index, with_ints(l, index.type, 64), EXTEND_SIGN);
    return index.type == type ? index : broadcast_val(l, index, type);
}

// The first index counts whole elements, and each further one the elements or lanes of the last.
static Val element_pointer(Lowering *l, Val base) {
    MixedList indices = getelementptr_indices(l->op);
    const Type *element = op_attr(l->op, "elem_type")->type, *words = with_ints(l, result_type(l), 64);
    Val pointer = as_offsets(l, bits_of(l, base), words);
    for (int i = 0; i < indices.constants.count; i++, element = element->element) {
        const Value *given = mixed_operand(indices, i);
        Val index =
            given ? as_offsets(l, val_of(l, given), words) : constant_val(l, words, (uint64_t)indices.constants.at[i]);
        Val size = as_offsets(l, val_of_index(l, stride_of_element(l, element)), words);
        pointer = APPLY(l, LIR_ADD, pointer, APPLY(l, LIR_MUL, index, size));
    }
    pointer = retyped(l, pointer, result_type(l));
    pointer.object = base.object;
    return pointer;
}

bool lower_memory_op(Lowering *l, int kind) {
    switch (kind) {
    case MEMREF_LOAD:
    case MEMREF_STORE:
    case AFFINE_LOAD:
    case AFFINE_STORE: return access_element(l, access_of(l));
    case VECTOR_LOAD:
    case VECTOR_STORE:
    case AFFINE_VECTOR_LOAD:
    case AFFINE_VECTOR_STORE: return access_vector(l, access_of(l), false);
    case VECTOR_MASKEDLOAD:
    case VECTOR_MASKEDSTORE: return access_vector(l, access_of(l), true);
    case VECTOR_TRANSFER_READ:
    case VECTOR_TRANSFER_WRITE: return transfer(l, access_of(l));
    case VECTOR_GATHER:
    case VECTOR_SCATTER: return access_scattered(l, access_of(l), true);
    case VECTOR_EXPANDLOAD:
    case VECTOR_COMPRESSSTORE: return access_scattered(l, access_of(l), false);
    case MEMREF_PREFETCH:
    case AFFINE_PREFETCH: return prefetch(l, access_of(l));
    case LLVM_LOAD:
    case LLVM_STORE: return access_pointer(l);
    case LLVM_GETELEMENTPTR: return set_result(l, element_pointer(l, operand(l, 0)));
    default: return false;
    }
}
