// Making and changing the module: parsing, and the steps that rewrite it.
#include "api/steps.h"
#include "dialect/verify.h"
#include "interp/interp.h"
#include "support/byte_order_mark.h"
#include "text/text.h"

static void parse(VrwCompiler *c, const Request *request) {
    if (!request->text && request->size) misuse(c, "there is no text to parse");
    if (c->options.borrow_text && request->size && request->size <= VRW_MAX_TEXT_SIZE && request->text[request->size])
        misuse(c, "a zero byte must follow text that is borrowed");
    Context *ctx = &c->ctx;
    reset_context(c);
    ctx->allow_unregistered = c->options.allow_unregistered;
    ctx->diag.file_name = arena_text(&ctx->arena, text_of(request->name ? request->name : "<input>")).at;
    if (request->size > VRW_MAX_TEXT_SIZE) diag_fail(&ctx->diag, NO_LOC, "the input is larger than 1 GiB");

    Text source = without_byte_order_mark((Text){request->size ? request->text : "", (int)request->size});
    if (!c->options.borrow_text) source = arena_text(&ctx->arena, source);
    diag_set_source(&ctx->diag, ctx->diag.file_name, source, c->options.first_line);

    double start = stats_start(c);
    c->module = parse_module(ctx);
    if (verify_op(ctx, c->module)) stats_finish(c, "parsing and verifying", start);
}

static void apply(VrwCompiler *c, const Request *request) {
    check_step(c, request);
    Op *module = require_module(c);
    double start = stats_start(c);
    Op *before = c->options.verify_rewrites ? op_clone(&c->ctx, module, &(Table){0}) : NULL;
    run_step(c, request, module);
    if (before && !c->ctx.diag.error_count) verify_rewrite(&c->ctx, before, module, request->name, USUAL_WORK);
    if (c->ctx.diag.error_count) return;
    stats_finish(c, request->name, start);

    Buffer *log = log_if(c, c->options.print_after_all);
    if (!log) return;
    put_format(log, "// -----// IR Dump After %s //----- //\n", request->name);
    print_module(&c->ctx, module, log, c->options.print_generic);
}

// A failure may leave the module half made.
static VrwStatus change_module(VrwCompiler *c, Job *job, Request request) {
    VrwStatus status = guarded(c, job, request);
    if (status == VRW_ERROR) c->module = NULL;
    return status;
}

VrwStatus vrw_parse(VrwCompiler *compiler, const char *file_name, const char *text, size_t size) {
    return change_module(compiler, parse, (Request){file_name, .text = text, .size = size});
}

VrwStatus vrw_check_step(VrwCompiler *compiler, const char *step, const char *argument) {
    return guarded(compiler, check_step, (Request){step, argument});
}

VrwStatus vrw_apply(VrwCompiler *compiler, const char *step, const char *argument) {
    return change_module(compiler, apply, (Request){step, argument});
}
