// nvgpu's products on the tensor cores, and the loads and copies that feed them.
//
// Each row of a fragment is one register, so an instruction takes its operands as any other op left them:
//
//   nvgpu.mma.sync(%a, %b, %c) : (vector<4x2xf16>, vector<2x2xf16>, vector<2x2xf32>)
//
//   %d0 = warp_mma a0, a1, a2, a3, b0, b1, c0, c1, c2, c3
//   %d1 = result %d0 #1        and likewise %d2 and %d3
#include "lower/gpu/gpu.h"
#include "lower/memory/memref.h"
#include "text/spelling.h"

// An instruction's C is one tile wide, and one or two tiles high.
enum { TILE_ROWS = 8, TALL = 2 * TILE_ROWS };

// The first `count` registers that an instruction fills.
static const LirValue *results_of(Lowering *l, LirValue first, int count) {
    LirType type = lir_type(l->builder.fn, first);
    LirValue *results = NEW_ARRAY(l->arena, LirValue, count);
    results[0] = first;
    for (int i = 1; i < count; i++) results[i] = emit(l, (LirInst){LIR_RESULT, type, LIR_ARGS(first), .imm = i});
    return results;
}

// A fragment's bits as registers: words, unless its lanes are wider.
static const Type *registers_type(Lowering *l, const Type *fragment) {
    int bits = (int)max64(width_of(fragment), 32);
    return flat_type(l, fragment->lanes * width_of(fragment) / bits, false, integer_type(l->ctx, bits));
}

static void add_fragment(Lowering *l, LirList *registers, Val fragment) {
    Val words = recut_lanes(l, fragment, registers_type(l, fragment.type));
    const LirValue *each = registers_of(l, words, scalar_layout(words.type), EXTEND_NONE);
    for (int i = 0; i < lane_count(words.type); i++) array_push(l->arena, registers, each[i]);
}

static Val fragment_of(Lowering *l, const Type *type, LirValue first) {
    const Type *words = registers_type(l, type);
    const LirValue *registers = results_of(l, first, lane_count(words));
    return recut_lanes(l, val_of_registers(l, words, scalar_layout(words), registers, EXTEND_NONE), type);
}

// As in MLIR, a signless integer is signed here.
static LirMmaType mma_type(const Type *element) {
    bool is_unsigned = element->signedness == UNSIGNED;
    if (is_integer(element, 4)) return is_unsigned ? MMA_U4 : MMA_S4;
    if (is_integer(element, 8)) return is_unsigned ? MMA_U8 : MMA_S8;
    if (is_float(element, FLOAT_F16)) return MMA_F16;
    if (is_float(element, FLOAT_BF16)) return MMA_BF16;
    if (is_float(element, FLOAT_F32)) return MMA_TF32;
    return MMA_F64;
}

static bool can_sum_in(const Type *factor, const Type *sum) {
    if (factor->kind == TYPE_INTEGER) return is_integer(sum, 32);
    if (is_float(factor, FLOAT_F64)) return sum == factor;
    return is_float(sum, FLOAT_F32) || (sum == factor && is_float(factor, FLOAT_F16));
}

// `b_tiles` is also how many tiles deep the product is.
static bool is_shape_of_instruction(Ints shape, const Type *factor, int64_t b_tiles) {
    bool is_f64 = is_float(factor, FLOAT_F64);
    if (shape.at[1] != TILE_ROWS) return false;
    if (shape.at[0] == TILE_ROWS) return b_tiles == 1 && (factor->kind == TYPE_INTEGER || is_f64);
    return shape.at[0] == TALL && (b_tiles == 1 || b_tiles == 2 || (b_tiles == 4 && is_f64));
}

