// Making lanes take turns, and dealing them out again. That is how a dimension gets past a scalable one:
//
//   vector<2x[4]>    a0 a1 a2 a3 ...       woven       vector<[4]x2>    a0 b0 a1 b1 a2 b2 ...
//                    b0 b1 b2 b3 ...       dealt out
//
// Each halving or doubling is one round of zips or unzips, so the sizes must be powers of two.
#include "lower/values/compute.h"
#include "lower/values/move.h"

Val interleaved(Lowering *l, Val even, Val odd) {
    const Type *type = flat_type(l, 2L * lane_count(even.type), even.type->scalable, even.type);
    if (!type->scalable) {
        Val result = new_lanes(l, type);
        for (int i = 0; i < lane_count(type); i++) result.lanes[i] = (i % 2 ? odd : even).lanes[i / 2];
        return result;
    }
    odd = repacked(l, odd, even.per_register);
    Layout layout = own_layout(even);
    LirValue *registers = NEW_ARRAY(l->arena, LirValue, register_count(type, layout));
    for (int i = 0; i < register_count(type, layout); i++)
        registers[i] = weave(l, LIR_ZIP, layout, even.registers[i / 2], odd.registers[i / 2], i % 2);
    return val_of_scalable(l, type, layout, registers);
}

Val deinterleaved(Lowering *l, Val val, int parity) {
    const Type *type = flat_type(l, lane_count(val.type) / 2, val.type->scalable, val.type);
    if (!type->scalable) {
        Val result = new_lanes(l, type);
        for (int i = 0; i < lane_count(type); i++) result.lanes[i] = val.lanes[2 * i + parity];
        return result;
    }
    val = repacked_for(l, val, type);
    Layout layout = own_layout(val);
    LirValue *registers = NEW_ARRAY(l->arena, LirValue, register_count(type, layout));
    for (ptrdiff_t i = 0; i < register_count(type, layout); i++)
        registers[i] = weave(l, LIR_UNZIP, layout, val.registers[2 * i], val.registers[2 * i + 1], parity);
    return val_of_scalable(l, type, layout, registers);
}

// The lanes in the dimensions after the scalable one.
static int trailing_lanes(const Type *type) { return row_lanes(type) / (int)type->shape[fixed_rank(type)]; }

bool is_weavable(const Type *type) { return !type->scalable || is_power_of_two((uint64_t)trailing_lanes(type)); }

// The dimension that is the d-th when those after the scalable one have been put first.
static int dim_when_dealt(const Type *type, int d) { return (d + fixed_rank(type) + 1) % type->rank; }

static const Type *dealt_type(Lowering *l, const Type *type) {
    int64_t order[MAX_RANK];
    for (int d = 0; d < type->rank; d++) order[d] = dim_when_dealt(type, d);
    return vector_permuted(l->ctx, type, (Ints){order, type->rank});
}

// A hand is all of `dealt` at one place in its first dimensions.
static Val hand_of(Lowering *l, Val dealt, int hands, int number) {
    int lanes = lane_count(dealt.type) / hands;
    return (Val){flat_type(l, lanes, true, dealt.type),
                 .registers = dealt.registers + number * lanes / dealt.per_register,
                 .per_register = dealt.per_register};
}

// Deals `flat` out to every `apart`-th hand from `first` on.
static void deal(Lowering *l, Val flat, Val dealt, int hands, int first, int apart) {
    if (apart == hands) {
        Val hand = hand_of(l, dealt, hands, first);
        size_t count = (size_t)register_count(hand.type, own_layout(hand));
        memcpy(hand.registers, repacked(l, flat, hand.per_register).registers, count * sizeof(LirValue));
        return;
    }
    for (int parity = 0; parity < 2; parity++)
        deal(l, deinterleaved(l, flat, parity), dealt, hands, first + parity * apart, 2 * apart);
}

static Val woven(Lowering *l, Val dealt, int hands, int first, int apart) {
    if (apart == hands) {
        Val hand = hand_of(l, dealt, hands, first);
        return repacked(l, hand, tightest_layout(l, hand.type).per_register);
    }
    Val even = woven(l, dealt, hands, first, 2 * apart);
    return interleaved(l, even, woven(l, dealt, hands, first + apart, 2 * apart));
}

