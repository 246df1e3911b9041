// Finds that the lanes which a mask leaves out are never seen, so that nothing need be done to keep them.
//
//   %sum = vector.mask %box { vector.contract ... }       Its other lanes should keep the accumulator's.
//   vector.transfer_write %sum, ..., %box                 But they are not written, so they may hold anything.
//
// Uses are followed forward, through ops that keep each lane in its place along one dimension, and round loops.
#include "lower/values/masks.h"
#include "lower/values/move.h"
#include "lower/values/registers.h"

// Values that one question may visit. That only bounds the time.
enum { MAX_VISITED = 32, MAX_USES = 96 };

// Where the lanes in question begin: at an index value, or if that is NULL, at a number.
typedef struct {
    const Value *value;
    int64_t number;
} LaneLimit;

typedef struct {
    const Value *value;
    int dim;
} ValueDim;

typedef struct {
    LaneLimit limit;
    ValueDim visited[MAX_VISITED];
    int visited_count, use_count;
} UseSearch;

static LaneLimit limit_of_index(const Value *index) {
    uint64_t bits;
    return value_is_splat(index, &bits) ? (LaneLimit){.number = (int64_t)bits} : (LaneLimit){index};
}

static bool find_mask_limit(const Value *mask, int dim, LaneLimit *limit) {
    if (!mask || !mask->op || dim < 0 || dim >= mask->type->rank) return false;
    if (mask->op->kind == VECTOR_CREATE_MASK) {
        *limit = limit_of_index(op_operand(mask->op, dim));
        return true;
    }
    if (mask->op->kind != VECTOR_CONSTANT_MASK || is_scalable_dim(mask->type, dim)) return false;
    *limit = (LaneLimit){.number = op_ints(mask->op, "mask_dim_sizes").at[dim]};
    return true;
}

static const Value *mask_around(const Op *op) { return enclosing_mask(op) ? op_operand(enclosing_mask(op), 0) : NULL; }

// A transfer from the start of a memref ends at its size.
static bool find_size_limit(const Op *transfer, int dim, LaneLimit *limit) {
    const Value *base = op_value(transfer, "base");
    int along = affine_result_dim(transfer_map(transfer), dim);
    if (!value_is_splat_of(op_group(transfer, "indices").at[along].value, 0)) return false;
    *limit = (LaneLimit){.number = base->type->shape[along]};
    if (limit->number != DYNAMIC) return true;

    const Op *subview = defined_by(base, MEMREF_SUBVIEW);
    if (!subview || op_operand(subview, 0)->type->rank != base->type->rank) return false;
    const Value *size = mixed_operand(op_mixed_list(subview, "static_sizes", "sizes"), along);
    if (size) *limit = limit_of_index(size);
    return size;
}

// The limits that are seen to bound a transfer along a dimension of its vector. Gives how many there are, or -1 if
// it may have others too.
static int find_transfer_limits(const Op *transfer, int dim, LaneLimit *limits, bool needs_all) {
    const AffineMap *map = transfer_map(transfer);
    int mask_dim = dim < map->results.count ? transfer_mask_dim(map, dim) : REPEATED;
    if (mask_dim == REPEATED) return 0;
    const Value *masks[] = {op_value(transfer, "mask"), mask_around(transfer)};
    int wanted = (masks[0] != NULL) + (masks[1] != NULL) + !transfer_in_bounds(transfer, dim);
    int count = 0;
    for (int i = 0; i < COUNT_OF(masks); i++) count += find_mask_limit(masks[i], mask_dim, &limits[count]);
    if (!transfer_in_bounds(transfer, dim)) count += find_size_limit(transfer, dim, &limits[count]);
    return needs_all && count < wanted ? -1 : count;
}

static bool stops_in_time(const UseSearch *search, LaneLimit limit) {
    return limit.value == search->limit.value && limit.number <= search->limit.number;
}

static bool mask_stops_in_time(const UseSearch *search, const Value *mask, int dim) {
    LaneLimit limit;
    return find_mask_limit(mask, dim, &limit) && stops_in_time(search, limit);
}

static bool is_unused(UseSearch *search, const Value *value, int dim);

static bool is_not_written(const UseSearch *search, const Op *write, int dim) {
    LaneLimit limits[3];
    for (int i = find_transfer_limits(write, dim, limits, false) - 1; i >= 0; i--)
        if (stops_in_time(search, limits[i])) return true;
    return false;
}

static bool is_inside(const Value *value, const Op *op) {
    for (const Op *around = value_block(value)->region->op; around; around = op_parent(around))
        if (around == op) return true;
    return false;
}

// A limit that the loop makes is another on the next trip.
static bool is_unused_when_carried(UseSearch *search, const Op *loop, int position, int dim) {
    if (search->limit.value && is_inside(search->limit.value, loop)) return false;
    return is_unused(search, op_body(loop, 0)->arguments.at[1 + position], dim) &&
           is_unused(search, op_result(loop, position), dim);
}

