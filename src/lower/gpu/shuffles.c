// Values that pass between the threads of a warp, a word at a time:
//
//   %s, %valid = gpu.shuffle xor %x, %c1, %c32 : f64        %a = warp_shuffle low word of x, 1, 31, -1
//                                                           %b = warp_shuffle high word of x, 1, 31, -1
//
// The instruction names the lanes that take part, its members, and waits for them.
#include "lower/gpu/gpu.h"

LirValue member_lanes(Lowering *l) {
    if (!is_reached_together(l->op)) return emit(l, (LirInst){LIR_ACTIVE_LANES, LIR_I32});
    int64_t threads = known_thread_count(l);
    bool has_only_whole_warps = threads && threads % WARP_SIZE == 0;
    if (has_only_whole_warps) return whole_warp(l);
    return emit(l, (LirInst){LIR_LIVING_LANES, LIR_I32});
}

Val highest_lane(Lowering *l, Val lanes) {
    Val above = APPLY(l, LIR_CLZ, lanes);
    return APPLY(l, LIR_SUB, constant_val(l, lanes.type, WARP_SIZE - 1), above);
}

// `bound` is the last lane that may be read, or for SHUFFLE_UP, the first.
static Val shuffled_within(Lowering *l, Val val, GpuShuffleMode mode, LirValue offset, LirValue bound,
                           LirValue members) {
    int64_t bits = (int64_t)lane_count(val.type) * width_of(val.type);
    const Type *words = flat_type(l, divide_up(bits, 32), false, i32_of(l));
    Layout layout = {LIR_I32, 1};
    LirValue *registers = fixed_registers(l, recut_lanes(l, val, words), layout, EXTEND_NONE);
    for (int i = 0; i < lane_count(words); i++) {
        LirInst shuffle = {LIR_WARP_SHUFFLE, LIR_I32, LIR_ARGS(registers[i], offset, bound, members), .imm = mode};
        registers[i] = emit(l, shuffle);
    }
    return recut_lanes(l, val_of_registers(l, words, layout, registers, EXTEND_NONE), val.type);
}

Val shuffled(Lowering *l, Val val, GpuShuffleMode mode, LirValue offset, LirValue members) {
    return shuffled_within(l, val, mode, offset, i32_constant(l, WARP_SIZE - 1), members);
}

static LirValue named_word(Lowering *l, const char *name) {
    return register_of(l, named_operand(l, name), EXTEND_NONE);
}

// Whether the thread that a gpu.shuffle reads from takes part.
static Val has_source(Lowering *l, GpuShuffleMode mode, Val offset, Val width) {
    static const LirOp steps[] = {[SHUFFLE_XOR] = LIR_XOR, [SHUFFLE_DOWN] = LIR_ADD, [SHUFFLE_UP] = LIR_SUB};
    if (mode == SHUFFLE_IDX) return compared(l, LIR_ULT, offset, width);

    Val source = APPLY(l, steps[mode], grid_register(l, GRID_LANE_ID), offset);
    Val takes_part = compared(l, LIR_ULT, source, width);
    Val is_reached = compared_to(l, LIR_SGE, offset, 0); // the instruction cannot step back by a negative offset
    return APPLY(l, LIR_AND, takes_part, is_reached);
}

// Its members are the first `width` lanes.
void lower_shuffle(Lowering *l) {
    GpuShuffleMode mode = (GpuShuffleMode)op_int(l->op, "mode");
    Val width = named_operand(l, "width");
    Val present = apply_constant(l, LIR_UMIN, width, WARP_SIZE);
    Val absent = APPLY(l, LIR_SUB, constant_val(l, width.type, WARP_SIZE), present);
    Val members = APPLY(l, LIR_LSHR, constant_val(l, width.type, UINT32_MAX), absent);
    Val bound = mode == SHUFFLE_UP ? constant_val(l, width.type, 0) : apply_constant(l, LIR_SUB, present, 1);

    LirValue words[] = {named_word(l, "offset"), register_of(l, bound, EXTEND_NONE),
                        register_of(l, members, EXTEND_NONE)};
    Val result = shuffled_within(l, named_operand(l, "value"), mode, words[0], words[1], words[2]);
    bind_results(l, l->op, VALS(result, has_source(l, mode, named_operand(l, "offset"), width)));
}

Val lower_nvvm_shuffle(Lowering *l) {
    static const GpuShuffleMode modes[] = {[NVVM_SHUFFLE_BFLY] = SHUFFLE_XOR,
                                           [NVVM_SHUFFLE_UP] = SHUFFLE_UP,
                                           [NVVM_SHUFFLE_DOWN] = SHUFFLE_DOWN,
                                           [NVVM_SHUFFLE_IDX] = SHUFFLE_IDX};
    LirValue offset = named_word(l, "offset");
    LirValue bound = named_word(l, "bound");
    LirValue members = named_word(l, "members");
    return shuffled_within(l, named_operand(l, "value"), modes[op_int(l->op, "kind")], offset, bound, members);
}

// Of a set of lanes, only the lowest.
static Val lowest_alone(Lowering *l, Val lanes) {
    Val negated = APPLY(l, LIR_SUB, constant_val(l, lanes.type, 0), lanes);
    return APPLY(l, LIR_AND, lanes, negated);
}

// A shuffle does not wait for lanes that a block's last warp lacks. So if all come together, all may be named.
Val lower_subgroup_broadcast(Lowering *l) {
    Val val = named_operand(l, "value");
    if (val.type->kind == TYPE_MEMREF) lower_fail(l, "cannot be compiled on a memref");
    bool are_together = is_reached_together(l->op);
    LirValue members = are_together ? whole_warp(l) : member_lanes(l);

    Val lane = named_operand(l, "lane");
    if (!lane.type && are_together) lane = constant_val(l, i32_of(l), 0);
    if (!lane.type) lane = highest_lane(l, lowest_alone(l, val_of_register(l, i32_of(l), members)));
    return shuffled(l, val, SHUFFLE_IDX, register_of(l, lane, EXTEND_NONE), members);
}
