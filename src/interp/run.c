// --run: finds the function, runs it, and says where it stopped if it went wrong.
#include "dialect/function.h"
#include "interp/interp.h"
#include "interp/print.h"
#include "support/suggest.h"

enum { CALLERS_SHOWN = 8 };

static const Op *find_entry(Context *ctx, const Op *module, const char *name) {
    Suggestion suggestion = {text_of(name)};
    for_each_op (op, op_body(module, 0)) {
        if (!is_function(op)) continue;
        suggestion_consider(&suggestion, symbol_name(op).at);
        if (!text_is(symbol_name(op), name)) continue;
        if (!op_body(op, 0)) op_fail(ctx, op, "cannot be run, as it has no body");
        if (op_body(op, 0)->arguments.count) op_fail(ctx, op, "cannot be run, as it takes arguments");
        return op;
    }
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

// One i32 is the exit status. Other results are printed.
static int run_entry(Machine *m, const Op *function) {
    start_function(m, function);
    machine_run(m);
    const Op *exit = m->op;
    if (exit->operand_count == 1 && is_integer(operand_type(exit, 0), 32))
        return (int)decisive_int(m, op_operand(exit, 0), "the exit status");
    for (int i = 0; i < exit->operand_count; i++) {
        output_value(m, operand_type(exit, i), operand_lanes(m, exit, i));
        output_text(m, "\n");
    }
    return 0;
}

static int run_or_report(Machine *m, const Op *function) {
    jmp_buf on_stop;
    m->on_stop = &on_stop;
    if (setjmp(on_stop)) report_stop(m);
    return run_entry(m, function);
}

int run_function(Context *ctx, Op *module, const char *name, int vscale, Buffer *out) {
    assert(out->arena != &ctx->scratch);
    ArenaMark mark = arena_mark(&ctx->scratch);
    Symbols symbols = {&ctx->scratch};
    Machine *m = machine_create(ctx, &symbols, vscale);
    m->out = out;
    int status = run_or_report(m, find_entry(ctx, module, name));
    arena_release(&ctx->scratch, mark);
    return status;
}