static LirMma mma_form(Lowering *l) {
    Ints shape = op_ints(l->op, "mmaShape");
    const Type *b = op_value(l->op, "b")->type;
    const Type *factor = b->element;
    const Type *sum = result_type(l)->element;
    if (!can_sum_in(factor, sum))
        lower_fail(l, "cannot be compiled: no tensor core sums products of %s in %s", type_text(l->ctx, factor),
                   type_text(l->ctx, sum));
    if (!is_shape_of_instruction(shape, factor, b->shape[0]))
        lower_fail(l, "cannot be compiled: no tensor core has its mmaShape for %s", type_text(l->ctx, factor));
    if (is_float(factor, FLOAT_F32) && !op_attr(l->op, "tf32Enabled"))
        lower_fail(l, "cannot be compiled without tf32Enabled: a tensor core keeps only 10 bits of an f32's fraction");
    if (!target_has(l, LIR_WARP_MMA, LIR_TYPE(FORM_SCALAR, lane_of(sum)), (int)shape.at[0]))
        lower_fail(l, "cannot be compiled: 16 rows of f64 need --mcpu=sm_90 or later");
    return (LirMma){.rows = (uint8_t)shape.at[0],
                    .depth = (uint8_t)shape.at[2],
                    .factors = mma_type(factor),
                    .sums = lane_of(sum),
                    .b_count = (uint8_t)b->shape[0]};
}

Val lower_mma(Lowering *l) {
    LirMma form = mma_form(l);
    LirList registers = {0};
    add_fragment(l, &registers, named_operand(l, "a"));
    add_fragment(l, &registers, named_operand(l, "b"));
    add_fragment(l, &registers, named_operand(l, "c"));

    LirType type = scalar_layout(registers_type(l, result_type(l))).type;
    LirInst mma = {LIR_WARP_MMA, type, .count = (uint16_t)registers.count, .args = registers.at, .mma = form};
    return fragment_of(l, result_type(l), emit(l, mma));
}

// Where a row that the op moves as it lies in memory begins.
static Address start_of_row(Lowering *l, const char *memref_name, const char *indices_name) {
    Val memref = named_operand(l, memref_name);
    const Type *element = memref.type->element;
    if (width_of(element) != container_of(width_of(element)))
        lower_fail(l, "cannot move a row of %s, whose elements are padded: move bytes and vector.bitcast them",
                   type_text(l->ctx, element));
    return element_address(l, memref, words_of_uses(l, op_group(l->op, indices_name)).at);
}

Val lower_ldmatrix(Lowering *l) {
    int64_t tiles = op_int(l->op, "numTiles");
    if (tiles != 1 && tiles != 2 && tiles != 4) lower_fail(l, "cannot be compiled: it must load 1, 2 or 4 tiles");
    LirOp op = op_int(l->op, "transpose") ? LIR_LOAD_TRANSPOSED_TILES : LIR_LOAD_TILES;
    LirValue row = pointer_of(l, start_of_row(l, "base", "indices"));
    return fragment_of(l, result_type(l), emit(l, (LirInst){op, LIR_I32, LIR_ARGS(row), .imm = tiles}));
}

// What is not read is filled with zeros.
void lower_async_copy(Lowering *l) {
    Address to = start_of_row(l, "dest", "dest_indices");
    Address from = start_of_row(l, "source", "source_indices");
    if (from.space != SPACE_GENERIC && from.space != SPACE_GLOBAL)
        lower_fail(l, "cannot be compiled: it can copy only from global memory");

    int64_t element_size = element_bytes(l, op_value(l->op, "dest")->type->element);
    int64_t size = op_int(l->op, "dstElements") * element_size;
    LirInst copy = {LIR_START_COPY, LIR_ARGS(pointer_of(l, to), pointer_of(l, from), 0), .imm = size};
    if (op_attr(l->op, "bypassL1")) copy.op = LIR_START_UNCACHED_COPY;

    Val read = named_operand(l, "source_elements");
    if (read.type) {
        Val bytes = apply_constant(l, LIR_MUL, resized(l, read, i32_of(l), EXTEND_NONE), (uint64_t)element_size);
        copy.args[2] = register_of(l, bytes, EXTEND_NONE);
    } else {
        copy.args[2] = i32_constant(l, (uint32_t)size);
    }
    emit(l, copy);
}
