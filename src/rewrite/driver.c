// Each isolated op is a scope of its own, worked on in rounds until one changes nothing. A round surveys the scope,
// gathering its constants, and then drains two queues. Erasing and folding go first, from first op to last, so that a
// chain collapses in one pass. Patterns are tried only when that has settled. An op comes up again when it is new, when
// an operand changes, or when it loses its last user.
#include "rewrite/driver.h"

#include <stdio.h>
#include <stdlib.h>

#include "rewrite/blocks.h"
#include "rewrite/build.h"
#include "rewrite/effects.h"

// These bounds end the work even if patterns undo each other. The IR is valid wherever it stops.
enum { MAX_ROUNDS = 10, REWRITES_PER_OP = 32, SPARE_REWRITES = 1 << 18 };

// A visit takes time for each operand and result, and each of those may bring the op up again. So that this is not
// quadratic, a wide op waits for the next round after a few visits. Both numbers only bound the time.
enum { WIDE_OP_SIZE = 256, VISITS_OF_WIDE_OP = 8 };

// The bits of an op's `number`, which each round clears. Above them, a wide op counts its visits.
enum { TO_FOLD = 1, TO_MATCH = 2, OFF_LIMITS = 4, HOLDS_A_WRITE = 8, ONE_VISIT = 16 };

typedef struct {
    Array(Op *) ops;
    int head;
} Queue;

typedef struct {
    Loc loc;
    int index;
    bool declines;
    const char *text;
} Remark;

typedef struct Choice {
    const Pattern *pattern;
    int option;
    struct Choice *next;
} Choice;

// What all scopes share.
typedef struct {
    bool merges_blocks, backwards;
    Choice *choices[OP_KIND_COUNT]; // the patterns for each kind, in order
} PatternPlan;

struct Driver {
    Context *ctx;
    const PatternPlan *plan;
    RewriteLog *log;
    Queue to_fold, to_match;
    int round;
    bool changed;
    int64_t rewrites_left;
    Array(Value *) old_operands;
    Array(Remark) remarks;
};

// Queues

static void push(Driver *driver, Queue *queue, int bit, Op *op) {
    if (op->number & (bit | OFF_LIMITS)) return;
    op->number |= bit;
    array_push(&driver->ctx->scratch, &queue->ops, op);
}

static Op *pop(Queue *queue, int bit, bool oldest) {
    enum { PREFETCH_DISTANCE = 12 }; // the ops of a large scope have left the cache by the time they come up
    while (queue->head < queue->ops.count) {
        int later = oldest ? queue->head + PREFETCH_DISTANCE : queue->ops.count - PREFETCH_DISTANCE;
        if (later >= queue->head && later < queue->ops.count) op_prefetch(queue->ops.at[later], 0);
        Op *op = oldest ? queue->ops.at[queue->head++] : array_pop(&queue->ops);
        op->number &= ~bit;
        if (!(op->number & OFF_LIMITS)) return op;
    }
    queue->head = queue->ops.count = 0;
    return NULL;
}

// A masked op means something else than it does alone, so its mask is visited in its place.
static void revisit(Driver *driver, Op *op) {
    Op *mask = enclosing_mask(op);
    push(driver, &driver->to_fold, TO_FOLD, mask ? mask : op);
}

static void revisit_users(Driver *driver, const Value *value) {
    for_each_use (use, value) revisit(driver, use->user);
}

static void revisit_if_unused(Driver *driver, const Value *value) {
    if (!value->uses && value->op) revisit(driver, value->op);
}

// Changes

Op *insert_op(Rewriter *rw, Op *op) {
    op_unlink(op);
    block_insert(rw->cursor->block, rw->cursor, op);
    revisit(rw->driver, op);
    return op;
}

void replace_value(Rewriter *rw, Value *old, Value *replacement) {
    revisit_users(rw->driver, old);
    value_replace_uses(old, replacement);
}

static void retire(void *driver, Op *op) {
    op->number |= OFF_LIMITS;
    for (int i = 0; i < op->operand_count; i++) {
        Value *operand = op_operand(op, i);
        use_set(&op->operands[i], NULL);
        revisit_if_unused(driver, operand);
    }
}

bool erase_op(Rewriter *rw, Op *op) {
    op_walk(op, retire, rw->driver);
    op_unlink(op);
    return true;
}

bool replace_op(Rewriter *rw, Op *op, Value *replacement) {
    replace_value(rw, op_result(op, 0), replacement);
    return erase_op(rw, op);
}

bool op_changed(Rewriter *rw, Op *op) {
    revisit(rw->driver, op);
    for (int i = 0; i < op->result_count; i++) revisit_users(rw->driver, op_result(op, i));
    return true;
}

// Remarks

