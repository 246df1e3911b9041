// Ops that read and write memory. Each works out the indices of every element that it touches, and they are checked.
#include "dialect/memory.h"
#include "dialect/packed.h"
#include "dialect/vector.h"
#include "interp/memory.h"
#include "interp/print.h"
#include "interp/scalar.h"
#include "interp/window.h"
#include "text/spelling.h"

// What is the same each time an op runs.
typedef struct {
    const Value *base, *value; // the value is read or written
    Uses indices;
    const AffineMap *map; // of the indices; NULL if they stand for themselves
    int64_t alignment;    // that the op promises; 0 if it does not
    bool writes;
    bool may_leave_row; // it goes on into the next row, if that follows without a gap
} AccessPlan;

typedef struct {
    Machine *m;
    AccessPlan plan;
    const View *view;
    Elements elements;
    int64_t start[MAX_RANK];
    const LaneValue *fallback; // for what a read leaves out: one element, or one for each
    bool has_one_fallback;
} Access;

static AccessPlan *make_plan(Machine *m, const Op *op) {
    bool is_affine = op->kind >= AFFINE_LOAD && op->kind <= AFFINE_VECTOR_STORE;
    bool is_transfer = op->kind == VECTOR_TRANSFER_READ || op->kind == VECTOR_TRANSFER_WRITE;
    AccessPlan *plan = NEW(&m->ctx->scratch, AccessPlan);
    plan->base = op_value(op, "base");
    plan->writes = !op->result_count;
    plan->value = plan->writes ? op_value(op, "value") : op_result(op, 0);
    plan->indices = op_group(op, "indices");
    if (is_affine) plan->map = op_attr(op, "map")->map;
    if (!is_affine && !is_transfer) plan->alignment = op_int(op, "alignment");

    const Type *element = plan->base->type->element;
    bool spans_elements = is_vector(plan->value->type) && !is_vector(element);
    plan->may_leave_row = spans_elements && !is_transfer;
    if (scalar_of(plan->value->type) != scalar_of(element))
        refuse(m, "cannot run: its vector and its memref have different elements");
    bool is_as_if_packed = m->reads_narrow_vectors && is_narrow_memref(plan->base->type);
    if (spans_elements && has_padding_in_memory(element) && !is_as_if_packed)
        refuse(m, PADDED_ELEMENTS_ADVICE, type_text(m->ctx, element));
    return plan;
}

static void start_access(Access *a, Machine *m, const Op *op) {
    const AccessPlan *plan = m->prepared.at[op->number];
    if (!plan) plan = m->prepared.at[op->number] = make_plan(m, op);
    a->m = m;
    a->plan = *plan;
    a->view = view_of(m, plan->base);
    a->elements = elements_at(m, a->view->address, plan->base->type->element);
    a->has_one_fallback = op->kind == VECTOR_TRANSFER_READ;
    for (int d = 0; d < a->view->rank; d++) {
        LaneValue index =
            plan->map ? evaluate_affine(m, plan->map, d, plan->indices) : *lanes_of(m, plan->indices.at[d].value);
        a->start[d] = (int64_t)decisive_bits(m, index, "an index");
    }
}

static bool is_inside(const View *view, const int64_t *indices, bool may_leave_row) {
    __int128 carry = 0;
    for (int d = (int)view->rank; d--;) {
        Dimension dim = view->dims[d];
        __int128 index = indices[d] + carry;
        carry = 0;
        if (index >= 0 && index < dim.size) continue;
        if (!may_leave_row || !d || !dim.size || view->dims[d - 1].stride != (__int128)dim.size * dim.stride)
            return false;
        carry = index / dim.size - (index % dim.size < 0);
    }
    return true;
}

static LaneValue *element_lanes(const Access *a, int64_t which) {
    return lanes_of(a->m, a->plan.value) + which * a->elements.layout.rows * a->elements.layout.columns;
}

static void require_aligned_start(const Access *a) {
    LaneValue start = view_address(a->view, view_index(a->view, a->start), a->elements.layout.size);
    require_aligned(a->m, start, a->plan.alignment, "its address");
}

// Reads or writes some of the value's elements, from number `which` on. The first of them is at `indices`.
static void touch_run(const Access *a, int64_t which, const int64_t *indices, int64_t stride, int64_t count) {
    if (a->plan.alignment) require_aligned_start(a); // so an access that touches nothing promises nothing
    if (a->plan.writes)
        store_elements(&a->elements, view_index(a->view, indices), (uint64_t)stride, count, element_lanes(a, which));
    else
        load_elements(&a->elements, view_index(a->view, indices), (uint64_t)stride, count, element_lanes(a, which));
}

static void touch(const Access *a, int64_t which, const int64_t *indices) {
    if (!is_inside(a->view, indices, a->plan.may_leave_row))
        fault(a->m, "is out of bounds: it %s element %s of a memref with %s", a->plan.writes ? "writes" : "reads",
              ints_text(a->m, (Ints){indices, (int)a->view->rank}), view_text(a->m, a->view));
    touch_run(a, which, indices, 0, 1);
}

