// The nvgpu dialect: a warp's products on the tensor cores, and asynchronous copies into workgroup memory.
//
// The tensor cores cut a matrix into tiles of 8 rows of 16 bytes, and each of a warp's threads holds one word of each
// tile. So a thread's part of a 16x16 matrix of f16, its fragment, is a vector<4x2xf16>: four tiles, two lanes a word.
#include "dialect/nvgpu.h"

#include <inttypes.h>

#include "dialect/dialects.h"
#include "dialect/memory.h"
#include "dialect/rules.h"

enum { TILE_ROWS = 8, WORD_BITS = 32 };

// Only so that no product of two sizes can overflow.
enum { MAX_MMA_SIZE = 1 << 20 };

static const char token_spelling[] = "!nvgpu.device.async.token";

bool is_async_token(const Type *type) { return type->kind == TYPE_OPAQUE && text_is(type->spelling, token_spelling); }

static const Type *token_type(Context *ctx) {
    return intern_type(ctx, &(Type){TYPE_OPAQUE, .spelling = text_of(token_spelling)});
}

static bool check_tokens(Context *ctx, const Op *op, Types types) {
    for (int i = 0; i < types.count; i++)
        if (!check_type(ctx, op, "a token", types.at[i], token_type(ctx))) return false;
    return true;
}

static bool check_in_workgroup_memory(Context *ctx, const Op *op, const char *what, const Type *memref) {
    if (address_space(memref) == SPACE_SHARED) return true;
    return op_error(ctx, op, "expects %s in workgroup memory, but found %s", what, type_text(ctx, memref));
}

static bool check_fragment(Context *ctx, const Op *op, const char *what, const Type *found, int64_t tiles,
                           int64_t lanes) {
    if (found->shape[0] == tiles && found->shape[1] == lanes) return true;
    return op_error(ctx, op, "expects %s to have the shape %" PRId64 "x%" PRId64 ", but found %s", what, tiles, lanes,
                    type_text(ctx, found));
}

static bool verify_ldmatrix(Context *ctx, const Op *op) {
    const Type *base = op_value(op, "base")->type;
    const Type *result = op_result(op, 0)->type;
    int width = result->element->width;
    if (!check_in_workgroup_memory(ctx, op, "its source", base) || !check_indices(ctx, op)) return false;
    if (!check_type(ctx, op, "the result's element", result->element, base->element)) return false;
    if (!check_range(ctx, op, "elements of a width", width, 1, WORD_BITS)) return false;
    if (op_int(op, "transpose") && width != 16) return op_error(ctx, op, "can transpose only elements of 16 bits");
    return check_fragment(ctx, op, "the result", result, op_int(op, "numTiles"), WORD_BITS / width);
}

static bool is_factor_type(const Type *element) {
    if (element->kind == TYPE_INTEGER) return element->width == 4 || element->width == 8;
    return is_float(element, FLOAT_F16) || is_float(element, FLOAT_BF16) || is_float(element, FLOAT_F32) ||
           is_float(element, FLOAT_F64);
}

static bool check_multiple(Context *ctx, const Op *op, const char *name, int64_t size, int64_t unit) {
    if (size > 0 && size <= MAX_MMA_SIZE && size % unit == 0) return true;
    return op_error(ctx, op, "expects %s in mmaShape to be a positive multiple of %" PRId64 ", but found %" PRId64,
                    name, unit, size);
}

// A is m x k, B is k x n, and C is m x n. A thread has two lanes of each of C's tiles, and a whole f64 of a factor's.
static bool verify_mma(Context *ctx, const Op *op) {
    const Type *a = op_value(op, "a")->type;
    const Type *b = op_value(op, "b")->type;
    const Type *c = op_value(op, "c")->type;
    if (!is_factor_type(a->element))
        return op_error(ctx, op, "expects factors of i4, i8, f16, bf16, f32 or f64, but found %s", type_text(ctx, a));
    if (!check_type(ctx, op, "B's element", b->element, a->element) || !check_result(ctx, op, c)) return false;
    if (op_attr(op, "tf32Enabled") && !is_float(a->element, FLOAT_F32))
        return op_error(ctx, op, "can have tf32Enabled only with factors of f32");

    Ints shape = op_ints(op, "mmaShape");
    if (!check_count(ctx, op, "sizes in mmaShape", shape.count, 3)) return false;
    int64_t lanes = max64(WORD_BITS / a->element->width, 1);
    int64_t tile_depth = lanes * WARP_SIZE / TILE_ROWS;
    if (!check_multiple(ctx, op, "m", shape.at[0], TILE_ROWS) ||
        !check_multiple(ctx, op, "n", shape.at[1], TILE_ROWS) || !check_multiple(ctx, op, "k", shape.at[2], tile_depth))
        return false;

    int64_t down = shape.at[0] / TILE_ROWS;
    int64_t across = shape.at[1] / TILE_ROWS;
    int64_t deep = shape.at[2] / tile_depth;
    return check_fragment(ctx, op, "A", a, down * deep, lanes) &&
           check_fragment(ctx, op, "B", b, deep * across, lanes) && check_fragment(ctx, op, "C", c, down * across, 2);
}