static void add_remark(Driver *driver, const Op *op, bool declines, const char *format, va_list args) {
    if (!driver->log->remarks) return;
    char reason[512];
    vsnprintf(reason, sizeof reason, format, args);
    Arena *arena = &driver->ctx->scratch;
    Text text = arena_printf(arena, "'%.*s' %s%s", TEXT_ARG(op_name(op)), declines ? "is left alone: " : "", reason);
    array_push(arena, &driver->remarks, (Remark){op->loc, driver->remarks.count, declines, text.at});
}

bool decline(Rewriter *rw, const Op *op, const char *format, ...) {
    va_list args;
    va_start(args, format);
    add_remark(rw->driver, op, true, format, args);
    va_end(args);
    return false;
}

void remark(Rewriter *rw, const Op *op, const char *format, ...) {
    va_list args;
    va_start(args, format);
    add_remark(rw->driver, op, false, format, args);
    va_end(args);
}

static int compare_remarks(const void *left, const void *right) {
    const Remark *a = left, *b = right;
    return a->loc != b->loc ? (a->loc > b->loc) - (a->loc < b->loc) : a->index - b->index;
}

// An op that one round declines may yet be rewritten, so only the last round's refusals are reported.
static void report_remarks(Driver *driver, int first_of_last_round) {
    Remark *remarks = driver->remarks.at;
    if (remarks) qsort(remarks, (size_t)driver->remarks.count, sizeof *remarks, compare_remarks);
    for (int i = 0; i < driver->remarks.count; i++)
        if (!remarks[i].declines || remarks[i].index >= first_of_last_round)
            diag_report(&driver->ctx->diag, SEVERITY_REMARK, remarks[i].loc, "%s", remarks[i].text);
}

// The survey

static void rewrite_scope(const Driver *outer, Op *scope);

// The block that a region's constants are gathered in, and those that are there.
typedef struct {
    Block *block;
    Table constants;
} Home;

static const Attr *constant_key(const Op *op) { return op_attr(op, "value"); }

static bool is_same_constant(const void *item, const void *key) {
    const Op *a = item, *b = key;
    return a->kind == b->kind && a->results[0].type == b->results[0].type && constant_key(a) == constant_key(b);
}

// Gives false if the op was a repeat, and is gone.
static bool gather_constant(Driver *driver, Home *home, Op *op) {
    uint64_t hash = hash_pointer(hash_pointer(0, constant_key(op)), op_result(op, 0)->type);
    Op *first = table_find(&home->constants, hash, is_same_constant, op);
    if (first) {
        value_replace_uses(op_result(op, 0), op_result(first, 0));
        op_erase(op);
        return false;
    }
    table_add(&driver->ctx->scratch, &home->constants, hash, op);
    if (op->block != home->block || (op->previous && !op_has(op->previous, CONSTANT_LIKE))) {
        op_unlink(op);
        block_insert(home->block, home->block->first, op);
    }
    return true;
}

// `home` is NULL where ops are off limits.
static void survey_region(Driver *driver, Region *region, Home *home) {
    if (home) driver->changed |= tidy_blocks(driver->ctx, region, driver->plan->merges_blocks);
    if (home && region_has_forward_use(region)) home = NULL;

    // Constants stay inside an op that has no row, since it may be isolated.
    Home own = {region->first};
    if (home && (op_has(region->op, ISOLATED) || region->op->kind == UNREGISTERED_OP)) home = &own;

    for_each_block (block, region) {
        for (Op *op = block->first, *next; op; op = next) {
            op_prefetch_later(op);
            next = op->next;
            op->number = home ? 0 : OFF_LIMITS;
            if (home && op_has(op, CONSTANT_LIKE) && !gather_constant(driver, home, op)) continue;
            if (op_has(op, ISOLATED)) {
                if (!driver->round) rewrite_scope(driver, op);
                continue;
            }
            // It gets a first turn before the ops inside it, or inlining a nest would move them once for each level.
            if (home && op->region_count && driver->plan->choices[op->kind] && !driver->plan->backwards)
                array_push(&driver->ctx->scratch, &driver->to_match.ops, op);
            for (int i = 0; i < op->region_count; i++) survey_region(driver, &op_regions(op)[i], home);
            revisit(driver, op);
        }
    }
}

// Visiting

static Value *folded_value(Rewriter *rw, Fold fold, const Type *type) {
    if (fold.kind == FOLD_VALUE) return fold.value;
    return fold.kind == FOLD_POISON ? build_poison(rw, type) : build_constant_of(rw, fold.constant);
}

