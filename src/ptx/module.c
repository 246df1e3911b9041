// A module as PTX: its header, then each symbol as lowering meets it, and each function from selection to text.
//
//   .version 7.3 ...                               ptx_emit_module
//   .shared .align 16 .b8 tile[512];               declare
//   .visible .entry kernel(...) { ... }            select_instructions, write_function
#include <inttypes.h>

#include "ptx/emit/body.h"
#include "ptx/emit/launch.h"
#include "ptx/ptx.h"
#include "ptx/select/select.h"

// What every GPU from sm_80 on allows, in bytes. Shared memory beyond this cannot be declared, only asked for at
// launch.
enum { MAX_SHARED = 48 << 10, MAX_CONSTANT = 64 << 10, MAX_STACK = 512 << 10, MAX_KERNEL_PARAMS = 4 << 10 };

// PTX cannot repeat an initialiser, so each of its bytes is written out.
enum { MAX_INITIALIZED = 64 << 20 };

typedef struct {
    Context *ctx;
    Diag *diag;
    Arena *arena;
    Buffer *out;
    bool debug_lines;
    int64_t constant_bytes;
    Table declared; // by name
} PtxEmitter;

static void check_size(const PtxEmitter *e, const LirSymbol *symbol, const char *what, int64_t size, int limit) {
    if (size > limit)
        diag_fail(e->diag, symbol->loc, "this needs %" PRId64 " bytes of %s, and a GPU allows %d", size, what, limit);
}

static void print_contents(PtxEmitter *e, const LirSymbol *symbol) {
    enum { BYTES_PER_LINE = 16 };
    if (symbol->size > MAX_INITIALIZED)
        diag_fail(e->diag, symbol->loc, "in PTX, a global of more than %d bytes can start only as zeros",
                  MAX_INITIALIZED);
    put_string(e->out, " = {");
    for (int64_t i = 0; i < symbol->size; i++) {
        if (i > 0) put_char(e->out, ',');
        put_string(e->out, i % BYTES_PER_LINE == 0 ? "\n    " : " ");
        put_uint(e->out, (uint8_t)symbol->contents.at[i % symbol->contents.count]);
    }
    put_char(e->out, '}');
}

static void declare_data(PtxEmitter *e, const LirSymbol *symbol) {
    if (symbol->space == SPACE_SHARED) check_size(e, symbol, "workgroup memory", symbol->size, MAX_SHARED);
    if (symbol->space == SPACE_CONSTANT) {
        e->constant_bytes = round_up(e->constant_bytes, symbol->alignment) + min64(symbol->size, INT32_MAX);
        check_size(e, symbol, "constant memory in all", e->constant_bytes, MAX_CONSTANT);
    }

    int space = symbol->space == SPACE_GENERIC ? SPACE_GLOBAL : symbol->space;
    put_format(e->out, "\n%s%s .align %" PRId64 " .b8 ", ptx_linkage(symbol), ptx_space_name(space), symbol->alignment);
    ptx_print_name(e->out, symbol);
    bool is_sized_elsewhere = !symbol->size && !symbol->is_defined;
    if (is_sized_elsewhere)
        put_string(e->out, "[]");
    else
        put_format(e->out, "[%" PRId64 "]", max64(symbol->size, 1)); // PTX has no empty arrays
    if (symbol->size && !lir_is_all_zeros(symbol)) print_contents(e, symbol);
    put_string(e->out, ";\n");
}

static bool are_same_declarations(const LirSymbol *a, const LirSymbol *b) {
    if (a->is_defined || b->is_defined || a->is_function != b->is_function) return false;
    if (a->space != b->space || a->size != b->size) return false;
    if (!lir_same_type(a->result, b->result) || a->parameters.count != b->parameters.count) return false;
    for (int i = 0; i < a->parameters.count; i++)
        if (!lir_same_type(a->parameters.at[i].type, b->parameters.at[i].type)) return false;
    return true;
}

// Gives false if the name was claimed before. Several gpu.modules may declare one name, but PTX has no second meaning
// for it, nor a definition after `.extern`.
static bool claim_name(PtxEmitter *e, const LirSymbol *symbol) {
    const LirSymbol *earlier = table_find_named(&e->declared, hash_text(symbol->name), symbol->name);
    if (!earlier) {
        table_add(e->arena, &e->declared, hash_text(symbol->name), (void *)symbol);
        return true;
    }
    if (!are_same_declarations(earlier, symbol))
        diag_fail(e->diag, symbol->loc,
                  "another module has this name for something else, and all go into one PTX file");
    return false;
}

