// Whether a run after a rewrite refines the run before it: each bit is the same, or was poison or undefined.
// All NaNs are alike.
#include "dialect/global.h"
#include "interp/packing.h"
#include "interp/print.h"
#include "interp/scalar.h"
#include "interp/trial.h"
#include "interp/undefined.h"
#include "interp/window.h"

typedef struct {
    Machine *const *runs;
    Verdict verdict;
    Buffer *difference;
    const char *subject; // what is being compared
    const View *views[2];
    const Type *element;
    Elements elements[2];
} Comparison;

// Notes a difference, and gives whether it is the one to describe.
static bool differs(Comparison *c, unsigned doubts) {
    if (c->verdict == DIFFER) return false;
    c->verdict = doubts & LOOSE || c->runs[BEFORE]->strayed || c->runs[AFTER]->strayed ? UNDECIDED : DIFFER;
    return c->verdict == DIFFER;
}

static bool refines(const Comparison *c, const Type *type, LaneValue before, LaneValue after) {
    if (before.doubts & POISON) return true;
    if (after.doubts & POISON) return false;
    if ((before.doubts | after.doubts) & UNDEFINED) {
        uint64_t changed = (before.bits ^ after.bits) | ~defined_bits(c->runs[AFTER], after);
        return !zero_extend(changed & defined_bits(c->runs[BEFORE], before), type->width);
    }
    if (type->kind == TYPE_FUNCTION) return function_in(before)->loc == function_in(after)->loc;
    return before.bits == after.bits || (is_nan(type, before.bits) && is_nan(type, after.bits));
}

// A lane with undefined bits is shown as 0b????0101.
static void describe_lane(Comparison *c, int side, const Type *type, LaneValue lane) {
    if ((lane.doubts & UNUSABLE) != UNDEFINED) {
        put_scalar(c->difference, type, lane, true);
        return;
    }
    uint64_t defined = defined_bits(c->runs[side], lane);
    put_string(c->difference, "0b");
    for (int bit = type->width; bit--;) {
        if (defined >> bit & 1)
            put_uint(c->difference, lane.bits >> bit & 1);
        else
            put_char(c->difference, '?');
    }
}

static void describe_change(Comparison *c, const Type *type, LaneValue before, LaneValue after) {
    put_string(c->difference, " was ");
    describe_lane(c, BEFORE, type, before);
    put_string(c->difference, " and is now ");
    describe_lane(c, AFTER, type, after);
}

// `indices` are those of the element, if the lanes come from memory.
static void compare_lanes(Comparison *c, const Type *type, const LaneValue *before, const LaneValue *after,
                          Ints indices) {
    Machine *m = c->runs[BEFORE];
    for (int64_t i = 0, count = lane_count(m, type); i < count; i++) {
        if (refines(c, scalar_of(type), before[i], after[i]) || !differs(c, before[i].doubts | after[i].doubts))
            continue;
        Shape shape = shape_of(m, type);
        int64_t position[MAX_RANK] = {0};
        for (int64_t skipped = 0; skipped < i; skipped++) next_position(&shape, position);
        if (shape.rank) put_format(c->difference, "lane %s of ", ints_text(m, (Ints){position, shape.rank}));
        if (indices.count) put_format(c->difference, "element %s of ", ints_text(m, indices));
        put_string(c->difference, c->subject);
        describe_change(c, scalar_of(type), before[i], after[i]);
    }
}

static void compare_element(void *user, const int64_t *indices) {
    Comparison *c = user;
    LaneValue *lanes[2];
    for (int side = BEFORE; side <= AFTER; side++) {
        lanes[side] = spare_lanes(c->runs[side], lane_count(c->runs[side], c->element));
        load_element(&c->elements[side], view_index(c->views[side], indices), lanes[side]);
    }
    compare_lanes(c, c->element, lanes[BEFORE], lanes[AFTER], (Ints){indices, (int)c->views[BEFORE]->rank});
}