static bool is_unused_when_moved(UseSearch *search, const Op *move, int dim) {
    int along[MAX_RANK];
    if (!find_moved_dims(move, along)) return false;
    for (int d = 0; d < move->results[0].type->rank; d++)
        if (along[d] == dim) return is_unused(search, op_result(move, 0), d);
    return false;
}

static bool is_unused_by_contraction(UseSearch *search, const Op *op, int operand, int dim) {
    Contraction nest = contraction_of(op);
    int loop = affine_result_dim(nest.maps[operand], dim);
    int result_dim = affine_find_dim(nest.maps[CONTRACT_ACC], loop);
    return result_dim >= 0 ? is_unused(search, op_result(op, 0), result_dim)
                           : mask_stops_in_time(search, mask_around(op), loop);
}

static bool is_unused_by_reduction(UseSearch *search, const Op *op, int operand, int dim) {
    if (operand) return is_unused(search, op_result(op, 0), dim);
    Ints reduced = op_ints(op, "reduction_dims");
    int result_dim = dim;
    for (int i = 0; i < reduced.count; i++) {
        if (reduced.at[i] == dim) return mask_stops_in_time(search, mask_around(op), dim);
        result_dim -= reduced.at[i] < dim;
    }
    return is_unused(search, op_result(op, 0), result_dim);
}

static bool is_unused_by(UseSearch *search, const Use *use, int dim) {
    const Op *op = use->user;
    int operand = (int)(use - op->operands);
    switch (op->kind) {
    case VECTOR_TRANSFER_WRITE: return !operand && is_not_written(search, op, dim);
    case VECTOR_MASKEDSTORE:
        return use->value != op_value(op, "mask") && mask_stops_in_time(search, op_value(op, "mask"), dim);
    case VECTOR_REDUCTION: return mask_stops_in_time(search, mask_around(op), dim);
    case VECTOR_MULTI_REDUCTION: return is_unused_by_reduction(search, op, operand, dim);
    case VECTOR_CONTRACT: return is_unused_by_contraction(search, op, operand, dim);
    case VECTOR_BROADCAST:
    case VECTOR_SHAPE_CAST:
    case VECTOR_TRANSPOSE: return is_unused_when_moved(search, op, dim);
    case VECTOR_YIELD: return is_unused(search, op_result(op_parent(op), operand), dim);
    case SCF_FOR: return is_unused_when_carried(search, op, (int)(use - op_group(op, "inits").at), dim);
    case SCF_YIELD:
        return op_parent(op)->kind == SCF_FOR && is_unused_when_carried(search, op_parent(op), operand, dim);
    case ARITH_SELECT:
        if (operand == 1 && mask_stops_in_time(search, op_operand(op, 0), dim)) return true;
        // fall through
    default: return goes_lane_by_lane(op) && is_unused(search, op_result(op, 0), dim);
    }
}

static bool is_unused(UseSearch *search, const Value *value, int dim) {
    for (int i = 0; i < search->visited_count; i++)
        if (search->visited[i].value == value && search->visited[i].dim == dim) return true;
    if (search->visited_count == MAX_VISITED) return false;
    search->visited[search->visited_count++] = (ValueDim){value, dim};
    for_each_use (use, value)
        if (++search->use_count > MAX_USES || !is_unused_by(search, use, dim)) return false;
    return true;
}

bool hides_only_unused(const Value *mask, int mask_dim, const Value *value, int dim) {
    UseSearch search = {0};
    return find_mask_limit(mask, mask_dim, &search.limit) && is_unused(&search, value, dim);
}

bool pads_only_unused(const Op *read, int dim) {
    LaneLimit limits[3];
    int count = find_transfer_limits(read, dim, limits, true);
    for (int i = 0; i < count; i++)
        if (!is_unused(&(UseSearch){limits[i]}, op_result(read, 0), dim)) return false;
    return count > 0;
}

// The read that the lanes of a result come from, through first operands; or NULL.
static const Op *read_behind(const Op *op) {
    for (int steps = 0; op && steps < MAX_VISITED; steps++) {
        if (op->kind == VECTOR_TRANSFER_READ) return op;
        if (op->kind == VECTOR_MASK) return read_behind(masked_op(op));
        if (!goes_lane_by_lane(op)) return NULL;
        op = op_operand(op, 0)->op;
    }
    return NULL;
}

static bool are_results_unused(const Op *op, LaneLimit limit, int dim) {
    for (int i = 0; i < op->result_count; i++)
        if (!is_unused(&(UseSearch){limit}, op_result(op, i), dim)) return false;
    return true;
}

LirValue used_length(Lowering *l, int dim) {
    LirValue length = dim_size(l, result_type(l), dim);
    const Op *read = l->stand_ins ? NULL : read_behind(l->op);
    if (!read || with_element(l->ctx, read->results[0].type, result_type(l)->element) != result_type(l)) return length;

    LaneLimit limits[3];
    for (int i = find_transfer_limits(read, dim, limits, false) - 1; i >= 0; i--) {
        if (!are_results_unused(l->op, limits[i], dim)) continue;
        LirValue limit = limits[i].value ? index_of(l, limits[i].value) : word(l, limits[i].number);
        length = word_op(l, LIR_SMIN, limit, length);
    }
    return length;
}
