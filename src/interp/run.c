// --run: finds the function, runs it on its inputs, hands out its outputs, and says where it stopped if it went wrong.
#include "dialect/function.h"
#include "interp/interp.h"
#include "interp/print.h"
#include "interp/user_data.h"
#include "support/suggest.h"
#include "text/spelling.h"

enum { CALLERS_SHOWN = 8 };

// NULL if there are none, or several.
static const Op *only_public_function(const Op *module) {
    const Op *found = NULL;
    for_each_op (op, op_body(module, 0)) {
        if (!is_function(op) || !op_body(op, 0) || !function_is_public(op)) continue;
        if (found) return NULL;
        found = op;
    }
    return found;
}

const Op *find_entry(Context *ctx, const Op *module, const char *name) {
    const Op *only = only_public_function(module);
    if (!name && !only) diag_fail(&ctx->diag, module->loc, "say with --run=FUNC which function takes the inputs");
    if (!name) return only;

    Suggestion suggestion = {text_of(name)};
    for_each_op (op, op_body(module, 0)) {
        if (!is_function(op)) continue;
        suggestion_consider(&suggestion, symbol_name(op).at);
        if (!text_is(symbol_name(op), name)) continue;
        if (!op_body(op, 0)) op_fail(ctx, op, "cannot be run, as it has no body");
        return op;
    }
    if (!suggestion.best && only) suggestion.best = symbol_name(only).at;
    if (!suggestion.best) diag_fail(&ctx->diag, module->loc, "there is no function @%s to run", name);
    diag_fail(&ctx->diag, module->loc, "there is no function @%s to run (did you mean @%s?)", name, suggestion.best);
}

static _Noreturn void report_stop(Machine *m) {
    buffer_flush(m->out);
    op_error(m->ctx, m->op, "%s", m->message);
    const Op *previous = m->op;
    int shown = 0;
    for (const Frame *frame = m->frame; frame && frame->call && shown < CALLERS_SHOWN; frame = frame->caller) {
        if (frame->call == previous) continue; // recursion
        diag_report(&m->ctx->diag, SEVERITY_NOTE, frame->call->loc, "called from here");
        previous = frame->call;
        shown++;
    }
    diag_give_up(&m->ctx->diag);
}

// The place of an output among the function's arguments, followed by its results.
static int find_output(Context *ctx, const Op *function, const char *name) {
    const Block *entry = op_body(function, 0);
    int argument_count = entry->arguments.count, count = argument_count + function_signature(function)->results.count;
    Buffer choices = {&ctx->scratch};
    for (int i = 0; i < count; i++) {
        Text choice = i < argument_count ? name_in_source(ctx, entry->arguments.at[i])
                                         : arena_printf(&ctx->scratch, "result%d", i - argument_count);
        if (text_is(choice, name + (name[0] == '%'))) return i;
        put_format(&choices, "%s%.*s", i ? ", " : "", TEXT_ARG(choice));
    }
    diag_fail(&ctx->diag, function->loc, "@%.*s has no argument or result '%s' to output; it has %s",
              TEXT_ARG(symbol_name(function)), name, choices.count ? buffer_text(&choices).at : "none");
}

static Datum result_of(const Machine *m, const Op *exit, int index) {
    return (Datum){operand_type(exit, index), operand_lanes(m, exit, index)};
}

static void print_result(Machine *m, Datum result) {
    if (result.type->kind == TYPE_MEMREF) {
        print_datum(m, result);
        return;
    }
    output_value(m, result.type, result.lanes);
    output_text(m, "\n");
}

// A program's one i32 is its exit status. That of a kernel, which takes arguments, is a result like any other.
static bool gives_exit_status(const Op *function) {
    Types results = function_signature(function)->results;
    bool is_program = !op_body(function, 0)->arguments.count || text_is(symbol_name(function), "main");
    return is_program && results.count == 1 && is_integer(results.at[0], 32);
}

// Results that no output names are printed.
static int run_entry(Machine *m, const Op *function, Inputs inputs, Outputs outputs) {
    Context *ctx = m->ctx;
    int *places = NEW_ARRAY(&ctx->scratch, int, outputs.count);
    for (int i = 0; i < outputs.count; i++) places[i] = find_output(ctx, function, outputs.at[i].name);

    start_function(m, function);
    const Datum *arguments = pass_inputs(m, function, inputs);
    machine_run(m);

    const Op *exit = m->op;
    bool *is_named = NEW_ARRAY(&ctx->scratch, bool, exit->operand_count);
    for (int i = 0; i < outputs.count; i++) {
        int result = places[i] - inputs.count;
        if (result >= 0) is_named[result] = true;
        Datum datum = result >= 0 ? result_of(m, exit, result) : arguments[places[i]];
        if (outputs.at[i].is_saved)
            outputs.at[i].file = datum_as_npy(m, datum, outputs.at[i].name);
        else
            print_datum(m, datum);
    }
    if (gives_exit_status(function) && !is_named[0])
        return (int)decisive_int(m, op_operand(exit, 0), "the exit status");
    for (int i = 0; i < exit->operand_count; i++)
        if (!is_named[i]) print_result(m, result_of(m, exit, i));
    return 0;
}

static int run_or_report(Machine *m, const Op *function, Inputs inputs, Outputs outputs) {
    jmp_buf on_stop;
    m->on_stop = &on_stop;
    if (setjmp(on_stop)) report_stop(m);
    return run_entry(m, function, inputs, outputs);
}

int run_function(Context *ctx, Op *module, Call call, Outputs outputs, Buffer *out) {
    assert(out->arena != &ctx->scratch);
    Symbols symbols = {&ctx->scratch};
    Machine *m = machine_create(ctx, &symbols, call.vscale);
    m->out = out;
    return run_or_report(m, find_entry(ctx, module, call.function), call.inputs, outputs);
}
