// Sums of products of small integers, as `dp4a`, which multiplies the four bytes of two words and adds them to a third.
//
//   w0 * x0 + w1 * x1 + ... + w7 * x7        dp4a(w & 0x0F0F0F0F, x0 x2 x4 x6)
//   where w holds eight nibbles            + dp4a(w >> 4 & 0x0F0F0F0F, x1 x3 x5 x7)
//
// Integer sums may go in any order. So a whole tree of additions is taken apart, and its products are grouped by where
// their factors lie: the low nibbles of a word then go together, and need only a mask.
#include <stdlib.h>

#include "ptx/select/fields.h"

// The products of one instruction.
enum { GROUP = 4 };

// A raised factor times a byte is below 2^15, so this many of them cannot overflow a word.
enum { MOST_WITHOUT_OVERFLOW = 1 << 16 };

typedef struct {
    PtxField a, b;  // a is the narrower. A term that is no product has a `b` of width 0
    int order;      // in which it was found
    bool is_packed; // lowering had it in a dot product already
} PtxTerm;

typedef struct {
    Array(PtxTerm) terms;
    LirList dots;   // old dot products whose factors stay together
    LirList others; // old values
} PtxSum;

static bool is_product(const PtxTerm *term) { return term->b.width != 0; }

static bool is_dot(const LirInst *inst) {
    return inst->op == LIR_SDOT || inst->op == LIR_UDOT || inst->op == LIR_USDOT;
}

static bool is_sum(const LirInst *inst) {
    return (inst->op == LIR_ADD || is_dot(inst)) && lir_same_type(inst->type, LIR_I32);
}

// Whether an old value is a sum that only one other sum, in its block, adds to.
static bool is_inner(const PtxSelector *s, LirValue old) {
    const LirInst *inst = old_inst(s, old);
    if (!is_sum(inst) || s->uses[old].count != 1) return false;
    const LirInst *user = old_inst(s, s->uses[old].user);
    if (!is_sum(user) || user->block != inst->block) return false;
    bool is_factor = is_dot(user) && user->args[0] != old;
    return !is_factor;
}

static void add_term(const PtxSelector *s, PtxSum *sum, PtxField a, PtxField b, bool is_packed) {
    PtxTerm term = {a, b, sum->terms.count, is_packed};
    bool only_b_needs_order = b.width == a.width && old_inst(s, a.value)->op == LIR_CONST;
    if (is_product(&term) && (b.width < a.width || only_b_needs_order)) {
        term.a = b;
        term.b = a;
    }
    array_push(s->old->arena, &sum->terms, term);
}

static PtxField traced_word(const PtxSelector *s, LirValue old) {
    return ptx_traced_field(s, (PtxField){old, 0, 32, true});
}

static void add_leaf(const PtxSelector *s, PtxSum *sum, LirValue old) {
    const LirInst *inst = old_inst(s, old);
    bool is_own_product = inst->op == LIR_MUL && lir_same_type(inst->type, LIR_I32) && s->uses[old].count == 1;
    PtxField a = traced_word(s, is_own_product ? inst->args[0] : old);
    PtxField b = {0};
    if (is_own_product) b = traced_word(s, inst->args[1]);

    if (a.width <= 8 && b.width <= 8)
        add_term(s, sum, a, b, false);
    else
        array_push(s->old->arena, &sum->others, old);
}

// Narrow factors without a sign that lie alike in their bytes need only a shift and a mask as they are, even if their
// word was put together from narrower loads.
static bool are_well_grouped(const PtxTerm *terms) {
    for (int i = 0; i < GROUP; i++) {
        PtxField a = terms[i].a;
        if (a.width == 8 || a.is_signed || a.at % 8 != terms[0].a.at % 8) return false;
    }
    return true;
}