static void declare(void *user, const LirSymbol *symbol) {
    PtxEmitter *e = user;
    if (!symbol->is_generated && !claim_name(e, symbol)) return;
    bool is_seen_outside = *ptx_linkage(symbol);
    if (is_seen_outside && !ptx_is_plain_name(symbol->name))
        diag_fail(e->diag, symbol->loc,
                  "PTX cannot spell this public name: it must start with a letter or '_', go on with those, digits or "
                  "'$', and not be one of PTX's own");
    if (!symbol->is_function) {
        declare_data(e, symbol);
    } else if (!symbol->is_kernel) {
        ptx_print_signature(e->out, symbol);
        put_string(e->out, ";\n");
    }
}

static int64_t stack_bytes(const LirFunction *fn) {
    int64_t size = 0;
    for (int i = 0; i < fn->slots.count; i++) {
        LirSlot slot = fn->slots.at[i];
        size += min64(max64(slot.size, slot.alignment), INT32_MAX); // so that the sum cannot overflow
    }
    return size;
}

static int64_t kernel_param_bytes(const LirSymbol *kernel) {
    int64_t size = 0;
    for (int i = 0; i < kernel->parameters.count; i++) {
        int bytes = ptx_param_bits(kernel->parameters.at[i].type, true) / 8;
        size = round_up(size, bytes) + bytes;
    }
    return size;
}

static int64_t shared_bytes(const LirFunction *fn) {
    Table seen = {0};
    int64_t size = 0;
    for (LirValue value = 0; value < fn->insts.count; value++) {
        const LirInst *inst = lir_inst(fn, value);
        bool is_shared = inst->op == LIR_ADDRESS && inst->symbol->space == SPACE_SHARED;
        if (!is_shared || map_get(&seen, inst->symbol)) continue;
        map_put(fn->arena, &seen, inst->symbol, &seen);
        size = round_up(size, inst->symbol->alignment) + inst->symbol->size;
    }
    return size;
}

static void check_limits(const PtxEmitter *e, const LirFunction *fn) {
    const LirSymbol *symbol = fn->symbol;
    check_size(e, symbol, "stack", stack_bytes(fn), MAX_STACK);
    if (symbol->is_kernel) check_size(e, symbol, "kernel parameters", kernel_param_bytes(symbol), MAX_KERNEL_PARAMS);
    check_size(e, symbol, "workgroup memory", shared_bytes(fn), MAX_SHARED);
}

static LirFunction *select_instructions(void *user, const LirFunction *fn) {
    check_limits(user, fn);
    return ptx_select(fn);
}

static void write_function(void *user, const LirFunction *fn, const struct RegisterAllocation *allocation) {
    PtxEmitter *e = user;
    (void)allocation;
    ptx_print_signature(e->out, fn->symbol);
    if (fn->symbol->is_kernel) ptx_print_launch_directives(e->ctx, e->out, fn);
    ptx_print_body(e->out, fn, e->debug_lines ? e->diag : NULL);
}

// A PTX string has no escapes, and only ASCII.
static void print_file_name(Buffer *out, int file, Text name) {
    put_format(out, ".file %d \"", file);
    for (const char *at = name.at; at < name.at + name.count; at++) {
        bool is_allowed = *at >= ' ' && *at <= '~' && *at != '"' && *at != '\\';
        put_char(out, is_allowed ? *at : '?');
    }
    put_string(out, "\"\n");
}

void ptx_emit_module(Context *ctx, Op *module, const PtxGpu *gpu, LowerOptions lowering, bool debug_lines,
                     Buffer *out) {
    put_format(out, ".version %s\n.target %s\n.address_size 64\n", gpu->version, gpu->name);
    for (int file = 1; debug_lines && file <= diag_file_count(&ctx->diag); file++)
        print_file_name(out, file, diag_file_name(&ctx->diag, file));
    PtxTarget target = ptx_target(gpu->generation);
    PtxEmitter emitter = {ctx, &ctx->diag, &ctx->arena, out, debug_lines};
    lowering.target = &target.lir;
    lowering.declare = declare;
    lowering.pipeline.select = select_instructions;
    lowering.pipeline.write = write_function;
    lowering.pipeline.user = &emitter;
    lower_module(ctx, module, &lowering);
}
