// memref.copy. Compiled code copies in any order and any width, so the two sides may share no byte, unless every
// element is copied onto itself.
#include "interp/memory.h"
#include "interp/print.h"

typedef struct {
    const View *from_view, *to_view;
    Elements from, to;
    LaneValue *element;
    bool marks; // what mark_source gives its bytes
} Copy;

static bool is_onto_itself(const Copy *copy) {
    const View *from = copy->from_view, *to = copy->to_view;
    for (int d = 0; d < from->rank; d++)
        if (from->dims[d].size > 1 && from->dims[d].stride != to->dims[d].stride) return false;
    uint64_t size = (uint64_t)copy->from.layout.size;
    return copy->from.start + (uint64_t)from->offset * size == copy->to.start + (uint64_t)to->offset * size;
}

static void mark_source(void *user, const int64_t *indices) {
    const Copy *copy = user;
    Cell *cells = element_cells(&copy->from, view_index(copy->from_view, indices));
    for (int64_t i = 0; i < copy->from.layout.touched; i++)
        cells[i].notes = (uint8_t)((cells[i].notes & ~CELL_MARKED) | (copy->marks ? CELL_MARKED : 0));
}

static void require_unmarked_target(void *user, const int64_t *indices) {
    const Copy *copy = user;
    Machine *m = copy->to.m;
    const Cell *cells = element_cells(&copy->to, view_index(copy->to_view, indices));
    for (int64_t i = 0; i < copy->to.layout.touched; i++)
        if (cells[i].notes & CELL_MARKED)
            fault(m,
                  "copies between memrefs that overlap: element %s of the target, with %s, lies in the source, with %s",
                  ints_text(m, (Ints){indices, (int)copy->to_view->rank}), view_text(m, copy->to_view),
                  view_text(m, copy->from_view));
}

// Marks are exact whatever the strides, and cost no more than the copy.
static void require_no_overlap(Machine *m, Copy *copy) {
    if (copy->from.allocation != copy->to.allocation || is_onto_itself(copy)) return;
    copy->marks = true;
    view_walk(m, copy->from_view, mark_source, copy);
    view_walk(m, copy->to_view, require_unmarked_target, copy);
    copy->marks = false;
    view_walk(m, copy->from_view, mark_source, copy);
}

static void copy_element(void *user, const int64_t *indices) {
    const Copy *copy = user;
    load_element(&copy->from, view_index(copy->from_view, indices), copy->element);
    store_element(&copy->to, view_index(copy->to_view, indices), copy->element);
}

static void run_copy(Machine *m, const Op *op) {
    const View *from = view_of(m, op_operand(op, 0)), *to = view_of(m, op_operand(op, 1));
    if (!same_sizes(from, to)) fault(m, "copies a memref with %s to one with %s", view_text(m, from), view_text(m, to));
    const Type *element = operand_type(op, 0)->element;
    Copy copy = {from, to, elements_at(m, from->address, element), elements_at(m, to->address, element),
                 spare_lanes(m, lane_count(m, element))};
    require_no_overlap(m, &copy);
    view_walk(m, from, copy_element, &copy);
}

Meaning *copy_meaning(OpKind kind) { return kind == MEMREF_COPY ? run_copy : NULL; }
