#include "lir/analysis/sums.h"

#include "lir/analysis/facts.h"

// These only bound the time that one question takes.
enum { MAX_PARTS = 32, MAX_ASSUMPTIONS_TRIED = 12 };

struct LirAssumption {
    LirSum sum;
    IntFacts facts;
    const LirAssumption *earlier;
};

static bool add_term(LirSum *sum, LirTerm term) {
    int at = 0;
    while (at < sum->count && sum->terms[at].value != term.value) at++;
    if (at == MAX_TERMS) return false;
    if (at == sum->count) sum->terms[sum->count++] = (LirTerm){term.value};
    sum->terms[at].factor += term.factor;
    if (!sum->terms[at].factor) sum->terms[at] = sum->terms[--sum->count];
    return true;
}

// Adds the term, taken apart for as long as there are `parts_left`.
static bool add_parts(const LirFunction *fn, LirSum *sum, LirTerm term, int *parts_left) {
    const LirInst *inst = lir_inst(fn, term.value);
    uint64_t number;
    if (lir_constant_lane(fn, term.value, 64, &number)) {
        sum->constant += term.factor * number;
        return true;
    }
    if (!lir_same_type(inst->type, LIR_I64) || inst->count != 2 || --*parts_left < 0) return add_term(sum, term);

    if (inst->op == LIR_ADD || inst->op == LIR_SUB) {
        LirTerm right = {inst->args[1], inst->op == LIR_ADD ? term.factor : -term.factor};
        return add_parts(fn, sum, (LirTerm){inst->args[0], term.factor}, parts_left) &&
               add_parts(fn, sum, right, parts_left);
    }
    if (!lir_constant_lane(fn, inst->args[1], 64, &number)) return add_term(sum, term);
    if (inst->op == LIR_MUL) return add_parts(fn, sum, (LirTerm){inst->args[0], term.factor * number}, parts_left);
    if (inst->op == LIR_SHL && number < 64)
        return add_parts(fn, sum, (LirTerm){inst->args[0], term.factor << number}, parts_left);
    return add_term(sum, term);
}

LirSum lir_sum_of(const LirFunction *fn, LirValue word) {
    for (int most = MAX_PARTS;; most /= 4) {
        LirSum sum = {0};
        if (add_parts(fn, &sum, (LirTerm){word, 1}, &(int){most})) return sum;
    }
}

bool lir_add_sum(LirSum *sum, uint64_t factor, const LirSum *other) {
    sum->constant += factor * other->constant;
    for (int i = 0; i < other->count; i++)
        if (!add_term(sum, (LirTerm){other->terms[i].value, factor * other->terms[i].factor})) return false;
    return true;
}

uint64_t lir_factor_in(const LirSum *sum, LirValue value) {
    for (int i = 0; i < sum->count; i++)
        if (sum->terms[i].value == value) return sum->terms[i].factor;
    return 0;
}

LirValue lir_emit_sum(LirBuilder *b, const LirSum *sum) {
    LirValue total = lir_constant(b, LIR_I64, 0);
    for (const LirTerm *term = sum->terms; term < sum->terms + sum->count; term++) {
        LirValue multiple = lir_binary(b, LIR_MUL, LIR_I64, term->value, lir_constant(b, LIR_I64, term->factor));
        total = lir_binary(b, LIR_ADD, LIR_I64, total, multiple);
    }
    return lir_binary(b, LIR_ADD, LIR_I64, total, lir_constant(b, LIR_I64, sum->constant));
}

void lir_assume(LirBuilder *b, LirValue word, int64_t low, int64_t high) {
    LirAssumption assumption = {lir_sum_of(b->fn, word), facts_between(low, high, 64), b->assumed};
    b->assumed = COPY_ARRAY(b->fn->arena, LirAssumption, &assumption, 1);

    // Nothing uses this, so it is swept away unless facts are checked.
    lir_promise(b->fn, lir_emit(b, (LirInst){LIR_SAME, LIR_I64, LIR_ARGS(word)}), assumption.facts);
}

static IntFacts facts_of_terms(const LirFunction *fn, const LirSum *sum) {
    IntFacts total = facts_exactly(sum->constant, 64);
    for (const LirTerm *term = sum->terms; term < sum->terms + sum->count; term++)
        total = facts_add(total, facts_mul(lir_word_facts(fn, term->value), facts_exactly(term->factor, 64)));
    return total;
}

