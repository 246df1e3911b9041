// A module as PTX: its header, its symbols, and each function from lowering through selection to text.
#include <inttypes.h>

#include "ptx/emit/launch.h"
#include "ptx/emit/print.h"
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
    const LowerOptions *lowering;
    bool debug_lines;
    int64_t constant_bytes;
    Table declared; // by name
} Emitter;

static bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
static bool is_word_char(char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '_'; }

bool ptx_is_plain_name(Text name) {
    static const char *const reserved[] = {"_", "A7", "WARP_SZ", "function_name", "inlined_at"};
    for (int i = 0; i < COUNT_OF(reserved); i++)
        if (text_is(name, reserved[i])) return false;
    for (int i = 0; i < name.count; i++)
        if (!is_word_char(name.at[i]) && name.at[i] != '$') return false;
    return name.count && (is_letter(name.at[0]) || name.at[0] == '_');
}

// A private name that PTX cannot spell has its odd bytes in hex: "a.b" is $$a$2eb.
void ptx_print_name(Buffer *out, const LirSymbol *symbol) {
    Text name = symbol->name;
    if (symbol->is_generated) put_string(out, "$_");
    if (ptx_is_plain_name(name)) {
        put_text(out, name);
        return;
    }
    put_string(out, "$$");
    for (int i = 0; i < name.count; i++)
        put_format(out, is_word_char(name.at[i]) ? "%c" : "$%02x", (uint8_t)name.at[i]);
}

const char *ptx_space_name(int space) {
    static const char names[][8] = {
        [SPACE_GLOBAL] = ".global", [SPACE_SHARED] = ".shared", [SPACE_CONSTANT] = ".const", [SPACE_LOCAL] = ".local"};
    return names[space];
}

// A function's f16 or bf16 is an array of two bytes, as LLVM and CUDA's `__half` have it.
void ptx_print_param(Buffer *out, LirType type, bool is_kernel, const char *name, int number) {
    int bits = ptx_param_bits(type, is_kernel);
    bool is_array = bits == 16 && !is_kernel;
    put_format(out, is_array ? ".param .align 2 .b%d %s" : ".param .b%d %s", is_array ? 8 : bits, name);
    if (number >= 0) put_int(out, number);
    if (is_array) put_string(out, "[2]");
}

static const char *linkage(const LirSymbol *symbol) {
    if (!symbol->is_defined) return ".extern ";
    if (symbol->is_weak) return ".weak ";
    return symbol->is_public ? ".visible " : "";
}

void ptx_print_signature(Buffer *out, const LirSymbol *symbol) {
    put_format(out, "\n%s%s ", linkage(symbol), symbol->is_kernel ? ".entry" : ".func");
    if (symbol->result.form != FORM_NONE) {
        put_char(out, '(');
        ptx_print_param(out, symbol->result, false, "$result", -1);
        put_string(out, ") ");
    }
    ptx_print_name(out, symbol);
    put_char(out, '(');
    for (int i = 0; i < symbol->parameters.count; i++) {
        put_string(out, !i ? "\n    " : i % 5 ? ", " : ",\n    ");
        ptx_print_param(out, symbol->parameters.at[i].type, symbol->is_kernel, "$param", i);
    }
    put_char(out, ')');
}

static void print_contents(Emitter *e, const LirSymbol *symbol) {
    if (symbol->size > MAX_INITIALIZED)
        diag_fail(e->diag, symbol->loc, "in PTX, a global of more than %d bytes can start only as zeros",
                  MAX_INITIALIZED);
    for (int64_t i = 0; i < symbol->size; i++) {
        put_string(e->out, !i ? " = {\n    " : i % 16 ? ", " : ",\n    ");
        put_uint(e->out, (uint8_t)symbol->contents.at[i % symbol->contents.count]);
    }
    put_char(e->out, '}');
}

static void check_size(const Emitter *e, const LirSymbol *symbol, const char *what, int64_t size, int limit) {
    if (size > limit)
        diag_fail(e->diag, symbol->loc, "this needs %" PRId64 " bytes of %s, and a GPU allows %d", size, what, limit);
}

static void declare_data(Emitter *e, const LirSymbol *symbol) {
    if (symbol->space == SPACE_SHARED) check_size(e, symbol, "workgroup memory", symbol->size, MAX_SHARED);
    if (symbol->space == SPACE_CONSTANT) {
        e->constant_bytes = round_up(e->constant_bytes, symbol->alignment) + min64(symbol->size, INT32_MAX);
        check_size(e, symbol, "constant memory in all", e->constant_bytes, MAX_CONSTANT);
    }
    const char *space = ptx_space_name(symbol->space == SPACE_GENERIC ? SPACE_GLOBAL : symbol->space);
    put_format(e->out, "\n%s%s .align %" PRId64 " .b8 ", linkage(symbol), space, symbol->alignment);
    ptx_print_name(e->out, symbol);
    put_format(e->out, symbol->size || symbol->is_defined ? "[%" PRId64 "]" : "[]", max64(symbol->size, 1));
    if (symbol->size && !lir_is_all_zeros(symbol)) print_contents(e, symbol);
    put_string(e->out, ";\n");
}