static Val moved_from_dealt(Lowering *l, Val source, const Type *type, const int *along, const int64_t *offsets) {
    const Type *from = source.type;
    int rank = from->rank;
    int dealt_along[MAX_RANK];
    int64_t dealt_offsets[MAX_RANK];
    for (int d = 0; d < type->rank; d++)
        dealt_along[d] = along[d] == REPEATED ? REPEATED : (along[d] + rank - fixed_rank(from) - 1) % rank;
    for (int d = 0; d < rank; d++) dealt_offsets[d] = offsets ? offsets[dim_when_dealt(from, d)] : 0;

    Val dealt = undefined_val(l, dealt_type(l, from));
    deal(l, source, dealt, trailing_lanes(from), 0, 1);
    return rearranged(l, dealt, type, dealt_along, dealt_offsets);
}

static Val moved_and_woven(Lowering *l, Val source, const Type *type, const int *along, const int64_t *offsets) {
    int dealt_along[MAX_RANK];
    for (int d = 0; d < type->rank; d++) dealt_along[d] = along[dim_when_dealt(type, d)];
    Val dealt = rearranged(l, source, dealt_type(l, type), dealt_along, offsets);
    return retyped(l, woven(l, dealt, trailing_lanes(type), 0, 1), type);
}

// The trailing lanes of each row come from a fixed vector, and repeat as one wide lane, or as 16 bytes.
static Val repeated_as_wide_lanes(Lowering *l, Val source, const Type *type, const int *along, const int64_t *offsets) {
    int bits = trailing_lanes(type) * width_of(type);
    int64_t shape[MAX_RANK];
    for (int d = 0; d < type->rank; d++) shape[d] = d == fixed_rank(type) ? 1 : type->shape[d];
    Val once = rearranged(l, source, vector_type(l->ctx, (Ints){shape, type->rank}, 0, type->element), along, offsets);
    int rows = lane_count(once.type) / trailing_lanes(type);
    int64_t repeats = type->shape[fixed_rank(type)];
    if (bits <= 64) {
        const Type *wide = integer_type(l->ctx, bits);
        once = bitcast_val(l, once, flat_type(l, rows, false, wide));
        const Type *all = vector_type(l->ctx, INTS(rows, repeats), 1 << 1, wide);
        return bitcast_val(l, rearranged(l, once, all, (int[]){0, REPEATED}, NULL), type);
    }
    const LirValue *vectors = registers_of(l, once, tightest_layout(l, once.type), EXTEND_NONE);
    Layout layout = tightest_layout(l, type);
    LirValue *registers = NEW_ARRAY(l->arena, LirValue, rows * repeats);
    for (int i = 0; i < rows * repeats; i++)
        registers[i] = emit(l, (LirInst){LIR_REPEAT, layout.type, LIR_ARGS(vectors[i / repeats])});
    return val_of_scalable(l, type, layout, registers);
}

Val rewoven(Lowering *l, Val source, const Type *type, const int *along, const int64_t *offsets) {
    const Type *from = source.type;
    if (!type->scalable || !is_weavable(from) || !is_weavable(type)) return NO_VAL;
    int source_dim = along[fixed_rank(type)];
    if (from->scalable) {
        bool keeps_dim = source_dim == fixed_rank(from) && dims_equal(from, source_dim, type, fixed_rank(type));
        if (!keeps_dim || (offsets && offsets[source_dim])) return NO_VAL;
        if (trailing_lanes(from) > 1) return moved_from_dealt(l, source, type, along, offsets);
    } else {
        if (source_dim != REPEATED) return NO_VAL;
        bool fills_lanes = width_of(type) == container_of(width_of(type));
        if (fills_lanes && trailing_lanes(type) * width_of(type) <= 8 * MAX_VECTOR_BYTES)
            return repeated_as_wide_lanes(l, source, type, along, offsets);
    }
    return trailing_lanes(type) > 1 ? moved_and_woven(l, source, type, along, offsets) : NO_VAL;
}