static void leave_out(const Access *a, int64_t which) {
    if (a->plan.writes) return;
    LaneValue *element = element_lanes(a, which);
    memcpy(element, a->fallback + (a->has_one_fallback ? 0 : which),
           (size_t)(element_lanes(a, which + 1) - element) * sizeof *element);
}

static int64_t moved_index(int64_t index, int64_t by) { return (int64_t)((uint64_t)index + (uint64_t)by); }

static void run_element_access(Machine *m, const Op *op) {
    Access a;
    start_access(&a, m, op);
    touch(&a, 0, a.start);
}

// Only one thread runs, so nothing can come between the read and the write.
static void run_atomic(Machine *m, const Op *op) {
    Access a;
    start_access(&a, m, op);
    touch(&a, 0, a.start);

    AtomicKind kind = (AtomicKind)op_int(op, "kind");
    LaneValue updated = *lanes_of(m, op_value(op, "value"));
    if (kind != ATOMIC_ASSIGN) {
        Calculation combine = combiner(m, atomic_combining_kind(kind), result_type(op));
        updated = calculate(&combine, *result_lanes(m, op), updated);
    }
    store_element(&a.elements, view_index(a.view, a.start), &updated);
}

// A block of elements, each of whose dimensions runs along one of the memref's.
typedef struct {
    Shape shape;
    int along[MAX_RANK]; // -1 for a broadcast
    uint64_t clipped;    // a bit for each dimension that stops at the memref's end
    Window mask;
} TileTransfer;

// Sets the indices of the element at a position in the tile. False if that is clipped.
static bool locate(const Access *a, const TileTransfer *tile, const int64_t *position, int64_t *indices) {
    bool is_clipped = false;
    for (int d = 0; d < tile->shape.rank; d++) {
        int along = tile->along[d];
        if (along < 0) continue;
        indices[along] = moved_index(a->start[along], position[d]);
        is_clipped |= tile->clipped >> d & 1 && max64(indices[along], a->start[along]) >= a->view->dims[along].size;
    }
    return !is_clipped;
}

// Whether no element is left out or out of bounds: then neither the first nor the last is.
static bool is_whole(const Access *a, const TileTransfer *tile, int64_t *indices) {
    int64_t last[MAX_RANK];
    for (int d = 0; d < tile->shape.rank; d++) last[d] = tile->shape.sizes[d] - 1;
    return !tile->mask.first && is_inside(a->view, a->start, false) && locate(a, tile, last, indices) &&
           is_inside(a->view, indices, false);
}

static void access_tile(const Access *a, TileTransfer *tile) {
    int64_t position[MAX_RANK], indices[MAX_RANK], which = 0;
    int rank = tile->shape.rank;
    memset(position, 0, (size_t)rank * sizeof *position);
    memcpy(indices, a->start, (size_t)a->view->rank * sizeof *indices);
    if (rank && is_whole(a, tile, indices)) { // a row at a time
        int64_t count = tile->shape.sizes[rank - 1], along = tile->along[rank - 1];
        tile->shape.sizes[rank - 1] = 1;
        do {
            locate(a, tile, position, indices);
            touch_run(a, which++ * count, indices, along < 0 ? 0 : a->view->dims[along].stride, count);
        } while (next_position(&tile->shape, position));
        return;
    }
    do {
        LaneValue active = tile->mask.first ? *window_at(&tile->mask, rank, position) : (LaneValue){1};
        if (locate(a, tile, position, indices) && decisive_bits(a->m, active, "a lane of its mask"))
            touch(a, which++, indices);
        else
            leave_out(a, which++);
    } while (next_position(&tile->shape, position));
}

// A transfer may have a mask of its own and stand in a vector.mask too. A lane must then be set in both.
static LaneValue *both_masks(Machine *m, const Value *outer, const Value *own) {
    LaneValue *both = spare_lanes(m, lane_count(m, own->type));
    for (int64_t i = lane_count(m, own->type); i--;) {
        LaneValue first = lanes_of(m, outer)[i], second = lanes_of(m, own)[i];
        both[i] = first.bits ? (LaneValue){second.bits, first.doubts | second.doubts} : first;
    }
    return both;
}

static void run_transfer(Machine *m, const Op *op) {
    Access a;
    start_access(&a, m, op);
    if (!a.plan.writes) a.fallback = lanes_of(m, op_value(op, "padding"));

    const AffineMap *map = transfer_map(op);
    const Type *element = a.plan.base->type->element;
    if (is_vector(element) && vector_drop_front(m->ctx, a.plan.value->type, map->results.count) != element)
        refuse(m, "cannot run: its vector does not end in the memref's element, %s", type_text(m->ctx, element));
    const Value *own_mask = op_value(op, "mask");
    const Value *mask = enclosing_mask(op) ? op_operand(enclosing_mask(op), 0) : own_mask;
    TileTransfer tile = {.shape.rank = map->results.count};
    if (mask) tile.mask.first = own_mask && own_mask != mask ? both_masks(m, mask, own_mask) : lanes_of(m, mask);
    for (int d = 0; d < tile.shape.rank; d++) {
        tile.shape.sizes[d] = dim_size(m, a.plan.value->type, d);
        tile.along[d] = affine_result_dim(map, d);
        if (!transfer_in_bounds(op, d)) tile.clipped |= 1ULL << d;
        if (mask && tile.along[d] >= 0) tile.mask.strides[d] = window_of(m, mask).strides[transfer_mask_dim(map, d)];
    }
    access_tile(&a, &tile);
}

