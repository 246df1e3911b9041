// Reductions over the threads of a warp, and of a block. Every thread gets the result.
//
// In a warp, each lane combines its value with that of the lane 1 away, then 2, 4, 8 and 16 away:
//
//   lane      0      1      2      3
//             a      b      c      d
//   1 away    ab     ab     cd     cd
//   2 away    abcd   abcd   abcd   abcd
//
// In a block, each warp does so and stores its result. After one barrier, every thread combines what was stored.
#include "lower/flow/control.h"
#include "lower/gpu/gpu.h"
#include "lower/memory/memref.h"
#include "lower/symbols.h"

// A block has at most 1024 threads.
enum { MAX_WARPS = 32 };

// Loading and combining 8 results of f32 takes 9 instructions, where 3 shuffles and one load take 8; 16 take 19 for 10.
enum { MAX_RESULTS_IN_LINE = 8 };

// The lanes that reduce together: `size` of them, each `stride` from the next. Both are powers of two.
typedef struct {
    int64_t size, stride;
} LaneCluster;

// Two values combined as the op at hand says: by its kind, or by its body.
static Val combine(Lowering *l, Val a, Val b) {
    const Op *op = l->op;
    if (op_attr(op, "op")) return combined(l, (CombiningKind)op_int(op, "op"), a, b);

    Label yield = {0};
    lower_region(l, &op_regions(op)[0], VALS(a, b), &yield);
    begin_op(l, op);
    if (!yield.arrivals.count) lower_fail(l, "cannot be compiled: its body never yields");
    return enter(l, &yield).at[0];
}

// The opcode with which one instruction reduces the op's integers over a warp; or LIR_NOTHING.
static LirOp single_instruction(Lowering *l, const Type *type) {
    if (!op_attr(l->op, "op") || has_floats(type) || width_of(type) > 32) return LIR_NOTHING;
    LirOp op = combining_op((CombiningKind)op_int(l->op, "op"), type);
    return target_has(l, LIR_WARP_REDUCE, LIR_I32, op) ? op : LIR_NOTHING;
}

static Val reduce_by_instruction(Lowering *l, Val val, LirOp op, LirValue members) {
    Layout layout = {LIR_I32, 1};
    LirValue *words = fixed_registers(l, val, layout, needed_extension(op));
    for (int i = 0; i < lane_count(val.type); i++)
        words[i] = emit(l, (LirInst){LIR_WARP_REDUCE, LIR_I32, LIR_ARGS(words[i], members), .imm = op});
    return val_of_registers(l, val.type, layout, words, needed_extension(op));
}

static Val reduce_whole_warp(Lowering *l, Val val, LaneCluster cluster) {
    for (int64_t away = cluster.stride; away < cluster.size * cluster.stride; away *= 2) {
        LirValue offset = i32_constant(l, (uint32_t)away);
        val = combine(l, val, shuffled(l, val, SHUFFLE_XOR, offset, whole_warp(l)));
    }
    return val;
}

// The slow way, where lanes may be missing. Before each step, the members of a group all hold the group's result. So a
// lane can read from any member of the group that lies `away`, if that has one.
static Val reduce_some_lanes(Lowering *l, Val val, LaneCluster cluster, LirValue member_word) {
    Val members = val_of_register(l, i32_of(l), member_word);
    Val stride = constant_val(l, i32_of(l), (uint64_t)cluster.stride);
    Val lane = grid_register(l, GRID_LANE_ID);

    Loop steps;
    Val lane_zero = constant_val(l, i32_of(l), 1);
    begin_count(l, &steps, word(l, log2_floor((uint64_t)cluster.size)), VALS(val, stride, lane_zero));
    Val own = steps.carried.at[0];
    Val away = steps.carried.at[1];
    Val first_group = steps.carried.at[2]; // the lanes that lane 0 has been combined with

    Val place_in_group = APPLY(l, LIR_SUB, away, stride);
    Val other_start = APPLY(l, LIR_AND, APPLY(l, LIR_XOR, lane, away), inverted(l, place_in_group));
    Val others = APPLY(l, LIR_AND, members, APPLY(l, LIR_SHL, first_group, other_start));
    LirValue source = register_of(l, highest_lane(l, others), EXTEND_NONE);
    Val theirs = shuffled(l, own, SHUFFLE_IDX, source, member_word);

    Fork fork = begin_fork(l, condition_of(l, compared_to(l, LIR_NE, others, 0)));
    else_fork(l, &fork, VALS(combine(l, own, theirs)));
    Val next = end_fork(l, &fork, VALS(own)).at[0];

    Val doubled = APPLY(l, LIR_OR, first_group, APPLY(l, LIR_SHL, first_group, away));
    return end_loop(l, &steps, VALS(next, APPLY(l, LIR_ADD, away, away), doubled)).at[0];
}

