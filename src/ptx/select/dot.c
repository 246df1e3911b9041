// Sums of products of small integers, as `dp4a`. Integer sums may go in any order, so a whole tree of additions is
// taken apart and its products are grouped by where their factors lie: the low nibbles of a word then go together,
// and need only a mask. It makes no difference whether the sum was a contraction, or a reduction of a product.
#include <stdlib.h>

#include "ptx/select/fields.h"

enum { DEPTH = 4 };

typedef struct {
    Field a, b;     // a is the narrower. A term that is no product has a `b` of width 0
    int order;      // in which it was found
    bool is_packed; // lowering had it in a dot product already
} Term;

typedef struct {
    Array(Term) terms;
    LirList others; // old values
} Sum;

static bool is_dot(const LirInst *inst) { return inst->op >= LIR_SDOT && inst->op <= LIR_USDOT; }
static bool is_sum(const LirInst *inst) {
    return (inst->op == LIR_ADD || is_dot(inst)) && lir_same_type(inst->type, LIR_I32);
}

// Whether an old value is a sum that only one other sum, in its block, adds to.
static bool is_inner(const Selector *s, LirValue old) {
    const LirInst *inst = old_inst(s, old), *user = old_inst(s, s->uses[old].user);
    if (!is_sum(inst) || s->uses[old].count != 1 || !is_sum(user) || user->block != inst->block) return false;
    return user->op == LIR_ADD || user->args[0] == old;
}

static Field traced(const Selector *s, Field field) { return ptx_traced(s, (Fields){{field}, 1}).lanes[0]; }

static void add_term(const Selector *s, Sum *sum, Field a, Field b, bool is_packed) {
    bool swaps = b.width && b.width < a.width;
    array_push(s->old->arena, &sum->terms, (Term){swaps ? b : a, swaps ? a : b, sum->terms.count, is_packed});
}

static void add_leaf(const Selector *s, Sum *sum, LirValue old) {
    const LirInst *inst = old_inst(s, old);
    bool is_product = inst->op == LIR_MUL && lir_same_type(inst->type, LIR_I32) && s->uses[old].count == 1;
    Field a = traced(s, (Field){is_product ? inst->args[0] : old, 0, 32, true});
    Field b = is_product ? traced(s, (Field){inst->args[1], 0, 32, true}) : (Field){0};
    if (a.width <= 8 && b.width <= 8)
        add_term(s, sum, a, b, false);
    else
        array_push(s->old->arena, &sum->others, old);
}

static Sum take_apart(const Selector *s, LirValue root) {
    Sum sum = {0};
    LirList pending = {0};
    array_push(s->old->arena, &pending, root);
    while (pending.count) {
        LirValue old = array_pop(&pending);
        const LirInst *inst = old_inst(s, old);
        if (old != root && !is_inner(s, old)) {
            add_leaf(s, &sum, old);
            continue;
        }
        array_push(s->old->arena, &pending, inst->args[0]);
        if (!is_dot(inst)) array_push(s->old->arena, &pending, inst->args[1]);
        for (int i = 0; i < DEPTH && is_dot(inst); i++)
            add_term(s, &sum, traced(s, (Field){inst->args[1], 8 * i, 8, inst->op == LIR_SDOT}),
                     traced(s, (Field){inst->args[2], 8 * i, 8, inst->op != LIR_UDOT}), true);
    }
    return sum;
}

// Terms can share an instruction only if this is the same.
static int kind_of(const Term *term) {
    return term->a.width << 6 | term->b.width << 2 | term->a.is_signed << 1 | term->b.is_signed;
}

static int compare_terms(const void *left, const void *right) {
    const Term *x = left, *y = right;
    int differences[] = {kind_of(x) - kind_of(y), x->a.value - y->a.value, x->a.at % 8 - y->a.at % 8,
                         x->a.at - y->a.at};
    for (int i = 0; i < COUNT_OF(differences); i++)
        if (differences[i]) return differences[i];
    return x->order - y->order;
}

// Bytes that were loaded one by one are cheaper to multiply than to gather.
static bool is_group(const Term *terms, int available) {
    if (available < DEPTH || kind_of(terms) != kind_of(terms + DEPTH - 1)) return false;
    const Term *last = terms + DEPTH - 1;
    return terms->is_packed || terms->a.value == last->a.value || (terms->b.width && terms->b.value == last->b.value);
}

