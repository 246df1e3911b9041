// --verify-rewrites: finds the functions that a rewrite has changed, puts each through trials, and reports.
#include <stdio.h>

#include "dialect/function.h"
#include "dialect/packed.h"
#include "interp/interp.h"
#include "interp/print.h"
#include "interp/trial.h"
#include "interp/user_data.h"
#include "ir/op_info.h"

// In the machine's steps. A function gets each style of input, and then more of each, while that is cheap.
typedef struct {
    int64_t most;   // for a run before the rewrite, and for the first trials together
    int64_t some;   // for one trial of each style
    int64_t little; // for all the trials
    int64_t spare;  // that any run may take
} Budget;

enum { FIRST_TRIALS = 3, LANES_SHOWN = 256 };

typedef struct {
    Context *ctx;
    const char *rewrite;
    Budget work;
    Symbols symbols;
    Table by_location[2];
    int side; // that is being indexed
    Array(Op *) functions;
} RewriteChecker;

// Finding what has changed

static bool same_location(const void *a, const void *b) { return ((const Op *)a)->loc == ((const Op *)b)->loc; }

Op *find_counterpart(const Table *by_location, const Op *op) {
    return table_find(by_location, hash_word(0, op->loc), same_location, op);
}

static void index_op(void *user, Op *op) {
    RewriteChecker *v = user;
    if (!is_function(op) && op->kind != MEMREF_GLOBAL && op->kind != LLVM_GLOBAL) return;
    table_add(&v->ctx->scratch, &v->by_location[v->side], hash_word(0, op->loc), op);
    if (v->side == BEFORE && is_function(op) && op_body(op, 0)) array_push(&v->ctx->scratch, &v->functions, op);
}

// A function as a list of words, which are the same for a copy of it.
typedef struct {
    Arena *arena;
    int numbered;
    Array(int64_t) words;
} Outline;

static void add_word(Outline *outline, int64_t word) { array_push(outline->arena, &outline->words, word); }

static void number_value(Outline *outline, Value *value) {
    value->number = outline->numbered++;
    add_word(outline, (intptr_t)value->type);
}

static void outline_definitions(void *user, Op *op) {
    Outline *outline = user;
    add_word(outline, (intptr_t)op->info);
    add_word(outline, (intptr_t)op->discardable);
    for (int i = 0; i < op->info->slots[SLOT_ATTR].count; i++) add_word(outline, (intptr_t)slot_attrs(op)[i]);
    for (int i = 0; i < op->result_count; i++) number_value(outline, op_result(op, i));
    for (int i = 0; i < op->region_count; i++)
        for_each_block (block, &op_regions(op)[i]) {
            block->number = outline->numbered++;
            for (int j = 0; j < block->arguments.count; j++) number_value(outline, block->arguments.at[j]);
        }
}

static void outline_uses(void *user, Op *op) {
    add_word(user, -1);
    for (int i = 0; i < op->operand_count; i++) add_word(user, op_operand(op, i)->number);
    for (int i = 0; i < op->successor_count; i++) add_word(user, op_successors(op)[i]->number);
}

static Ints outline_of(Context *ctx, Op *function) {
    Outline outline = {&ctx->scratch};
    op_walk(function, outline_definitions, &outline);
    op_walk(function, outline_uses, &outline);
    return (Ints){outline.words.at, outline.words.count};
}

static bool has_changed(Context *ctx, Op *before, Op *after) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    bool changed = !ints_equal(outline_of(ctx, before), outline_of(ctx, after));
    arena_release(&ctx->scratch, mark);
    return changed;
}

// Trials

typedef struct {
    RewriteChecker *verifier;
    const Op *functions[2];
    int number;
    const Call *given; // the user's inputs, in place of generated ones
    Machine *runs[2];
    Verdict verdict;
    Buffer difference;
    jmp_buf on_stop;
} Trial;

static int vscale_of(const Trial *t) { return t->given ? t->given->vscale : trial_vscale(t->number); }

static Machine *start_run(Trial *t, int side, int64_t work_limit) {
    Machine *m = t->runs[side] = machine_create(t->verifier->ctx, &t->verifier->symbols, vscale_of(t));
    m->on_stop = &t->on_stop;
    m->work_limit = work_limit;
    // Made-up offsets and indices seldom keep a function's promises of alignment, and no value depends on them.
    // So only the new function is held to them, on the inputs on which the old one kept its own.
    m->forgives_misalignment = side == BEFORE || t->runs[BEFORE]->has_forgiven_misalignment;
    m->reads_narrow_vectors = side == BEFORE && !strcmp(t->verifier->rewrite, "emulate-narrow-types");
    start_function(m, t->functions[side]);
    if (t->given)
        pass_inputs(m, t->functions[side], t->given->inputs);
    else
        generate_inputs(m, t->functions[side], t->functions[BEFORE], t->number);
    return m;
}

