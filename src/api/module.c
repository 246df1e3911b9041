// Making and changing the module: parsing, and the steps that rewrite it.
#include "api/pipeline.h"
#include "api/run.h"
#include "dialect/verify.h"
#include "ir/op_def.h"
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
    const Block *top = op_body(c->module, 0);
    if (c->options.print.hides_wrapper && ctx->file.module_is_implied && (!top->first || top->first->next))
        diag_fail(&ctx->diag, top->first ? top->first->next->loc : NO_LOC,
                  "under --no-implicit-module, the input must be one op");
    if (verify_op(ctx, c->module)) stats_finish(c, "parsing and verifying", start);
}

static bool is_listed(VrwCompiler *c, const char *list, const char *name) {
    while (list && *list)
        if (!strcmp(next_in_list(c, &list), name)) return true;
    return false;
}

// As MLIR dumps the op that a pass works on.
static void dump(VrwCompiler *c, const char *when, const Step *step, Op *root) {
    Buffer *log = log_if(c, true);
    if (!log) return;
    PrintOptions options = c->options.print;
    options.local_scope |= root != c->module;
    put_format(log, "// -----// IR Dump %s %s (%s) //----- //\n", when, step->title ? step->title : step->name,
               step->name);
    print_module(&c->ctx, root, log, options);
    put_char(log, '\n');
}

// On each op that the anchors lead to from `root`.
static void run_within(VrwCompiler *c, const Step *step, Op *root, Anchors anchors) {
    const Options *options = &c->options;
    if (!anchors.count) {
        if (options->dumps_before_all || is_listed(c, options->dumps_before, step->name)) dump(c, "Before", step, root);
        run_step(c, *step, root);
        if (options->dumps_after_all || is_listed(c, options->dumps_after, step->name)) dump(c, "After", step, root);
        return;
    }
    for (int i = 0; i < root->region_count; i++)
        for_each_block (block, &op_regions(root)[i])
            for_each_op (op, block) {
                bool is_named = text_is(anchors.at[0], "any") || text_equal(anchors.at[0], op_name(op));
                if (is_named && op_has(op, ISOLATED))
                    run_within(c, step, op, (Anchors){anchors.at + 1, anchors.count - 1});
            }
}

static void run_stage(VrwCompiler *c, const Stage *stage, Op *module) {
    const char *name = stage->step.name;
    double start = stats_start(c);
    Op *before = c->options.verify_rewrites ? op_clone(&c->ctx, module, &(Table){0}) : NULL;
    run_within(c, &stage->step, module, stage->anchors);
    if (c->options.verify_each && !c->ctx.diag.error_count) verify_op(&c->ctx, module);
    if (before && !c->ctx.diag.error_count)
        verify_rewrite(&c->ctx, before, module, name, USUAL_WORK, c->data.input_count ? given_call(c) : NULL);
    if (c->ctx.diag.error_count) diag_give_up(&c->ctx.diag);
    stats_finish(c, name, start);

    Buffer *log = log_if(c, c->options.print_after_all);
    if (!log) return;
    put_format(log, "// -----// IR Dump After %s //----- //\n", name);
    print_module(&c->ctx, module, log, c->options.print);
}

static Pipeline announced_pipeline(VrwCompiler *c, const Request *request) {
    Pipeline pipeline = requested_pipeline(c, request);
    for (int i = 0; i < pipeline.count; i++) c->announced_features |= pipeline.at[i].step.features;
    return pipeline;
}

static void check_step(VrwCompiler *c, const Request *request) {
    ArenaMark mark = arena_mark(&c->ctx.scratch);
    announced_pipeline(c, request);
    arena_release(&c->ctx.scratch, mark);
}

static void apply(VrwCompiler *c, const Request *request) {
    ArenaMark mark = arena_mark(&c->ctx.scratch);
    Pipeline pipeline = announced_pipeline(c, request);
    Op *module = require_module(c);
    for (int i = 0; i < pipeline.count; i++) run_stage(c, &pipeline.at[i], module);
    arena_release(&c->ctx.scratch, mark);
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