// The factors at the top of their bytes, with zeros below.
static LirValue raised(Selector *s, const Fields *fields) {
    int width = fields->lanes[0].width;
    LirByte bytes[DEPTH] = {0};
    for (int i = 0; i < DEPTH; i++) {
        Field field = fields->lanes[i];
        int distance = 8 - width - field.at % 8;
        LirValue word = ptx_word_of_field(s, field);
        if (distance)
            word = ptx_word_op(s, distance > 0 ? LIR_SHL : LIR_LSHR, word, ptx_word(s, (uint32_t)abs(distance)));
        bytes[i] = (LirByte){word, field.at % 32 / 8};
    }
    return ptx_word_op(s, LIR_AND, ptx_permute(s, bytes), ptx_word(s, in_each_lane(low_mask(width) << (8 - width), 8)));
}

static LirValue add_group(Selector *s, LirValue total, const Term *terms, bool is_raised) {
    Fields a = {.count = DEPTH}, b = {.count = DEPTH};
    for (int i = 0; i < DEPTH; i++) a.lanes[i] = terms[i].a, b.lanes[i] = terms[i].b;
    LirValue x = is_raised ? raised(s, &a) : ptx_extract_to_lanes(s, a);
    LirValue y = terms->b.width ? ptx_extract_to_lanes(s, b) : ptx_word(s, in_each_lane(1, 8));
    bool x_is_signed = terms->a.is_signed, y_is_signed = terms->b.is_signed;
    uint16_t op = x_is_signed != y_is_signed ? LIR_USDOT : x_is_signed ? LIR_SDOT : LIR_UDOT;
    bool swaps = op == LIR_USDOT && x_is_signed;
    return ptx_emit(s, (LirInst){op, LIR_I32, LIR_ARGS(total, swaps ? y : x, swaps ? x : y)});
}

// Adds the groups of one kind that `terms` starts with, and returns how many terms that took. Narrow signed factors
// are not extended but raised to the top of their bytes, and their sum is shifted back down.
static int add_groups(Selector *s, LirValue *total, const Term *terms, int available) {
    enum { MOST_WITHOUT_OVERFLOW = 1 << 16 };
    bool is_raised = terms->a.is_signed && terms->a.width < 8;
    LirValue sum = is_raised ? ptx_word(s, 0) : *total;
    int taken = 0;
    for (; taken < MOST_WITHOUT_OVERFLOW && is_group(terms + taken, available - taken) &&
           kind_of(terms + taken) == kind_of(terms);
         taken += DEPTH)
        sum = add_group(s, sum, terms + taken, is_raised);
    if (is_raised)
        sum =
            ptx_word_op(s, LIR_ADD, *total, ptx_word_op(s, LIR_ASHR, sum, ptx_word(s, 8U - (uint32_t)terms->a.width)));
    *total = sum;
    return taken;
}

static LirValue add_alone(Selector *s, LirValue total, const Term *term) {
    LirValue a = ptx_extract(s, term->a), b = term->b.width ? ptx_extract(s, term->b) : ptx_word(s, 1);
    return ptx_emit(s, (LirInst){PTX_MAD, LIR_I32, LIR_ARGS(a, b, total)});
}

LirValue ptx_select_dot(Selector *s, LirValue old) {
    if (!is_sum(old_inst(s, old)) || is_inner(s, old)) return 0;
    Sum sum = take_apart(s, old);
    if (sum.terms.count < DEPTH) return 0;
    qsort(sum.terms.at, (size_t)sum.terms.count, sizeof(Term), compare_terms);
    LirValue total = sum.others.count ? lir_mapped(s->rebuild, sum.others.at[0]) : ptx_word(s, 0);
    for (int i = 1; i < sum.others.count; i++)
        total = ptx_word_op(s, LIR_ADD, total, lir_mapped(s->rebuild, sum.others.at[i]));
    for (int i = 0; i < sum.terms.count;) {
        if (is_group(sum.terms.at + i, sum.terms.count - i))
            i += add_groups(s, &total, sum.terms.at + i, sum.terms.count - i);
        else
            total = add_alone(s, total, &sum.terms.at[i++]);
    }
    return total;
}
