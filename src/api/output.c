// What can be made of the module: text in one of the formats. None of them may change the module.
#include "api/aarch64.h"
#include "ptx/ptx.h"
#include "text/text.h"

typedef struct {
    const char *name;
    void (*emit)(VrwCompiler *c, Op *module, Buffer *out);
    void (*check)(VrwCompiler *c); // that the options suit the format; it leaves through misuse()
} OutputFormat;

static void emit_mlir(VrwCompiler *c, Op *module, Buffer *out) {
    if (c->options.print.local_scope && c->ctx.file.resources.count)
        diag_report(&c->ctx.diag, SEVERITY_WARNING, NO_LOC,
                    "--mlir-print-local-scope leaves out the file's resources, as it does in mlir-opt");
    print_module(&c->ctx, module, out, c->options.print);
}

static void emit_dot(VrwCompiler *c, Op *module, Buffer *out) { print_dot(&c->ctx, module, out); }

static const PtxGpu *chosen_gpu(VrwCompiler *c) {
    if (!c->options.cpu) return ptx_gpus.at;
    return find_row(c, "GPU", c->options.cpu, ptx_gpus.at, ptx_gpus.count, sizeof *ptx_gpus.at);
}

static void check_ptx_options(VrwCompiler *c) {
    if (c->options.features) misuse(c, "'mattr' is for AArch64: a GPU's features follow from 'mcpu'");
    if (c->options.target) misuse(c, "'target' is for AArch64: PTX is the same on every platform");
    chosen_gpu(c);
}

static void emit_ptx(VrwCompiler *c, Op *module, Buffer *out) {
    LowerOptions lowering = {.bare_pointers = c->options.bare_pointers,
                             .symbol_suffix = c->options.symbol_suffix,
                             .pipeline.trace = log_if(c, c->options.print_after_all),
                             .pipeline.verifies = c->options.check_allocator,
                             .pipeline.checks_facts = c->options.check_facts};
    ptx_emit_module(&c->ctx, module, chosen_gpu(c), lowering, c->options.debug_lines, out);
}

static const OutputFormat formats[] = {
    {"mlir", emit_mlir},
    {"dot", emit_dot},

    {"aarch64", emit_aarch64, check_aarch64_options},
    {"header", emit_header, check_aarch64_options},

    {"ptx", emit_ptx, check_ptx_options},
};

static const OutputFormat *usable_format(VrwCompiler *c, const char *name) {
    const OutputFormat *format = FIND_ROW(c, "format", name, formats);
    if (c->options.dispatch && format->check != check_aarch64_options)
        misuse(c, "'dispatch' makes versions of AArch64 code, so it goes with --emit=aarch64 or --emit=header");
    if (format->check) format->check(c);
    c->is_bound_for_aarch64 = format->emit == emit_aarch64;
    return format;
}

Buffer *require_output(VrwCompiler *c) {
    if (!c->out.write) misuse(c, "there is no function to write the output with");
    return &c->out.buffer;
}

static void check_format(VrwCompiler *c, const Request *request) { usable_format(c, request->name); }

static void emit(VrwCompiler *c, const Request *request) {
    const OutputFormat *format = usable_format(c, request->name);
    double start = stats_start(c);
    c->ctx.diag.wants_remarks = c->options.remarks;
    format->emit(c, require_module(c), require_output(c));
    stats_finish(c, "emitting", start);
}

VrwStatus vrw_check_format(VrwCompiler *compiler, const char *format) {
    return guarded(compiler, check_format, (Request){format});
}

VrwStatus vrw_emit(VrwCompiler *compiler, const char *format, VrwWriteFn *write, void *user) {
    compiler->out.write = write;
    compiler->out.user = user;
    return guarded(compiler, emit, (Request){format});
}