static Val reduce_in_warp(Lowering *l, Val val, LaneCluster cluster, LirValue members) {
    LirOp op = single_instruction(l, val.type);
    if (op && cluster.size == WARP_SIZE) return reduce_by_instruction(l, val, op, members);
    if (members == whole_warp(l)) return reduce_whole_warp(l, val, cluster);

    Val is_whole = compared_to(l, LIR_EQ, val_of_register(l, i32_of(l), members), UINT32_MAX);
    Fork fork = begin_fork(l, condition_of(l, is_whole));
    else_fork(l, &fork, VALS(reduce_whole_warp(l, val, cluster)));
    return end_fork(l, &fork, VALS(reduce_some_lanes(l, val, cluster, members))).at[0];
}

Val lower_subgroup_reduce(Lowering *l) {
    LaneCluster cluster = {WARP_SIZE, op_int(l->op, "cluster_stride")};
    if (op_attr(l->op, "cluster_size")) cluster.size = op_int(l->op, "cluster_size");
    if (cluster.size * cluster.stride > WARP_SIZE)
        lower_fail(l, "cannot be compiled: its cluster does not fit in a warp of %d threads", WARP_SIZE);
    Val own = operand(l, 0);
    if (cluster.size == 1) return own;
    return reduce_in_warp(l, own, cluster, member_lanes(l));
}

static Address result_of_warp(Lowering *l, Val results, Val warp) {
    LirValue index = word_of(l, warp, EXTEND_ZERO);
    return element_address(l, results, &index);
}

static void store_if_leading(Lowering *l, Val val, Val results) {
    Fork fork = begin_fork(l, condition_of(l, compared_to(l, LIR_EQ, grid_register(l, GRID_LANE_ID), 0)));
    store_dense(l, val, result_of_warp(l, results, warp_number(l)));
    else_fork(l, &fork, (Vals){0});
    end_fork(l, &fork, (Vals){0});
}

static Val combine_in_line(Lowering *l, Val results, int64_t count) {
    const Type *type = result_type(l);
    Address start = element_address(l, results, NULL);
    Val all = load_dense(l, flat_type(l, count, false, type), start);
    Val total = {type, .lanes = all.lanes};
    for (int i = 1; i < count; i++) total = combine(l, total, (Val){type, .lanes = all.lanes + i});
    return total;
}

// `count` is a power of two. Each cluster of that many lanes loads the results, one to a lane.
static Val combine_in_warp(Lowering *l, Val results, int64_t count) {
    Val warp = apply_constant(l, LIR_AND, grid_register(l, GRID_LANE_ID), (uint64_t)count - 1);
    Val one = load_dense(l, result_type(l), result_of_warp(l, results, warp));
    return reduce_in_warp(l, one, (LaneCluster){count, 1}, whole_warp(l));
}

static Val combine_in_loop(Lowering *l, Val results) {
    const Type *type = result_type(l);
    Val first = load_dense(l, type, element_address(l, results, NULL));
    LirValue count = word_of(l, warp_count(l), EXTEND_ZERO);
    Loop warps;
    begin_loop(l, &warps, (Bounds){word(l, 1), count, word(l, 1)}, LIR_SLT, VALS(first));
    Val next = load_dense(l, type, element_address(l, results, &warps.index));
    return end_loop(l, &warps, VALS(combine(l, warps.carried.at[0], next))).at[0];
}

// `threads` is 0 if it is not known.
static Val combine_results(Lowering *l, Val results, int64_t threads) {
    int64_t warps = divide_up(threads, WARP_SIZE);
    if (threads && warps <= MAX_RESULTS_IN_LINE) return combine_in_line(l, results, warps);
    if (is_power_of_two((uint64_t)threads)) return combine_in_warp(l, results, warps);
    return combine_in_loop(l, results);
}

static bool is_barrier(const Op *op) {
    return op->kind == GPU_BARRIER || op->kind == NVVM_BARRIER0 || op->kind == GPU_ALL_REDUCE;
}

// A warp that comes to the op again must not store while another still loads. Any other barrier in the op's block lies
// between the two.
static bool needs_second_barrier(const Op *op) {
    if (is_reached_once(op)) return false;
    for (const Op *later = op->next; later; later = later->next)
        if (is_barrier(later)) return false;
    for (const Op *earlier = op->previous; earlier; earlier = earlier->previous)
        if (is_barrier(earlier)) return false;
    return true;
}

Val lower_all_reduce(Lowering *l) {
    if (!is_reached_together(l->op))
        lower_fail(l,
                   "cannot be compiled where only some of a block's threads may come to it: if all do, say `uniform`");
    Val own = operand(l, 0);
    Val of_warp = reduce_in_warp(l, own, (LaneCluster){WARP_SIZE, 1}, member_lanes(l));
    int64_t threads = known_thread_count(l);
    if (threads && threads <= WARP_SIZE) return of_warp;

    int64_t room = threads ? divide_up(threads, WARP_SIZE) : MAX_WARPS;
    const Attr *space = i64_attr(l->ctx, SPACE_SHARED);
    const Type *type = memref_type(l->ctx, INTS(room), result_type(l), NULL, space);
    Val results = memref_of_symbol(l, type, symbol_of_workgroup_memory(l, type, 1));
    if (needs_second_barrier(l->op)) emit(l, (LirInst){LIR_BARRIER});
    store_if_leading(l, of_warp, results);
    emit(l, (LirInst){LIR_BARRIER});
    return combine_results(l, results, threads);
}