// The memref's type has changed if its elements have been packed.
static void compare_memory(Comparison *c, const Type *type, const Type *new_type, const View *before,
                           const View *after) {
    Machine *m = c->runs[BEFORE];
    const Type *element = type->element;
    if (!is_live(m, before->address)) return;
    if (!is_live(c->runs[AFTER], after->address)) {
        if (differs(c, 0)) put_format(c->difference, "%s has no buffer any more", c->subject);
        return;
    }
    if (type != new_type) after = unpacked_view(c->runs[AFTER], after, type, before);
    if (!same_sizes(before, after)) {
        if (differs(c, 0))
            put_format(c->difference, "%s had %s and now has %s", c->subject, view_text(m, before),
                       view_text(m, after));
        return;
    }
    c->element = element;
    c->views[BEFORE] = before;
    c->views[AFTER] = after;
    for (int side = BEFORE; side <= AFTER; side++)
        c->elements[side] = elements_at(c->runs[side], c->views[side]->address, element);
    view_walk(m, before, compare_element, c);
}

static void compare_results(Comparison *c) {
    Machine *before = c->runs[BEFORE], *after = c->runs[AFTER];
    for (int i = 0; i < before->op->operand_count; i++) {
        const Type *type = operand_type(before->op, i);
        const LaneValue *old = operand_lanes(before, before->op, i), *new = operand_lanes(after, after->op, i);
        c->subject = arena_printf(&before->ctx->scratch, "result %d", i).at;
        if (type->kind == TYPE_MEMREF)
            compare_memory(c, type, operand_type(after->op, i), (const View *)old, (const View *)new);
        else
            compare_lanes(c, type, old, new, (Ints){0});
    }
}

static void compare_arguments(Comparison *c) {
    Machine *before = c->runs[BEFORE], *after = c->runs[AFTER];
    const Block *old = op_body(op_parent(before->op), 0), *new = op_body(op_parent(after->op), 0);
    for (int i = 0; i < old->arguments.count; i++) {
        Contents contents = contents_of(before, old->arguments.at[i]);
        c->subject = arena_printf(&before->ctx->scratch, "argument %d", i).at;
        Contents later = contents_of(after, new->arguments.at[i]);
        if (contents.view) compare_memory(c, contents.type, later.type, contents.view, later.view);
    }
}

// A global that only one side has used is made for the other, as it was at the start.
static void compare_globals(Comparison *c, const Table by_location[2]) {
    Machine *before = c->runs[BEFORE], *after = c->runs[AFTER];
    for (int i = 0; i < after->globals.count; i++) {
        const Op *global = find_counterpart(&by_location[BEFORE], after->globals.at[i]);
        if (global) global_view(before, global);
    }
    for (int i = 0; i < before->globals.count; i++) {
        const Op *old = before->globals.at[i], *new = find_counterpart(&by_location[AFTER], old);
        if (!new || op_attr(old, "constant")) continue;
        c->subject = arena_printf(&before->ctx->scratch, "@%.*s", TEXT_ARG(symbol_name(old))).at;
        compare_memory(c, global_type(before->ctx, old), global_type(after->ctx, new), global_view(before, old),
                       global_view(after, new));
    }
}

static void compare_output(Comparison *c) {
    const Machine *before = c->runs[BEFORE], *after = c->runs[AFTER];
    int line = 1, number = 0;
    for (int i = 0; i < before->printed.count || i < after->printed.count; i++) {
        const Printed *old = i < before->printed.count ? &before->printed.at[i] : NULL;
        const Printed *new = i < after->printed.count ? &after->printed.at[i] : NULL;
        if (!old || !new || old->type != new->type || !text_equal(old->text, new->text)) {
            if (differs(c, 0)) put_format(c->difference, "the output differs from line %d on", line);
            return;
        }
        number += old->type != NULL;
        for (int j = 0; j < old->text.count; j++)
            if (old->text.at[j] == '\n') line++, number = 0;
        if (!old->type || refines(c, old->type, old->lane, new->lane) ||
            !differs(c, old->lane.doubts | new->lane.doubts))
            continue;
        put_format(c->difference, "number %d on line %d of the output", number, line);
        describe_change(c, old->type, old->lane, new->lane);
    }
}

Verdict compare_runs(Machine *const runs[2], const Table by_location[2], Buffer *difference) {
    Comparison c = {runs, AGREE, difference};
    compare_results(&c);
    compare_arguments(&c);
    compare_globals(&c, by_location);
    compare_output(&c);
    return c.verdict;
}
