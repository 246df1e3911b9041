// Loads and stores of vectors, other than transfers; and printing, the other effect that the dialect has.
#include "dialect/rules.h"
#include "dialect/vector.h"

// The vector that is stored, or else loaded.
static const Type *accessed_type(const Op *op) {
    return (op_has(op, WRITES) ? op_value(op, "value") : op_result(op, 0))->type;
}

static bool verify_access(Context *ctx, const Op *op) {
    const Type *base = op_value(op, "base")->type, *vector = accessed_type(op);
    return check_type(ctx, op, "the vector's element", vector->element, base->element) && check_indices(ctx, op) &&
           check_alignment(ctx, op);
}

static bool check_rank_fits(Context *ctx, const Op *op) {
    return check_range(ctx, op, "a vector of a rank", accessed_type(op)->rank, 0, op_value(op, "base")->type->rank);
}

static bool verify_plain_access(Context *ctx, const Op *op) {
    const Type *base = op_value(op, "base")->type, *vector = accessed_type(op);
    int64_t strides[MAX_RANK], offset;
    bool is_contiguous = memref_strides(base, strides, &offset) && (!base->rank || strides[base->rank - 1] == 1);
    if (!is_contiguous && (vector->lanes > 1 || vector->scalable))
        return op_error(ctx, op, "expects a stride of 1 in the last dimension, but found %s", type_text(ctx, base));
    if (!check_rank_fits(ctx, op)) return false;
    if (!is_vector(base->element)) return verify_access(ctx, op);
    return check_type(ctx, op, "the vector", vector, base->element) && check_indices(ctx, op) &&
           check_alignment(ctx, op);
}

static bool verify_masked_access(Context *ctx, const Op *op) {
    return verify_access(ctx, op) && (accessed_type(op)->rank == 1 || check_rank_fits(ctx, op));
}

static bool verify_packed_access(Context *ctx, const Op *op) {
    return verify_access(ctx, op) && check_fixed(ctx, op, accessed_type(op));
}

static bool verify_indexed_access(Context *ctx, const Op *op) {
    const Type *indices = op_value(op, "index_vector")->type;
    return verify_access(ctx, op) &&
           check_type(ctx, op, "the index vector", indices, with_element(ctx, accessed_type(op), indices->element));
}

static bool verify_scatter(Context *ctx, const Op *op) {
    return verify_indexed_access(ctx, op) && (!op->result_count || check_result(ctx, op, op_operand(op, 0)->type));
}

static bool is_row_major(const Type *memref) {
    int64_t strides[MAX_RANK], offset, wanted = 1;
    if (!memref->layout) return true;
    if (!memref_strides(memref, strides, &offset) || offset) return false;
    for (int dim = memref->rank - 1; dim >= 0; dim--) {
        if (strides[dim] != wanted) return false;
        wanted = dynamic_multiply(wanted, memref->shape[dim]);
    }
    return true;
}

// The memref's dimensions and then its element's, as one vector; NULL if they are too many or not all static.
static const Type *as_one_vector(Context *ctx, const Type *memref) {
    const Type *element = memref->element;
    int inner_rank = is_vector(element) ? element->rank : 0;
    if (memref->lanes == DYNAMIC || memref->rank + inner_rank > MAX_RANK) return NULL;
    int64_t shape[MAX_RANK];
    for (int dim = 0; dim < memref->rank; dim++) shape[dim] = memref->shape[dim];
    for (int dim = 0; dim < inner_rank; dim++) shape[memref->rank + dim] = element->shape[dim];
    return vector_type(ctx, (Ints){shape, memref->rank + inner_rank},
                       inner_rank ? element->scalable << memref->rank : 0, scalar_of(element));
}

static bool verify_type_cast(Context *ctx, const Op *op) {
    const Type *source = op_operand(op, 0)->type, *result = op_result(op, 0)->type;
    if (!as_one_vector(ctx, source) || as_one_vector(ctx, source) != as_one_vector(ctx, result))
        return refuse_cast(ctx, op, "the same static dimensions and scalars on both sides");
    if (!is_row_major(source) || result->layout) return refuse_cast(ctx, op, "the identity layout on both sides");
    return source->memory_space == result->memory_space || refuse_cast(ctx, op, "the same memory space on both sides");
}

static bool verify_print(Context *ctx, const Op *op) {
    if (!op_attr(op, "stringLiteral") || (!op->operand_count && op_int(op, "punctuation") == PUNCTUATION_NEWLINE))
        return true;
    return op_error(ctx, op, "expects neither a value nor punctuation with a string");
}

#define PLACE "%base: memref, %indices*: index"
#define INDEXED_PLACE "%base: memref|tensor, %indices*: index, %index_vector: vector<anyint|index>"
#define HINTS "#nontemporal?: bool = 0, #alignment?: i64"
#define LOADED "%mask: bools(result), %pass_thru: type(result), #alignment?: i64 -> %result: vector<... x _ x any>"
#define STORED "%mask: bools(value), %value: vector<... x _ x any>, #alignment?: i64"

// Each is the traits, slots and format of two rows.
#define MASKED_LOAD           \
    READS, PLACE ", " LOADED, \
        "%base[%indices], %mask, %pass_thru {attrs} : type(base), type(mask), type(pass_thru) into type(result)"
#define MASKED_STORE \
    WRITES, PLACE ", " STORED, "%base[%indices], %mask, %value {attrs} : type(base), type(mask), type(value)"

const OpDef vector_memory_ops[] = {
    {"vector.load", VECTOR_LOAD, READS, PLACE ", " HINTS " -> %result: vector",
     "%base[%indices] {attrs} : type(base), type(result)", .verify = verify_plain_access},
    {"vector.store", VECTOR_STORE, WRITES, "%value: vector, " PLACE ", " HINTS,
     "%value, %base[%indices] {attrs} : type(base), type(value)", .verify = verify_plain_access},
    {"vector.maskedload", VECTOR_MASKEDLOAD, MASKED_LOAD, .verify = verify_masked_access},
    {"vector.maskedstore", VECTOR_MASKEDSTORE, MASKED_STORE, .verify = verify_masked_access},
    {"vector.expandload", VECTOR_EXPANDLOAD, MASKED_LOAD, .verify = verify_packed_access},
    {"vector.compressstore", VECTOR_COMPRESSSTORE, MASKED_STORE, .verify = verify_packed_access},
    {"vector.gather", VECTOR_GATHER, READS, INDEXED_PLACE ", " LOADED,
     "%base[%indices] [%index_vector], %mask, %pass_thru {attrs} "
     ": type(base), type(index_vector), type(mask), type(pass_thru) into type(result)",
     .verify = verify_indexed_access},
    {"vector.scatter", VECTOR_SCATTER, WRITES, INDEXED_PLACE ", " STORED " -> %result?: tensor",
     "%base[%indices] [%index_vector], %mask, %value {attrs} "
     ": type(base), type(index_vector), type(mask), type(value) {-> type(result)}",
     .verify = verify_scatter},
    {"vector.type_cast", VECTOR_TYPE_CAST, PURE, "%source: memref -> %result: memref",
     "%source {attrs} : type(source) to type(result)", .verify = verify_type_cast},
    {"vector.print", VECTOR_PRINT, WRITES,
     "%source?: vector|anyint|index|float, #punctuation: vector.punctuation = newline, #stringLiteral?: string",
     "{%source : type(source)} {str #stringLiteral} {punctuation <#punctuation>} {attrs}", .verify = verify_print},
    {0},
};