static void run_both(Trial *t, int64_t work_limit) {
    Budget work = t->verifier->work;
    int64_t most = max64(work.most, work_limit);
    machine_run(start_run(t, BEFORE, work_limit));
    machine_run(start_run(t, AFTER, min64(16 * work.spare + 256 * t->runs[BEFORE]->work, 4 * most)));
    t->runs[BEFORE]->work_limit = t->runs[AFTER]->work_limit = 8 * most;
    t->verdict = compare_runs(t->runs, t->verifier->by_location, &t->difference);
}

// Gives the machine that stopped, or NULL if there is a verdict.
static Machine *run_trial(Trial *t, int64_t work_limit) {
    if (setjmp(t->on_stop)) return t->runs[t->runs[BEFORE]->message[0] ? BEFORE : AFTER];
    run_both(t, work_limit);
    return NULL;
}

// Reports

typedef struct {
    Buffer text;
    int64_t count;
    Contents contents;
    Elements elements;
} Shown;

static void show_lanes(Machine *m, Shown *shown, const Type *type, const LaneValue *lanes) {
    for (int64_t i = 0; i < lane_count(m, type) && shown->count <= LANES_SHOWN; i++) {
        if (shown->count) put_string(&shown->text, ", ");
        if (shown->count++ == LANES_SHOWN)
            put_string(&shown->text, "...");
        else
            put_scalar(&shown->text, scalar_of(type), lanes[i], true);
    }
}

static void show_element(void *user, const int64_t *indices) {
    Shown *shown = user;
    Machine *m = shown->elements.m;
    LaneValue *lanes = spare_lanes(m, lane_count(m, shown->contents.type->element));
    load_element(&shown->elements, view_index(shown->contents.view, indices), lanes);
    show_lanes(m, shown, shown->contents.type->element, lanes);
}

static void show_argument(Machine *m, const Op *function, const Value *argument) {
    Shown shown = {{&m->ctx->scratch}, .contents = contents_of(m, argument)};
    const View *view = shown.contents.view;
    if (view) {
        put_format(&shown.text, "has %s, and holds ", view_text(m, view));
        shown.elements = elements_at(m, view->address, shown.contents.type->element);
        view_walk(m, view, show_element, &shown);
    } else {
        put_string(&shown.text, "is ");
        show_lanes(m, &shown, argument->type, lanes_of(m, argument));
    }
    diag_report(&m->ctx->diag, SEVERITY_NOTE, function->loc, "argument %d %s", argument->index,
                buffer_text(&shown.text).at);
}

// The runs have changed their memory, so the inputs are made once more.
static _Noreturn void report_difference(Trial *t, const Machine *stopped) {
    Diag *diag = &t->verifier->ctx->diag;
    const Op *function = t->functions[BEFORE];
    diag_report(diag, SEVERITY_ERROR, function->loc, "%s has changed what @%.*s does at vscale %d: %s",
                t->verifier->rewrite, TEXT_ARG(symbol_name(function)), vscale_of(t),
                stopped ? "it now goes wrong" : buffer_text(&t->difference).at);
    if (stopped)
        diag_report(diag, SEVERITY_NOTE, stopped->op->loc, "'%.*s' op %s", TEXT_ARG(op_name(stopped->op)),
                    stopped->message);
    if (t->given) {
        diag_report(diag, SEVERITY_NOTE, function->loc, "that is on the inputs that were given");
        diag_give_up(diag);
    }
    Machine *m = start_run(t, BEFORE, INT64_MAX);
    const Block *entry = op_body(function, 0);
    for (int i = 0; i < entry->arguments.count; i++) show_argument(m, function, entry->arguments.at[i]);
    diag_give_up(diag);
}

typedef struct {
    char text[1200];
} Reason;

static void explain(Reason *reason, const char *when, Machine *stopped) {
    snprintf(reason->text, sizeof reason->text, "%s, '%.*s' op on line %d %s", when, TEXT_ARG(op_name(stopped->op)),
             diag_position(&stopped->ctx->diag, stopped->op->loc).line, stopped->message);
}

// Leaves if the trial shows that the rewrite is wrong.
static void judge(Trial *t, const Machine *stopped) {
    bool is_new = stopped && stopped == t->runs[AFTER];
    if (is_new ? stopped->went_wrong && !stopped->strayed : t->verdict == DIFFER) report_difference(t, stopped);
}