static void add_dot(const PtxSelector *s, PtxSum *sum, LirValue old) {
    const LirInst *dot = old_inst(s, old);
    int first = sum->terms.count;
    for (int i = 0; i < GROUP; i++) {
        PtxField a = {dot->args[1], 8 * i, 8, .is_signed = dot->op == LIR_SDOT};
        PtxField b = {dot->args[2], 8 * i, 8, .is_signed = dot->op != LIR_UDOT};
        add_term(s, sum, ptx_traced_field(s, a), ptx_traced_field(s, b), true);
    }
    if (!are_well_grouped(&sum->terms.at[first])) return;
    sum->terms.count = first;
    array_push(s->old->arena, &sum->dots, old);
}

static PtxSum take_apart(const PtxSelector *s, LirValue root) {
    PtxSum sum = {0};
    LirList pending = {0};
    array_push(s->old->arena, &pending, root);
    while (pending.count) {
        LirValue old = array_pop(&pending);
        if (old != root && !is_inner(s, old)) {
            add_leaf(s, &sum, old);
            continue;
        }
        const LirInst *inst = old_inst(s, old);
        array_push(s->old->arena, &pending, inst->args[0]);
        if (is_dot(inst))
            add_dot(s, &sum, old);
        else
            array_push(s->old->arena, &pending, inst->args[1]);
    }
    return sum;
}

// Terms can share an instruction only if this is the same.
static int kind_of(const PtxTerm *term) {
    return term->a.width << 6 | term->b.width << 2 | term->a.is_signed << 1 | term->b.is_signed;
}

// By kind, then by the narrower factor: its word, its place in its byte, and its byte.
static int compare_terms(const void *left, const void *right) {
    const PtxTerm *x = left;
    const PtxTerm *y = right;
    if (kind_of(x) != kind_of(y)) return kind_of(x) - kind_of(y);
    if (x->a.value != y->a.value) return x->a.value - y->a.value;
    if (x->a.at % 8 != y->a.at % 8) return x->a.at % 8 - y->a.at % 8;
    if (x->a.at != y->a.at) return x->a.at - y->a.at;
    return x->order - y->order;
}

// Whether the first four terms are worth an instruction. Bytes that were loaded one by one are cheaper to multiply
// than to gather.
static bool is_group(const PtxTerm *terms, int available) {
    if (available < GROUP) return false;
    const PtxTerm *first = &terms[0];
    const PtxTerm *last = &terms[GROUP - 1];
    bool a_share_word = first->a.value == last->a.value;
    bool b_share_word = is_product(first) && first->b.value == last->b.value;
    return kind_of(first) == kind_of(last) && (first->is_packed || a_share_word || b_share_word);
}

// The factors at the top of their bytes, with zeros below.
static LirValue raised(PtxSelector *s, const PtxFields *fields) {
    int width = fields->lanes[0].width;
    LirByte bytes[GROUP] = {0};
    for (int i = 0; i < GROUP; i++) {
        PtxField field = fields->lanes[i];
        int distance = 8 - width - field.at % 8;
        LirValue word = ptx_word_of_field(s, field);
        if (distance > 0) word = ptx_word_op_with(s, LIR_SHL, word, (uint32_t)distance);
        if (distance < 0) word = ptx_word_op_with(s, LIR_LSHR, word, (uint32_t)-distance);
        bytes[i] = (LirByte){word, field.at % 32 / 8};
    }
    uint32_t tops = in_each_lane(low_mask(width) << (8 - width), 8);
    return ptx_word_op_with(s, LIR_AND, ptx_permute(s, bytes), tops);
}

static LirValue add_group(PtxSelector *s, LirValue total, const PtxTerm *terms, bool is_raised) {
    PtxFields a = {.count = GROUP};
    PtxFields b = {.count = GROUP};
    for (int i = 0; i < GROUP; i++) {
        a.lanes[i] = terms[i].a;
        b.lanes[i] = terms[i].b;
    }
    LirValue x = is_raised ? raised(s, &a) : ptx_extract_to_lanes(s, a);
    LirValue y = is_product(terms) ? ptx_extract_to_lanes(s, b) : ptx_word(s, in_each_lane(1, 8));

    bool x_is_signed = terms->a.is_signed;
    bool y_is_signed = terms->b.is_signed;
    if (x_is_signed && y_is_signed) return ptx_emit(s, (LirInst){LIR_SDOT, LIR_I32, LIR_ARGS(total, x, y)});
    if (x_is_signed) return ptx_emit(s, (LirInst){LIR_USDOT, LIR_I32, LIR_ARGS(total, y, x)});
    if (y_is_signed) return ptx_emit(s, (LirInst){LIR_USDOT, LIR_I32, LIR_ARGS(total, x, y)});
    return ptx_emit(s, (LirInst){LIR_UDOT, LIR_I32, LIR_ARGS(total, x, y)});
}

