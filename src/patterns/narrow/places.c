// Finds the byte and the bit of an element. Each term of its index that is known to be whole bytes is counted in bytes,
// so that an access at the start of a byte is seen to be one, and costs what an access of bytes does.
//
//   %m[%i, %j] : memref<8x32xi4>, %j a multiple of 16        byte  %i * 16 + %j / 2
#include "dialect/nest.h"
#include "dialect/twins.h"
#include "patterns/narrow/narrow.h"

// A longer chain of ops is not followed. This only bounds the time.
enum { SEARCH_BUDGET = 32 };

// All that is asked is how many of its low bits are known to be zero, up to the two that matter.
enum { ENOUGH_ZEROS = 2 };

static int zeros_of_number(int64_t number) {
    return number == DYNAMIC ? 0 : __builtin_ctzll((uint64_t)number | 1U << ENOUGH_ZEROS);
}

static int zeros_of(const Value *value, int *budget);

static int zeros_of_expr(const AffineExpr *expr, int dim_count, Uses operands, int *budget) {
    if (--*budget < 0) return 0;
    switch (expr->kind) {
    case AFFINE_EXPR_CONSTANT: return zeros_of_number(expr->value);
    case AFFINE_EXPR_DIM: return zeros_of(operands.at[expr->value].value, budget);
    case AFFINE_EXPR_SYMBOL: return zeros_of(operands.at[dim_count + expr->value].value, budget);
    case AFFINE_EXPR_FLOORDIV:
    case AFFINE_EXPR_CEILDIV: return 0;
    default: {
        int left = zeros_of_expr(expr->left, dim_count, operands, budget);
        int right = zeros_of_expr(expr->right, dim_count, operands, budget);
        return expr->kind == AFFINE_EXPR_MUL ? left + right : (int)min64(left, right);
    }
    }
}

// Of each result, and so of their least and greatest.
static int zeros_of_map(const AffineMap *map, Uses operands, int *budget) {
    int zeros = ENOUGH_ZEROS;
    for (int i = 0; i < map->results.count; i++)
        zeros = (int)min64(zeros, zeros_of_expr(map->results.at[i], map->dim_count, operands, budget));
    return zeros;
}

static int zeros_of_entry(MixedList list, int entry, int *budget) {
    const Value *given = mixed_operand(list, entry);
    return given ? zeros_of(given, budget) : zeros_of_number(list.constants.at[entry]);
}

static int zeros_of_counter(const Value *argument, int *budget) {
    const Op *loop = value_block(argument)->region->op;
    int dim = argument->index, lower = 0, step = 0;
    if ((loop->kind == SCF_FOR && dim == 0) || loop->kind == SCF_PARALLEL) {
        lower = zeros_of(op_group(loop, "lower").at[dim].value, budget);
        step = zeros_of(op_group(loop, "step").at[dim].value, budget);
    } else if (loop->kind == AFFINE_FOR && dim == 0) {
        lower = zeros_of_map(op_attr(loop, "lowerBoundMap")->map, op_group(loop, "lower"), budget);
        step = zeros_of_number(op_int(loop, "step"));
    } else if (loop->kind == SCF_FORALL) {
        lower = zeros_of_entry(forall_list(loop, LOWER_BOUND), dim, budget);
        step = zeros_of_entry(forall_list(loop, STEP), dim, budget);
    }
    return (int)min64(lower, step);
}

static int zeros_of(const Value *value, int *budget) {
    uint64_t bits;
    if (value_is_splat(value, &bits)) return zeros_of_number((int64_t)bits);
    if (--*budget < 0) return 0;
    const Op *op = value->op;
    if (!op) return zeros_of_counter(value, budget);
    int kind = op_meaning(op);
    switch (kind) {
    case AFFINE_APPLY:
    case AFFINE_MIN:
    case AFFINE_MAX: return zeros_of_map(op_attr(op, "map")->map, op_all_operands(op), budget);
    case ARITH_INDEX_CAST:
    case ARITH_INDEX_CASTUI: return zeros_of(op_operand(op, 0), budget);
    case ARITH_SHLI: {
        int shifted = value_is_splat(op_operand(op, 1), &bits) ? (int)min64((int64_t)(bits % 64), ENOUGH_ZEROS) : 0;
        return zeros_of(op_operand(op, 0), budget) + shifted;
    }
    case ARITH_ADDI:
    case ARITH_SUBI:
    case ARITH_MULI:
    case ARITH_ANDI: {
        int left = zeros_of(op_operand(op, 0), budget), right = zeros_of(op_operand(op, 1), budget);
        if (kind == ARITH_MULI) return left + right;
        return (int)(kind == ARITH_ANDI ? max64 : min64)(left, right);
    }
    default: return 0;
    }
}

int64_t static_stride(const Type *memref, int dim) {
    int64_t strides[MAX_RANK], offset;
    memref_strides(memref, strides, &offset);
    return strides[dim];
}

static int zeros_of_stride(const Type *memref, int dim) {
    if (memref->layout) return zeros_of_number(static_stride(memref, dim));
    int zeros = 0;
    for (int d = dim + 1; d < memref->rank; d++) zeros += zeros_of_number(memref->shape[d]);
    return zeros;
}