static bool are_same_declarations(const LirSymbol *a, const LirSymbol *b) {
    bool are_same = !a->is_defined && !b->is_defined && a->is_function == b->is_function && a->space == b->space &&
                    a->size == b->size && lir_same_type(a->result, b->result) &&
                    a->parameters.count == b->parameters.count;
    for (int i = 0; i < a->parameters.count && are_same; i++)
        are_same = lir_same_type(a->parameters.at[i].type, b->parameters.at[i].type);
    return are_same;
}

// Several gpu.modules may declare one name, but PTX has no second meaning for it, nor a definition after `.extern`.
static bool is_declared(Emitter *e, const LirSymbol *symbol) {
    const LirSymbol *earlier = table_find_named(&e->declared, hash_text(symbol->name), symbol->name);
    if (earlier && !are_same_declarations(earlier, symbol))
        diag_fail(e->diag, symbol->loc,
                  "another module has this name for something else, and all go into one PTX file");
    if (!earlier) table_add(e->arena, &e->declared, hash_text(symbol->name), (void *)symbol);
    return earlier;
}

static void declare(void *user, const LirSymbol *symbol) {
    Emitter *e = user;
    if (!symbol->is_generated && is_declared(e, symbol)) return;
    if (*linkage(symbol) && !ptx_is_plain_name(symbol->name))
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

static int64_t shared_bytes(const LirFunction *fn) {
    Table seen = {0};
    int64_t size = 0;
    for (const LirInst *inst = fn->insts.at; inst < fn->insts.at + fn->insts.count; inst++) {
        if (inst->op != LIR_ADDRESS || inst->symbol->space != SPACE_SHARED || map_get(&seen, inst->symbol)) continue;
        map_put(fn->arena, &seen, inst->symbol, &seen);
        size = round_up(size, inst->symbol->alignment) + inst->symbol->size;
    }
    return size;
}

static void check_limits(const Emitter *e, const LirFunction *fn) {
    const LirSymbol *symbol = fn->symbol;
    int64_t stack = 0, params = 0;
    for (int i = 0; i < fn->slots.count; i++)
        stack += min64(max64(fn->slots.at[i].size, fn->slots.at[i].alignment), INT32_MAX);
    for (int i = 0; i < symbol->parameters.count && symbol->is_kernel; i++) {
        int size = ptx_param_bits(symbol->parameters.at[i].type, true) / 8;
        params = round_up(params, size) + size;
    }
    check_size(e, symbol, "stack", stack, MAX_STACK);
    check_size(e, symbol, "kernel parameters", params, MAX_KERNEL_PARAMS);
    check_size(e, symbol, "workgroup memory", shared_bytes(fn), MAX_SHARED);
}

static LirFunction *select_instructions(void *user, const LirFunction *fn) {
    check_limits(user, fn);
    return ptx_select(fn);
}

static void write_function(void *user, const LirFunction *fn, const struct Allocation *allocation) {
    Emitter *e = user;
    (void)allocation;
    ptx_print_signature(e->out, fn->symbol);
    if (fn->symbol->is_kernel) ptx_print_launch_directives(e->ctx, e->out, fn);
    ptx_print_body(e->out, fn, e->debug_lines ? e->diag : NULL);
}

// A PTX string has no escapes, and only ASCII.
static void print_file_name(Buffer *out, const char *name) {
    put_string(out, ".file 1 \"");
    for (; *name; name++) put_char(out, *name < ' ' || *name > '~' || *name == '"' || *name == '\\' ? '?' : *name);
    put_string(out, "\"\n");
}

void ptx_emit_module(Context *ctx, Op *module, const PtxGpu *gpu, LowerOptions lowering, bool debug_lines,
                     Buffer *out) {
    put_format(out, ".version %s\n.target %s\n.address_size 64\n", gpu->version, gpu->name);
    if (debug_lines) print_file_name(out, ctx->diag.file_name);
    PtxTarget target = ptx_target(gpu->generation);
    Emitter emitter = {ctx, &ctx->diag, &ctx->arena, out, &lowering, debug_lines};
    lowering.target = &target.lir;
    lowering.declare = declare;
    lowering.pipeline.select = select_instructions;
    lowering.pipeline.write = write_function;
    lowering.pipeline.user = &emitter;
    lower_module(ctx, module, &lowering);
}
