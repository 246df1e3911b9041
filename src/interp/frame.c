// Frames, and the place of each value in them: a value's `number` is its first lane.
// A value that is used only in its own block lends its place to others outside its lifetime, and an insert works in
// the place of a vector that it is the last to use. So unrolled code needs neither a huge frame nor many copies.
// A large constant lies outside the frames and is made once, so a look-up in a table does not cost the table's size.
#include "dialect/data_layout.h"
#include "interp/machine.h"
#include "text/spelling.h"

// Making a smaller constant again costs about as much as any other op. Once the room is used up, larger ones are too.
enum { LEAST_SHARED_LANES = 16, MAX_SHARED_LANES = MAX_RUN_LANES };

static bool is_runnable(const Type *type) {
    int64_t strides[MAX_RANK], offset;
    switch (type->kind) {
    case TYPE_POINTER:
    case TYPE_FUNCTION: return true;
    case TYPE_VECTOR: return is_runnable(type->element);
    case TYPE_MEMREF:
        return type->element->kind != TYPE_MEMREF && is_runnable(type->element) &&
               (type->rank == UNRANKED || memref_strides(type, strides, &offset));
    default: return has_bits(type);
    }
}

void require_runnable(Machine *m, const Type *type) {
    if (!is_runnable(type)) refuse(m, "cannot run: the interpreter has no values of type %s", type_text(m->ctx, type));
    const Type *vector = type->kind == TYPE_MEMREF ? type->element : type;
    if (!is_vector(vector)) return;
    int64_t lanes = vector->lanes == DYNAMIC ? INT64_MAX : vector->lanes;
    for (uint64_t dims = vector->scalable; dims && lanes <= MAX_RUN_LANES; dims &= dims - 1) lanes *= m->vscale;
    if (lanes > MAX_RUN_LANES)
        refuse(m, "cannot run: %s has more than the interpreter's %d lanes", type_text(m->ctx, vector), MAX_RUN_LANES);
}

static void share_if_large_constant(Machine *m, Op *op) {
    if (!is_readable_constant(m, op)) return;
    int64_t first = m->constants.count, count = lane_count(m, result_type(op));
    if (count < LEAST_SHARED_LANES || first + count > MAX_SHARED_LANES) return;
    spend(m, count / 8);
    array_reserve(&m->ctx->scratch, &m->constants, first + count);
    m->constants.count += (int)count;
    op->results[0].number = FIRST_SHARED - (int)first;
    read_constant(m, op, result_lanes(m, op));
}

static void prepare_op(void *machine, Op *op) {
    Machine *m = machine;
    m->op = op;
    spend(m, 1);
    op->number = m->prepared.count;
    array_push(&m->ctx->scratch, &m->prepared, NULL);
    for (int i = 0; i < op->result_count; i++) {
        require_runnable(m, op->results[i].type);
        op->results[i].number = UNPLACED;
    }
    share_if_large_constant(m, op);
    for (int i = 0; i < op->region_count; i++)
        for_each_block (block, &op_regions(op)[i])
            for (int j = 0; j < block->arguments.count; j++) {
                require_runnable(m, block->arguments.at[j]->type);
                block->arguments.at[j]->number = UNPLACED;
            }
}

typedef struct {
    Machine *m;
    int64_t lane_count;
    Array(int) vacant[32]; // places, by the logarithm of their size
} Planner;

static bool is_local(const Value *value) {
    if (!value->op || is_shared(value)) return false;
    for_each_use (use, value)
        if (use->user->block != value->op->block) return false;
    return true;
}

static int size_class(const Planner *p, const Value *value) {
    return log2_floor(next_power_of_two((uint64_t)lane_count(p->m, value->type)));
}

static void place_value(Planner *p, Value *value) {
    if (value->number != UNPLACED) return;
    int size = size_class(p, value);
    if (p->vacant[size].count && is_local(value)) {
        value->number = array_pop(&p->vacant[size]);
        return;
    }
    value->number = (int)p->lane_count;
    p->lane_count += 1 << size;
    if (p->lane_count > MAX_FRAME_LANES)
        refuse(p->m, "cannot run: its values need more than the interpreter's %d lanes", MAX_FRAME_LANES);
}

// Ops are visited last to first, so a value that has no place yet is at its last use.
static bool inserts_in_place(const Op *op) {
    const Value *dest = insert_destination(op);
    return dest && dest->number == UNPLACED && is_local(dest) && is_local(op_result(op, 0));
}

static void place_op(Planner *p, const Op *op) {
    for (int i = 0; i < op->result_count; i++) place_value(p, op_result(op, i));
    bool in_place = inserts_in_place(op);
    if (in_place) insert_destination(op)->number = op_result(op, 0)->number;
    for (int i = 0; i < op->operand_count; i++) place_value(p, op_operand(op, i));

    for (int i = 0; i < op->region_count; i++)
        for_each_block (block, &op_regions(op)[i]) {
            for (int j = 0; j < block->arguments.count; j++) place_value(p, block->arguments.at[j]);
            for (const Op *nested = block->last; nested; nested = nested->previous) place_op(p, nested);
        }

    for (int i = 0; i < op->result_count && !in_place; i++) {
        const Value *result = op_result(op, i);
        if (is_local(result)) array_push(&p->m->ctx->scratch, &p->vacant[size_class(p, result)], result->number);
    }
}

static int64_t frame_lane_count(Machine *m, const Op *function) {
    int64_t *count = map_get(&m->frame_sizes, function);
    if (count) return *count;
    for (const Op *around = function; around; around = op_parent(around)) {
        const char *obstacle = data_layout_obstacle(around);
        if (obstacle) refuse(m, "cannot run with the data layout of its module: %s", obstacle);
    }
    const Op *caller = m->op;
    op_walk((Op *)function, prepare_op, m);
    m->op = function;
    Planner planner = {m};
    place_op(&planner, function);
    m->op = caller;
    map_put(&m->ctx->scratch, &m->frame_sizes, function, COPY_ARRAY(&m->ctx->scratch, int64_t, &planner.lane_count, 1));
    return planner.lane_count;
}

static size_t frame_size(int64_t lanes) { return sizeof(Frame) + (size_t)lanes * sizeof(LaneValue); }

void push_frame(Machine *m, const Op *function, const Op *call) {
    int64_t lanes = frame_lane_count(m, function);
    if (m->depth == MAX_CALL_DEPTH || m->frame_lanes + lanes > MAX_FRAME_LANES)
        refuse(m, "overflows the interpreter's stack: it calls @%.*s with %d calls still active",
               TEXT_ARG(symbol_name(function)), m->depth);
    Frame *frame = pool_take(m, frame_size(lanes));
    *frame = (Frame){m->frame, call, lanes};
    m->frame = frame;
    m->depth++;
    m->frame_lanes += lanes;
}

void pop_frame(Machine *m) {
    Frame *frame = m->frame;
    m->frame = frame->caller;
    m->depth--;
    m->frame_lanes -= frame->lane_count;
    pool_give_back(m, frame, frame_size(frame->lane_count));
}