static bool check_copied_row(Context *ctx, const Op *op, const char *memref_name, const char *indices_name) {
    const Type *memref = op_value(op, memref_name)->type;
    int64_t strides[MAX_RANK];
    int64_t offset;
    bool is_strided = memref_strides(memref, strides, &offset);
    if (!is_strided || (memref->rank && strides[memref->rank - 1] != 1))
        return op_error(ctx, op, "expects a stride of 1 in the last dimension, but found %s", type_text(ctx, memref));
    return check_one_per_dim(ctx, op, "index", op_group(op, indices_name).count, memref);
}

static bool verify_copy(Context *ctx, const Op *op) {
    const Type *source = op_value(op, "source")->type;
    const Type *dest = op_value(op, "dest")->type;
    if (!check_copied_row(ctx, op, "source", "source_indices") || !check_copied_row(ctx, op, "dest", "dest_indices"))
        return false;
    if (!check_in_workgroup_memory(ctx, op, "its destination", dest)) return false;
    if (!check_type(ctx, op, "the source's element", source->element, dest->element)) return false;

    int64_t bits = dynamic_multiply(op_int(op, "dstElements"), dest->element->width);
    if (bits != 32 && bits != 64 && bits != 128) return op_error(ctx, op, "expects to copy 4, 8 or 16 bytes");
    if (op_attr(op, "bypassL1") && bits != 128)
        return op_error(ctx, op, "can have bypassL1 only if it copies 16 bytes");
    return check_tokens(ctx, op, types_of_results(ctx, op));
}

static bool verify_only_tokens(Context *ctx, const Op *op) {
    return check_tokens(ctx, op, types_of_uses(ctx, op_all_operands(op))) &&
           check_tokens(ctx, op, types_of_results(ctx, op));
}

// The type of a token is never written.
static void give_token(Parser *p) { set_type(p, "token", token_type(parser_context(p))); }

static void parse_group(Parser *p) {
    set_type(p, "copies", token_type(parser_context(p)));
    give_token(p);
}

// clang-format off
const OpDef nvgpu_ops[] = {
    {"nvgpu.ldmatrix", NVGPU_LDMATRIX, READS | CONVERGENT,
     "%base: memref, %indices*: index, #transpose: bool, #numTiles: i32 -> %result: vector<n x n x anyint|float>",
     "%base[%indices] {attrs} : type(base) -> type(result)", .verify = verify_ldmatrix},
    {"nvgpu.mma.sync", NVGPU_MMA_SYNC, PURE | CONVERGENT,
     "%a: vector<n x n x any>, %b: vector<n x n x any>, %c: vector<n x n x any>, #mmaShape: i64-list, #tf32Enabled?: unit"
     " -> %result: vector",
     "(%a, %b, %c) {attrs} : (type(a), type(b), type(c)) -> type(result)", .verify = verify_mma},
    {"nvgpu.device_async_copy", NVGPU_ASYNC_COPY, READS | WRITES,
     "%dest: memref<anyint|float>, %dest_indices*: index, %source: memref, %source_indices*: index,"
     " %source_elements?: index, #dstElements: index, #bypassL1?: unit -> %token: opaque",
     "%source[%source_indices], %dest[%dest_indices], #dstElements{, %source_elements} {attrs}"
     " : type(source) to type(dest)", .parse = give_token, .verify = verify_copy},
    {"nvgpu.device_async_create_group", NVGPU_ASYNC_CREATE_GROUP, 0,
     "%copies*: opaque -> %token: opaque",
     "%copies {attrs}", .parse = parse_group, .verify = verify_only_tokens},
    {"nvgpu.device_async_wait", NVGPU_ASYNC_WAIT, 0,
     "%token: opaque, #numGroups?: i32",
     "%token {attrs}", .parse = give_token, .verify = verify_only_tokens},
    {0},
};
// clang-format on
