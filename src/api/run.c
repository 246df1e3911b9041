// A run of the interpreter, with its inputs and outputs. It does not change the module.
#include "api/run.h"

static const char *without_at_sign(const char *function) { return function + (function[0] == '@'); }

Call *given_call(VrwCompiler *c) {
    Input *inputs = NEW_ARRAY(&c->ctx.scratch, Input, c->data.input_count);
    for (int i = 0; i < c->data.input_count; i++) {
        const VrwInput *input = &c->data.inputs[i];
        inputs[i] = (Input){input->text, input->file, input->file_size};
    }
    Call *call = NEW(&c->ctx.scratch, Call);
    call->function = c->data.function ? without_at_sign(c->data.function) : NULL;
    call->inputs = (Inputs){inputs, c->data.input_count};
    call->vscale = c->options.vscale;
    return call;
}

static void run(VrwCompiler *c, const Request *request) {
    double start = stats_start(c);
    Op *module = require_module(c);
    Buffer *out = require_output(c);
    ArenaMark mark = arena_mark(&c->ctx.scratch);
    Call *call = given_call(c);
    call->function = without_at_sign(request->name);
    const VrwOutput *wanted = c->data.outputs;
    Outputs outputs = {NEW_ARRAY(&c->ctx.scratch, Output, c->data.output_count), c->data.output_count};
    for (int i = 0; i < outputs.count; i++) outputs.at[i] = (Output){wanted[i].name, wanted[i].write != NULL};

    int exit_status = run_function(&c->ctx, module, *call, outputs, out);

    buffer_flush(out);
    for (int i = 0; i < outputs.count; i++) {
        Text file = outputs.at[i].file;
        if (wanted[i].write && !wanted[i].write(wanted[i].user, file.at, (size_t)file.count))
            diag_give_up(&c->ctx.diag);
    }
    arena_release(&c->ctx.scratch, mark);
    if (request->exit_status) *request->exit_status = exit_status;
    stats_finish(c, "running", start);
}

VrwStatus vrw_run(VrwCompiler *compiler, const char *function, VrwWriteFn *write, void *user, int *exit_status) {
    compiler->out.write = write;
    compiler->out.user = user;
    return guarded(compiler, run, (Request){function ? function : "main", .exit_status = exit_status});
}

static void set_data(VrwCompiler *c, const Request *request) {
    const VrwData *data = request->data;
    if (data->input_count < 0 || data->output_count < 0) misuse(c, "the number of inputs or outputs is negative");
    for (int i = 0; i < data->input_count; i++)
        if (!data->inputs || !data->inputs[i].text) misuse(c, "input %d has no text", i);
    for (int i = 0; i < data->output_count; i++)
        if (!data->outputs || !data->outputs[i].name) misuse(c, "output %d has no name", i);
    c->data = *data;
}

VrwStatus vrw_set_data(VrwCompiler *compiler, const VrwData *data) {
    return guarded(compiler, set_data, (Request){.data = data ? data : &(VrwData){0}});
}