// How many terms, from the first on, are in groups of its kind.
static int count_grouped(const PtxTerm *terms, int available) {
    int count = 0;
    while (count < MOST_WITHOUT_OVERFLOW && is_group(terms + count, available - count)) {
        if (kind_of(terms + count) != kind_of(terms)) break;
        count += GROUP;
    }
    return count;
}

// Narrow signed factors are not extended, which takes three instructions. They are raised to the top of their bytes,
// and their sum is shifted back down.
static LirValue add_groups(PtxSelector *s, LirValue total, const PtxTerm *terms, int count) {
    bool is_raised = terms->a.is_signed && terms->a.width < 8;
    LirValue sum = is_raised ? ptx_word(s, 0) : total;
    for (int i = 0; i < count; i += GROUP) sum = add_group(s, sum, terms + i, is_raised);
    if (!is_raised) return sum;

    LirValue lowered = ptx_word_op_with(s, LIR_ASHR, sum, 8U - (uint32_t)terms->a.width);
    return ptx_word_op(s, LIR_ADD, total, lowered);
}

static bool is_zero(const PtxSelector *s, PtxField field) {
    IntFacts facts = ptx_facts_of(s, field);
    return facts.low == 0 && facts.high == 0;
}

// Lowering fills up its last dot product with zeros.
static LirValue add_alone(PtxSelector *s, LirValue total, const PtxTerm *term) {
    if (is_zero(s, term->a) || (is_product(term) && is_zero(s, term->b))) return total;
    LirValue a = ptx_extract(s, term->a);
    LirValue b = is_product(term) ? ptx_extract(s, term->b) : ptx_word(s, 1);
    return ptx_emit(s, (LirInst){PTX_MAD, LIR_I32, LIR_ARGS(a, b, total)});
}

static LirValue add_up(PtxSelector *s, LirList old_values) {
    if (!old_values.count) return ptx_word(s, 0);
    LirValue total = lir_mapped(s->rebuild, old_values.at[0]);
    for (int i = 1; i < old_values.count; i++)
        total = ptx_word_op(s, LIR_ADD, total, lir_mapped(s->rebuild, old_values.at[i]));
    return total;
}

static LirValue add_as_it_was(PtxSelector *s, LirValue total, const LirInst *dot) {
    LirValue a = ptx_operand(s, dot, 1);
    LirValue b = ptx_operand(s, dot, 2);
    return ptx_emit(s, (LirInst){dot->op, LIR_I32, LIR_ARGS(total, a, b)});
}

LirValue ptx_select_dot(PtxSelector *s, LirValue old) {
    if (!is_sum(old_inst(s, old)) || is_inner(s, old)) return 0;
    PtxSum sum = take_apart(s, old);
    if (sum.terms.count < GROUP && !sum.dots.count) return 0;
    if (sum.terms.count) qsort(sum.terms.at, (size_t)sum.terms.count, sizeof(PtxTerm), compare_terms);

    LirValue total = add_up(s, sum.others);
    for (int i = 0; i < sum.dots.count; i++) total = add_as_it_was(s, total, old_inst(s, sum.dots.at[i]));
    int done = 0;
    while (done < sum.terms.count) {
        const PtxTerm *next = &sum.terms.at[done];
        int grouped = count_grouped(next, sum.terms.count - done);
        if (grouped) {
            total = add_groups(s, total, next, grouped);
            done += grouped;
        } else {
            total = add_alone(s, total, next);
            done++;
        }
    }
    return total;
}