static bool try_fold(Rewriter *rw, Op *op) {
    Driver *driver = rw->driver;
    Fold (*folder)(Context *, Op *) = op_def(op)->fold;
    if (!folder || op_has(op, CONSTANT_LIKE)) return false;
    int count = op->operand_count;
    array_reserve(&rw->ctx->scratch, &driver->old_operands, count);
    for (int i = 0; i < count; i++) driver->old_operands.at[i] = op_operand(op, i);

    Fold fold = folder(rw->ctx, op);
    if (fold.kind == FOLD_NONE) return false;
    for (int i = 0; i < count; i++) revisit_if_unused(driver, driver->old_operands.at[i]);
    if (fold.kind == FOLD_IN_PLACE) return op_changed(rw, op);
    for (int i = 0; i < op->result_count; i++) {
        Value *result = op_result(op, i);
        replace_value(rw, result, folded_value(rw, fold.kind == FOLD_EACH ? fold.each[i] : fold, result->type));
    }
    return erase_op(rw, op);
}

// If the write that was found is erased later, the next round notices.
static bool may_write(Op *op) {
    if (op->number & HOLDS_A_WRITE || op_own_effects(op) & WRITES) return true;
    for (int i = 0; i < op->region_count && op_has(op, RECURSIVE_EFFECTS); i++)
        for_each_block (block, &op_regions(op)[i])
            for_each_op (nested, block) {
                if (!may_write(nested)) continue;
                op->number |= HOLDS_A_WRITE;
                return true;
            }
    return false;
}

static bool has_had_its_visits(Op *op) {
    if (op->operand_count + op->result_count < WIDE_OP_SIZE) return false;
    if (op->number / ONE_VISIT == VISITS_OF_WIDE_OP) return true;
    op->number += ONE_VISIT;
    return false;
}

// These two give the name of what was done, or NULL.
static const char *erase_or_fold(Driver *driver, Op *op) {
    Rewriter rw = {driver->ctx, op, .driver = driver};
    if (has_had_its_visits(op)) return NULL;
    if (op_is_unused(op) && !may_write(op) && erase_op(&rw, op)) return "erase-unused";
    if (try_fold(&rw, op)) return "fold";
    if (driver->plan->choices[op->kind]) push(driver, &driver->to_match, TO_MATCH, op);
    return NULL;
}

static const char *match(Driver *driver, Op *op) {
    for (const Choice *choice = driver->plan->choices[op->kind]; choice; choice = choice->next) {
        if (!choice->pattern->rewrite(&(Rewriter){driver->ctx, op, choice->option, driver}, op)) continue;
        driver->rewrites_left--;
        return choice->pattern->name;
    }
    return NULL;
}

static void drain(Driver *driver) {
    while (driver->rewrites_left > 0) {
        Op *op = pop(&driver->to_fold, TO_FOLD, true);
        bool folding = op != NULL;
        if (!op && !(op = pop(&driver->to_match, TO_MATCH, !driver->plan->backwards))) return;
        const char *done = folding ? erase_or_fold(driver, op) : match(driver, op);
        if (!done) continue;
        driver->changed = true;
        log_count(driver->ctx, driver->log, done);
    }
}

static void rewrite_scope(const Driver *outer, Op *scope) {
    Context *ctx = outer->ctx;
    ArenaMark mark = arena_mark(&ctx->scratch);
    Driver driver = {ctx, outer->plan, outer->log};
    int first_remark;
    do {
        driver.changed = false;
        first_remark = driver.remarks.count;
        for (int i = 0; i < scope->region_count; i++) survey_region(&driver, &op_regions(scope)[i], &(Home){0});
        if (!driver.round) driver.rewrites_left = SPARE_REWRITES + (int64_t)REWRITES_PER_OP * driver.to_fold.ops.count;
        drain(&driver);
    } while (driver.changed && driver.rewrites_left > 0 && ++driver.round < MAX_ROUNDS);

    report_remarks(&driver, first_remark);
    if (driver.rewrites_left <= 0)
        diag_report(&ctx->diag, SEVERITY_WARNING, scope->loc,
                    "rewriting stopped early: patterns were applied more than %d times for each op", REWRITES_PER_OP);
    arena_release(&ctx->scratch, mark);
}

void apply_patterns(Context *ctx, Op *root, PatternSets sets, RewriteLog *log) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    PatternPlan plan = {0};
    for (int i = 0; i < sets.count; i++) {
        plan.merges_blocks |= sets.at[i].merges_blocks;
        plan.backwards |= sets.at[i].backwards;
        for (const Pattern *pattern = sets.at[i].patterns; pattern->name; pattern++) {
            Choice **last = &plan.choices[pattern->kind];
            while (*last) last = &(*last)->next;
            *last = NEW(&ctx->scratch, Choice);
            **last = (Choice){pattern, sets.at[i].option};
        }
    }
    rewrite_scope(&(Driver){ctx, &plan, log}, root);
    arena_release(&ctx->scratch, mark);
}