// n, if the value is some word divided by n and rounded down; else 0.
static int64_t divisor_of(const LirFunction *fn, LirValue value) {
    const LirInst *inst = lir_inst(fn, value);
    uint64_t number;
    if (inst->op != LIR_UDIV && inst->op != LIR_LSHR && inst->op != LIR_ASHR) return 0;
    if (!lir_same_type(inst->type, LIR_I64) || !lir_constant_lane(fn, inst->args[1], 64, &number)) return 0;
    if (inst->op != LIR_UDIV) return number < 32 ? 1LL << number : 0;
    return number <= UINT32_MAX ? (int64_t)number : 0;
}

// A term that is `times` a word, once that has been rounded down to a multiple of `divisor`.
typedef struct {
    int64_t divisor; // 0 if it is no such term
    uint64_t times;
} RoundedTerm;

// 4 * (n / 4), or n & -4.
static RoundedTerm as_rounded(const LirFunction *fn, LirTerm term) {
    const LirInst *inst = lir_inst(fn, term.value);
    uint64_t mask;
    if (inst->op == LIR_AND && lir_same_type(inst->type, LIR_I64) && lir_constant_lane(fn, inst->args[1], 64, &mask))
        return (RoundedTerm){is_power_of_two(-mask) && -mask <= UINT32_MAX ? (int64_t)-mask : 0, term.factor};
    int64_t divisor = divisor_of(fn, term.value);
    if (!divisor || (int64_t)term.factor % divisor) return (RoundedTerm){0};
    return (RoundedTerm){divisor, (uint64_t)((int64_t)term.factor / divisor)};
}

// n - 4 * (n / 4) is from 0 to 3, though its terms may be anything: 4 * (n / 4) is n less such a remainder.
static IntFacts facts_of_sum(const LirFunction *fn, const LirSum *sum) {
    IntFacts facts = facts_of_terms(fn, sum);
    for (const LirTerm *term = sum->terms; term < sum->terms + sum->count; term++) {
        RoundedTerm rounded = as_rounded(fn, *term);
        if (!rounded.divisor) continue;
        LirSum dividend = lir_sum_of(fn, lir_inst(fn, term->value)->args[0]);
        LirSum rest = *sum;
        add_term(&rest, (LirTerm){term->value, -term->factor});
        if (!lir_add_sum(&rest, rounded.times, &dividend)) continue;
        IntFacts remainders = facts_mul(facts_between(0, rounded.divisor - 1, 64), facts_exactly(rounded.times, 64));
        facts = facts_both(facts, facts_sub(facts_of_terms(fn, &rest), remainders));
    }
    return facts;
}

// The sum is some multiple of the assumed one, and a rest.
static IntFacts facts_by_assumption(const LirFunction *fn, const LirSum *sum, const LirAssumption *assumed) {
    IntFacts facts = facts_any(64);
    uint64_t tried = 0;
    for (const LirTerm *term = assumed->sum.terms; term < assumed->sum.terms + assumed->sum.count; term++) {
        uint64_t factor = lir_factor_in(sum, term->value);
        uint64_t times = factor * term->factor; // right if that is 1 or -1
        if (factor == term->factor) times = 1;
        LirSum rest = *sum;
        if (!factor || times == tried || !lir_add_sum(&rest, -times, &assumed->sum)) continue;
        IntFacts multiple = facts_mul(assumed->facts, facts_exactly(times, 64));
        facts = facts_both(facts, facts_add(multiple, facts_of_sum(fn, &rest)));
        tried = times;
    }
    return facts;
}

static IntFacts facts_of_sum_here(const LirBuilder *b, const LirSum *sum) {
    if (b->fn->knowledge->is_ignored) return facts_any(64);
    IntFacts facts = facts_of_sum(b->fn, sum);
    int left = MAX_ASSUMPTIONS_TRIED;
    for (const LirAssumption *assumed = b->assumed; assumed && left--; assumed = assumed->earlier)
        facts = facts_both(facts, facts_by_assumption(b->fn, sum, assumed));
    return facts;
}

IntFacts lir_facts_here(const LirBuilder *b, LirValue word) {
    IntFacts anywhere = lir_word_facts(b->fn, word);
    if (facts_are_exact(anywhere)) return anywhere;
    LirSum sum = lir_sum_of(b->fn, word);
    return facts_both(anywhere, facts_of_sum_here(b, &sum));
}

IntFacts lir_difference_here(const LirBuilder *b, LirValue left, LirValue right) {
    LirSum sum = lir_sum_of(b->fn, left);
    LirSum taken = lir_sum_of(b->fn, right);
    return lir_add_sum(&sum, UINT64_MAX, &taken) ? facts_of_sum_here(b, &sum) : facts_any(64);
}