static int zeros_of_offset(const Value *memref, int *budget) {
    int64_t strides[MAX_RANK], offset;
    if (memref->type->rank == UNRANKED || !memref_strides(memref->type, strides, &offset)) return 0;
    const Op *view = memref->op;
    if (offset != DYNAMIC || !view || --*budget < 0) return zeros_of_number(offset);
    switch (view->kind) {
    case MEMREF_REINTERPRET_CAST: return zeros_of_entry(op_mixed_list(view, "static_offsets", "offsets"), 0, budget);
    case MEMREF_CAST:
    case MEMREF_COLLAPSE_SHAPE:
    case MEMREF_EXPAND_SHAPE:
    case MEMREF_TRANSPOSE:
    case MEMREF_ASSUME_ALIGNMENT: return zeros_of_offset(op_operand(view, 0), budget);
    case MEMREF_SUBVIEW: {
        const Value *source = op_operand(view, 0);
        int zeros = zeros_of_offset(source, budget);
        for (int d = 0; d < source->type->rank; d++) {
            int of_steps = zeros_of_entry(op_mixed_list(view, "static_offsets", "offsets"), d, budget);
            zeros = (int)min64(zeros, of_steps + zeros_of_stride(source->type, d));
        }
        return zeros;
    }
    default: return 0;
    }
}

// Places

Source source_of(Rewriter *rw, Value *memref) {
    Context *ctx = rw->ctx;
    const Type *type = memref->type, *results[2 + 2 * MAX_RANK];
    results[0] = memref_type(ctx, (Ints){0}, type->element, NULL, type->memory_space);
    for (int i = 1; i < 2 + 2 * type->rank; i++) results[i] = index_type(ctx);
    Op *metadata = build_op(rw, (OpSpec){MEMREF_EXTRACT_STRIDED_METADATA, .operands = VALUES(memref),
                                         .results = {results, 2 + 2 * type->rank}});
    const Type *bytes = memref_type(ctx, INTS(DYNAMIC), integer_type(ctx, 8), NULL, type->memory_space);
    return (Source){memref, build(rw, BUILTIN_UNREALIZED_CONVERSION_CAST, bytes, VALUES(memref)), metadata,
                    type->element->width};
}

Value *source_size(Rewriter *rw, Source source, int dim) {
    int64_t size = source.memref->type->shape[dim];
    return size == DYNAMIC ? op_result(source.metadata, 2 + dim) : build_index(rw, size);
}

static int log_per_byte(Source source) { return log2_floor((uint64_t)(8 / source.width)); }

static Place moved_by(Rewriter *rw, Place place, Value *elements, int zeros) {
    int log = log_per_byte(place.source);
    if (zeros >= log) {
        Value *bytes = build_binary_with(rw, ARITH_SHRSI, elements, (uint64_t)log);
        place.whole_bytes = build_binary(rw, ARITH_ADDI, place.whole_bytes, bytes);
    } else {
        place.elements = place.elements ? build_binary(rw, ARITH_ADDI, place.elements, elements) : elements;
    }
    return place;
}

Place first_place(Rewriter *rw, Source source) {
    int64_t strides[MAX_RANK], offset;
    memref_strides(source.memref->type, strides, &offset);
    Place start = {source, build_index(rw, 0)};
    Value *elements = offset == DYNAMIC ? op_result(source.metadata, 1) : build_index(rw, offset);
    return moved_by(rw, start, elements, zeros_of_offset(source.memref, &(int){SEARCH_BUDGET}));
}

Place moved_along(Rewriter *rw, Place place, int dim, Value *steps) {
    const Type *type = place.source.memref->type;
    int64_t stride = static_stride(type, dim), per_byte = elements_per_byte(type);
    if (stride != DYNAMIC && stride % per_byte == 0) {
        Value *bytes = build_binary_with(rw, ARITH_MULI, steps, (uint64_t)(stride / per_byte));
        place.whole_bytes = build_binary(rw, ARITH_ADDI, place.whole_bytes, bytes);
        return place;
    }
    Value *factor =
        stride == DYNAMIC ? op_result(place.source.metadata, 2 + type->rank + dim) : build_index(rw, stride);
    int zeros = zeros_of(steps, &(int){SEARCH_BUDGET}) + zeros_of_stride(type, dim);
    return moved_by(rw, place, build_binary(rw, ARITH_MULI, steps, factor), zeros);
}

Place moved_by_elements(Rewriter *rw, Place place, int64_t count) {
    return moved_by(rw, place, build_index(rw, count), zeros_of_number(count));
}

Value *byte_at(Rewriter *rw, Place place) {
    if (!place.elements) return place.whole_bytes;
    Value *more = build_binary_with(rw, ARITH_SHRSI, place.elements, (uint64_t)log_per_byte(place.source));
    return build_binary(rw, ARITH_ADDI, place.whole_bytes, more);
}

Value *bit_at(Rewriter *rw, Place place) {
    const Type *byte = integer_type(rw->ctx, 8);
    if (!place.elements) return build_constant(rw, byte, 0);
    Value *within = build_binary_with(rw, ARITH_ANDI, place.elements, low_mask(log_per_byte(place.source)));
    return build_cast(rw, ARITH_INDEX_CAST, build_binary_with(rw, ARITH_MULI, within, (uint64_t)place.source.width),
                      byte);
}