// A trial counts if both runs finish and agree. One in which the old function goes wrong says nothing.
// Gives false, and the reason, if none counted, or if the new function could not be run where the old one could.
static bool verify_function(RewriteChecker *v, const Op *before, const Op *after, Reason *reason) {
    int trial_count = op_body(before, 0)->arguments.count ? TRIAL_COUNT : VSCALE_COUNT;
    int64_t total_work = 0, longest = 0;
    int agreed = 0;
    Budget work = v->work;
    for (int number = 0; number < trial_count; number++) {
        if (total_work >= (agreed < FIRST_TRIALS ? work.most : number < INPUT_STYLES ? work.some : work.little)) break;
        ArenaMark mark = arena_mark(&v->ctx->scratch);
        Trial trial = {v, {before, after}, number, .difference = {&v->ctx->scratch}};
        Machine *stopped = run_trial(&trial, agreed ? min64(work.spare + 16 * longest, work.most) : work.most);
        judge(&trial, stopped);
        if (stopped && stopped == trial.runs[AFTER] && !stopped->went_wrong) {
            explain(reason, "afterwards", stopped);
            return false;
        }
        if (!stopped && trial.verdict == AGREE) {
            agreed++;
            longest = max64(longest, trial.runs[BEFORE]->work);
        } else if (!stopped) {
            *reason = (Reason){"on every input that it takes, it depends on rounding that is left to the compiler"};
        } else if (!reason->text[0]) {
            explain(reason, stopped->went_wrong ? "it goes wrong on every input; on the first" : "as it was", stopped);
        }
        total_work += trial.runs[BEFORE]->work + (trial.runs[AFTER] ? trial.runs[AFTER]->work : 0);
        arena_release(&v->ctx->scratch, mark);
    }
    return agreed;
}

static bool takes_narrow_memref(const Op *function) {
    const Block *entry = op_body(function, 0);
    for (int i = 0; i < entry->arguments.count; i++)
        if (is_narrow_memref(entry->arguments.at[i]->type)) return true;
    return false;
}

// Whether the function agrees with itself on the user's inputs. If that cannot be told, a warning says why.
static bool verify_call(RewriteChecker *v, const Op *before, const Call *given) {
    const int64_t no_limit = INT64_MAX / 8;
    const Op *after = find_counterpart(&v->by_location[AFTER], before);
    if (!after) return false;
    // The inputs are those of --run, which comes after such memrefs have become bytes.
    Reason reason = {"its memrefs of narrow elements have not been packed yet"};
    if (!takes_narrow_memref(before)) {
        ArenaMark mark = arena_mark(&v->ctx->scratch);
        Trial trial = {v, {before, after}, .given = given, .difference = {&v->ctx->scratch}};
        Machine *stopped = run_trial(&trial, no_limit);
        judge(&trial, stopped);
        reason = (Reason){"it depends on rounding that is left to the compiler"};
        if (stopped) explain(&reason, stopped == trial.runs[AFTER] ? "afterwards" : "as it was", stopped);
        arena_release(&v->ctx->scratch, mark);
        if (!stopped && trial.verdict == AGREE) return true;
    }
    diag_report(&v->ctx->diag, SEVERITY_WARNING, before->loc,
                "cannot check what %s did to @%.*s on the given inputs: %s", v->rewrite, TEXT_ARG(symbol_name(before)),
                reason.text);
    return false;
}

void verify_rewrite(Context *ctx, Op *before, Op *after, const char *rewrite, int64_t work, const Call *given) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    // The symbols outlive each trial's part of the scratch arena.
    RewriteChecker v = {ctx, rewrite, {work, work / 16, work / 256, work / 128}, {&ctx->arena}};
    op_walk(before, index_op, &v);
    v.side = AFTER;
    op_walk(after, index_op, &v);
    // The called function is tried even if only its callees have changed.
    const Op *called = given ? find_entry(ctx, before, given->function) : NULL;
    bool call_agrees = called && has_changed(ctx, before, after) && verify_call(&v, called, given);
    for (int i = 0; i < v.functions.count; i++) {
        Op *old = v.functions.at[i], *new = find_counterpart(&v.by_location[AFTER], old);
        if (!new || !has_changed(ctx, old, new)) continue;
        Reason reason = {0};
        if (!verify_function(&v, old, new, &reason) && !(old == called && call_agrees))
            diag_report(&ctx->diag, SEVERITY_WARNING, old->loc, "cannot check what %s did to @%.*s: %s", rewrite,
                        TEXT_ARG(symbol_name(old)), reason.text);
    }
    arena_release(&ctx->scratch, mark);
}
