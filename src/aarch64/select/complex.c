// Products of complex numbers that lie in memory's order, as (real, imaginary) pairs. The IR takes the parts apart,
// and puts them together again:
//
//   interleave(re * cos - im * sin, re * sin + im * cos)            fcmla sum, x, y, #0
//                                                                   fcmla sum, x, y, #90
//
// Each `fcmla` fuses two products with the sum, which the flag `contract` must allow. The sum starts as -0, which
// changes no number that is added to it; or under `nsz` as +0, which costs nothing to make. The instruction is SVE's,
// on the low bytes of its registers.
#include "aarch64/select/choices.h"

enum { REAL, IMAGINARY };

// One part of the complex numbers of an old register.
typedef struct {
    LirValue numbers; // 0 if it is no such thing
    int part;
} A64ComplexPart;

// A product of two parts.
typedef struct {
    A64ComplexPart left, right;
} A64PartProduct;

// Where the lanes of a result's part come from: one from each pair, in the lanes from `first` on of an old value.
typedef struct {
    LirValue value;
    int first;
} A64PartLanes;

static int pairs_in(LirType type) { return MAX_VECTOR_BYTES / 2 / lane_bytes(type.lane); }

// Whether a lane of an old value is a whole lane of another, past any shuffle; if so, which.
static bool source_of_lane(const A64Selector *s, LirValue value, int lane, int size, A64PartLanes *source) {
    LirByte start = lir_byte_source(s->old, value, lane * size);
    for (int i = 1; i < size; i++) {
        LirByte byte = lir_byte_source(s->old, value, lane * size + i);
        if (byte.value != start.value || byte.byte != start.byte + i) return false;
    }
    *source = (A64PartLanes){start.value, start.byte / size};
    return start.value && start.byte % size == 0 && old_type(s, start.value).form == FORM_VECTOR;
}

// Whether each `stride`-th lane from `lanes.first` comes from one register, where they lie `source_stride` apart.
static bool source_of_lanes(const A64Selector *s, A64PartLanes lanes, LirType type, int stride, int source_stride,
                            A64PartLanes *source) {
    int size = lane_bytes(type.lane);
    if (!source_of_lane(s, lanes.value, lanes.first, size, source)) return false;
    for (int i = 1; i < pairs_in(type); i++) {
        A64PartLanes next;
        if (!source_of_lane(s, lanes.value, lanes.first + i * stride, size, &next)) return false;
        if (next.value != source->value || next.first != source->first + i * source_stride) return false;
    }
    return true;
}

static A64ComplexPart part_of(const A64Selector *s, LirValue value, int first, LirType type) {
    A64PartLanes source;
    if (!source_of_lanes(s, (A64PartLanes){value, first}, type, 1, 2, &source)) return (A64ComplexPart){0};
    return (A64ComplexPart){source.value, source.first};
}

static bool is_fusable(const LirInst *inst, LirOp op, LirType type) {
    return inst->op == op && inst->may_fuse && lir_same_type(inst->type, type);
}

// Whether the lanes are the sum or the difference of two products, and which.
static bool find_products(const A64Selector *s, A64PartLanes lanes, LirOp op, LirType type, A64PartProduct *products) {
    const LirInst *sum = old_inst(s, lanes.value);
    if (!is_fusable(sum, op, type)) return false;
    for (int i = 0; i < 2; i++) {
        const LirInst *product = old_inst(s, sum->args[i]);
        if (!is_fusable(product, LIR_FMUL, type)) return false;
        products[i].left = part_of(s, product->args[0], lanes.first, type);
        products[i].right = part_of(s, product->args[1], lanes.first, type);
    }
    return true;
}

static bool is_part(A64ComplexPart found, LirValue numbers, int part) {
    return found.numbers == numbers && found.part == part;
}

static bool is_product(A64PartProduct found, LirValue x, int x_part, LirValue y, int y_part) {
    if (is_part(found.left, x, x_part) && is_part(found.right, y, y_part)) return true;
    return is_part(found.right, x, x_part) && is_part(found.left, y, y_part);
}

static bool are_complex_product(const A64PartProduct *real, const A64PartProduct *imaginary, LirValue x, LirValue y) {
    if (!is_product(real[0], x, REAL, y, REAL) || !is_product(real[1], x, IMAGINARY, y, IMAGINARY)) return false;
    for (int i = 0; i < 2; i++)
        if (is_product(imaginary[i], x, REAL, y, IMAGINARY) && is_product(imaginary[1 - i], x, IMAGINARY, y, REAL))
            return true;
    return false;
}

LirValue multiply_complex(const A64Selector *s, LirValue old) {
    const LirInst *shuffle = old_inst(s, old);
    if (!(s->features & FEATURE_SVE) || shuffle->count != 2 || shuffle->type.form != FORM_VECTOR) return 0;
    if (old_inst(s, shuffle->args[0])->op != LIR_FSUB) return 0;
    LirType type = old_type(s, shuffle->args[0]);
    if (type.form != FORM_VECTOR) return 0;

    A64PartLanes lanes[2];
    A64PartProduct products[2][2];
    for (int part = REAL; part <= IMAGINARY; part++) {
        if (!source_of_lanes(s, (A64PartLanes){old, part}, type, 2, 1, &lanes[part])) return 0;
        if (!find_products(s, lanes[part], part == REAL ? LIR_FSUB : LIR_FADD, type, products[part])) return 0;
    }
    LirValue x = products[REAL][0].left.numbers;
    LirValue y = products[REAL][0].right.numbers;
    if (!x || !y || !are_complex_product(products[REAL], products[IMAGINARY], x, y)) return 0;

    x = mapped(s, x);
    y = mapped(s, y);
    LirValue all = all_true(s);
    bool any_zero_will_do =
        old_inst(s, lanes[REAL].value)->ignores_zero_signs && old_inst(s, lanes[IMAGINARY].value)->ignores_zero_signs;
    LirValue sum = any_zero_will_do ? new_constant(s, type, 0) : minus_zeros(s, type);
    for (int degrees = 0; degrees <= 90; degrees += 90)
        sum = emit(s, (LirInst){A64_FCMLA, type, LIR_ARGS(sum, x, y, all), .imm = degrees});
    return sum;
}