// The vector's dimensions are the memref's last ones, unless it is one whole element.
static void run_vector_access(Machine *m, const Op *op) {
    Access a;
    start_access(&a, m, op);
    TileTransfer tile = {shape_of(m, a.plan.value->type)};
    if (is_vector(a.plan.base->type->element)) tile.shape.rank = 0;
    for (int d = 0; d < tile.shape.rank; d++) {
        tile.along[d] = (int)a.view->rank - tile.shape.rank + d;
        if (tile.along[d] < 0 && tile.shape.sizes[d] > 1)
            fault(m, "is out of bounds: its vector has more dimensions than its memref");
    }
    if (op->kind == VECTOR_MASKEDLOAD) a.fallback = lanes_of(m, op_value(op, "pass_thru"));
    if (op->kind == VECTOR_MASKEDLOAD || op->kind == VECTOR_MASKEDSTORE) tile.mask = window_of(m, op_value(op, "mask"));
    access_tile(&a, &tile);
}

// Each active lane lies some way along the last dimension: as far as an index vector says, or after the one before it.
static void run_scattered_access(Machine *m, const Op *op) {
    Access a;
    start_access(&a, m, op);
    if (!a.view->rank) refuse(m, "cannot run on a memref of rank 0");
    if (!a.plan.writes) a.fallback = lanes_of(m, op_value(op, "pass_thru"));
    const Value *offsets =
        op->kind == VECTOR_GATHER || op->kind == VECTOR_SCATTER ? op_value(op, "index_vector") : NULL;
    const LaneValue *mask = lanes_of(m, op_value(op, "mask"));
    const LaneValue *outer_mask = enclosing_mask(op) ? operand_lanes(m, enclosing_mask(op), 0) : mask;

    int64_t indices[MAX_RANK], *last = &indices[a.view->rank - 1], touched = 0;
    memcpy(indices, a.start, (size_t)a.view->rank * sizeof *indices);
    int64_t first = *last;
    for (int64_t i = 0, count = lane_count(m, a.plan.value->type); i < count; i++) {
        if (!decisive_bits(m, outer_mask[i], "a lane of its mask") ||
            !decisive_bits(m, mask[i], "a lane of its mask")) {
            leave_out(&a, i);
            continue;
        }
        int64_t offset = touched++;
        if (offsets)
            offset = sign_extend(decisive_bits(m, lanes_of(m, offsets)[i], "an index"), offsets->type->element->width);
        *last = moved_index(first, offset);
        if (offsets) a.start[a.view->rank - 1] = *last; // a gather promises its alignment of each lane
        touch(&a, i, indices);
    }
}

static Elements pointed_to(Machine *m, const Op *op, LaneValue address, const Type *type) {
    require_aligned(m, address, op_int(op, "alignment"), "its address");
    return elements_at(m, address, type);
}

static void run_pointer_load(Machine *m, const Op *op) {
    Elements elements = pointed_to(m, op, *operand_lanes(m, op, 0), result_type(op));
    load_element(&elements, 0, result_lanes(m, op));
}

// Memory behind a pointer has no type, so the bits of a NaN may be seen there.
static void run_pointer_store(Machine *m, const Op *op) {
    const Type *type = operand_type(op, 0);
    LaneValue *lanes = spare_lanes(m, lane_count(m, type));
    for (int64_t i = lane_count(m, type); i--;) lanes[i] = exposed(scalar_of(type), operand_lanes(m, op, 0)[i]);
    Elements elements = pointed_to(m, op, *operand_lanes(m, op, 1), type);
    store_element(&elements, 0, lanes);
}

static void run_prefetch(Machine *m, const Op *op) { (void)m, (void)op; }

Meaning *access_meaning(OpKind kind) {
    switch (kind) {
    case MEMREF_LOAD:
    case MEMREF_STORE:
    case AFFINE_LOAD:
    case AFFINE_STORE: return run_element_access;
    case VECTOR_TRANSFER_READ:
    case VECTOR_TRANSFER_WRITE: return run_transfer;
    case VECTOR_LOAD:
    case VECTOR_STORE:
    case VECTOR_MASKEDLOAD:
    case VECTOR_MASKEDSTORE:
    case AFFINE_VECTOR_LOAD:
    case AFFINE_VECTOR_STORE: return run_vector_access;
    case VECTOR_GATHER:
    case VECTOR_SCATTER:
    case VECTOR_EXPANDLOAD:
    case VECTOR_COMPRESSSTORE: return run_scattered_access;
    case MEMREF_ATOMIC_RMW: return run_atomic;
    case LLVM_LOAD: return run_pointer_load;
    case LLVM_STORE: return run_pointer_store;
    case MEMREF_PREFETCH:
    case AFFINE_PREFETCH: return run_prefetch;
    default: return NULL;
    }
}
