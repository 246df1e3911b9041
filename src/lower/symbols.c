#include "lower/symbols.h"

#include "dialect/function.h"
#include "dialect/global.h"
#include "ir/resource.h"
#include "lower/attributes.h"
#include "lower/memory/memref.h"
#include "text/spelling.h"

static const int64_t MAX_GLOBAL_BYTES = INT32_MAX;

static const LirSymbol *find_by_name(const Lowering *l, Text name) {
    return table_find_named(&l->symbol_by_name, hash_text(name), name);
}

// Nested modules share one object file, and so one set of names. A name may be declared any number of times,
// but only one definition, or else the C library, may claim it.
static const LirSymbol *declare(Lowering *l, LirSymbol symbol) {
    symbol.name = arena_text(&l->ctx->arena, symbol.name);
    bool claims_name = !symbol.is_generated && (symbol.is_defined || !symbol.op);
    const LirSymbol *earlier = claims_name ? find_by_name(l, symbol.name) : NULL;
    if (earlier && (!earlier->op || !symbol.op))
        op_fail(l->ctx, earlier->op ? earlier->op : symbol.op,
                "cannot be compiled: other ops here call the C library's %s; give it another name", symbol.name.at);
    if (earlier)
        op_fail(l->ctx, symbol.op, "cannot be compiled: another symbol is also called %s in the output",
                symbol.name.at);
    LirSymbol *kept = COPY_ARRAY(&l->ctx->arena, LirSymbol, &symbol, 1);
    if (claims_name) table_add(&l->ctx->arena, &l->symbol_by_name, hash_text(kept->name), kept);
    l->options->declare(l->options->pipeline.user, kept);
    return kept;
}

static const LirSymbol *remember(Lowering *l, const void *owner, const LirSymbol *symbol) {
    map_put(&l->ctx->arena, &l->symbol_by_owner, owner, (void *)symbol);
    return symbol;
}

static Text output_name(Lowering *l, const char *prefix, const LirSymbol *symbol) {
    Buffer name = {l->arena};
    put_string(&name, prefix);
    put_text(&name, symbol_name(symbol->op));
    if (symbol->is_public && symbol->is_defined && l->options->symbol_suffix)
        put_string(&name, l->options->symbol_suffix);
    return buffer_text(&name);
}

bool is_on_host(const Lowering *l, const Op *op) {
    if (!l->has_gpu_module) return false;
    while (op && op->kind != GPU_MODULE) op = op_parent(op);
    return !op;
}

// What the linker is told of the function or global at hand, beyond its name.
static void describe_linking(Lowering *l, LirSymbol *symbol) {
    Linkage linkage = function_linkage(l->op);
    if (linkage == LINKAGE_APPENDING || (linkage == LINKAGE_COMMON && is_function(l->op)))
        lower_fail(l, "cannot be compiled with appending or common linkage");
    symbol->is_weak =
        linkage != LINKAGE_EXTERNAL && linkage != LINKAGE_AVAILABLE_EXTERNALLY && function_is_public(l->op);

    const Attr *visibility = function_attr(l->op, "visibility_"), *section = function_attr(l->op, "section");
    if (visibility && (visibility->kind != ATTR_INTEGER || visibility->bits > VISIBILITY_PROTECTED))
        lower_fail(l, "cannot be compiled: its visibility_ must be 0, 1 or 2");
    if (section && section->kind != ATTR_STRING) lower_fail(l, "cannot be compiled: its section must be a string");
    if (visibility) symbol->visibility = (Visibility)visibility->bits;
    if (section) symbol->section = section->text;
    symbol->alignment = max64(symbol->alignment, wanted_alignment(l, function_attr(l->op, "alignment")));
}

const LirSymbol *symbol_of_function(Lowering *l, Signature signature) {
    const Op *op = signature.op;
    const void *key = signature.is_c_interface ? (const void *)op_regions(op) : op;
    const LirSymbol *known = map_get(&l->symbol_by_owner, key);
    if (known) return known;

    bool is_wrapper = !op_body(op, 0) && function_has_c_interface(op) && !signature.is_c_interface;
    LirSymbol symbol = {.loc = op->loc,
                        .op = op,
                        .is_defined = function_is_defined(op) || is_wrapper,
                        .is_kernel = function_is_kernel(op) && l->target->has_kernels};
    bool is_public_twin = signature.is_c_interface && symbol_is_public(op);
    symbol.is_public = !is_wrapper && (function_is_public(op) || symbol.is_kernel || is_public_twin);
    symbol.name = output_name(l, signature.is_c_interface ? "_mlir_ciface_" : "", &symbol);
    const Op *user = l->op;
    l->op = op;
    describe_function(l, &symbol, signature);
    if (!is_wrapper) describe_linking(l, &symbol);
    l->op = user;
    if (is_wrapper || (symbol.is_defined && is_on_host(l, op))) array_push(&l->ctx->arena, &l->wanted, op);
    return remember(l, key, declare(l, symbol));
}

static LirSymbol data_symbol(Lowering *l, const Type *type, int64_t alignment) {
    require_compilable(l, type);
    int64_t size = element_bytes(l, type->element);
    if (type->element->scalable || type->layout || type->lanes == DYNAMIC || type->lanes > MAX_GLOBAL_BYTES / size)
        lower_fail(l, "cannot be compiled: %s must have a fixed size below 2 GiB, and no layout",
                   type_text(l->ctx, type));
    return (LirSymbol){.loc = l->op->loc,
                       .space = space_of(l, type),
                       .size = size * type->lanes,
                       .alignment = max64(alignment, buffer_alignment(type->element))};
}

static Text initial_bytes(Lowering *l, const Attr *value, const Type *type) {
    if (value->kind == ATTR_UNIT || !type->lanes || (value->splat && !attr_lane(value, 0))) return (Text){0};
    int64_t size = element_bytes(l, type->element), count = value->splat ? 1 : type->lanes;
    if (value->text.count == size * count) return value->text;
    char *bytes = arena_take(&l->ctx->arena, (size_t)(size * count));
    for (int64_t i = 0; i < size * count; i++) bytes[i] = (char)(attr_lane(value, i / size) >> i % size * 8);
    return (Text){bytes, (int)(size * count)};
}

static void describe_llvm_global(Lowering *l, LirSymbol *symbol) {
    static const char *const unsupported[] = {"thread_local_", "section", "comdat", "target_specific_attrs"};
    for (int i = 0; i < COUNT_OF(unsupported); i++)
        if (op_attr(l->op, unsupported[i])) lower_fail(l, "cannot be compiled: %s is not supported", unsupported[i]);
    describe_linking(l, symbol);
    symbol->is_public = function_is_public(l->op);
    if (op_attr(l->op, "externally_initialized")) symbol->is_constant = false;
}

const LirSymbol *symbol_of_global(Lowering *l, const Op *global) {
    const LirSymbol *known = map_get(&l->symbol_by_owner, global);
    if (known) return known;
    const Op *user = l->op;
    l->op = global;
    const Type *type = global_type(l->ctx, global);
    if (!type) lower_fail(l, "cannot be compiled: it holds other things than numbers, vectors and arrays");
    check_attributes(l, global);
    int64_t alignment = max64(wanted_alignment(l, op_attr(global, "alignment")), global_alignment(global));
    LirSymbol symbol = data_symbol(l, type, alignment);
    const Attr *value = global_value(l->ctx, global);
    if (!value) lower_fail(l, "cannot be compiled: its value is " UNREADABLE_VALUE);
    if (l->target->has_memory_spaces && address_space(type) == SPACE_LOCAL)
        lower_fail(l, "cannot be compiled: a global cannot lie in a thread's private memory");
    if (symbol.space == SPACE_SHARED && value->kind != ATTR_UNIT)
        lower_fail(l, "cannot be compiled: workgroup memory cannot have an initial value");
    symbol.op = global;
    bool is_sized_by_launch = symbol.space == SPACE_SHARED && !symbol.size && !op_attr(global, "initial_value");
    symbol.is_defined = global_is_defined(global) && !is_sized_by_launch;
    symbol.is_public = symbol_is_public(global) || !symbol.is_defined;
    symbol.is_constant = op_attr(global, "constant");
    if (global->kind == LLVM_GLOBAL) describe_llvm_global(l, &symbol);
    symbol.name = output_name(l, "", &symbol);
    symbol.contents = initial_bytes(l, value, type);
    l->op = user;
    return remember(l, global, declare(l, symbol));
}

const LirSymbol *symbol_of_libc(Lowering *l, const char *name) {
    const LirSymbol *known = find_by_name(l, text_of(name));
    if (known && !known->op) return known;
    return declare(l, (LirSymbol){text_of(name), l->op->loc, .is_function = true, .is_public = true});
}

static const LirSymbol *declare_generated(Lowering *l, const char *kind, LirSymbol symbol) {
    symbol.name = arena_printf(l->arena, "__vrw_%s%d", kind, l->generated_count++);
    symbol.is_defined = symbol.is_generated = true;
    return declare(l, symbol);
}

const LirSymbol *symbol_of_string(Lowering *l, Text text) {
    const Attr *interned = string_attr(l->ctx, text);
    const LirSymbol *known = map_get(&l->symbol_by_owner, interned);
    if (known) return known;
    Text contents = {interned->text.at, text.count + 1};
    LirSymbol symbol = {
        .loc = l->op->loc, .is_constant = true, .size = contents.count, .alignment = 1, .contents = contents};
    return remember(l, interned, declare_generated(l, "text", symbol));
}

const LirSymbol *symbol_of_table(Lowering *l, const uint64_t *numbers, int count, int size) {
    Buffer bytes = {l->arena};
    for (int i = 0; i < count; i++)
        for (int byte = 0; byte < size; byte++) put_char(&bytes, (char)(numbers[i] >> 8 * byte));
    Text contents = string_attr(l->ctx, buffer_text(&bytes))->text;
    const LirSymbol *known = map_get(&l->symbol_by_owner, contents.at);
    if (known) return known;

    LirSymbol symbol = {.loc = l->op->loc, .is_constant = true, .alignment = size};
    symbol.size = contents.count;
    symbol.contents = contents;
    return remember(l, contents.at, declare_generated(l, "table", symbol));
}

const LirSymbol *symbol_of_workgroup_memory(Lowering *l, const Type *memref, int64_t alignment) {
    if (space_of(l, memref) != SPACE_SHARED)
        lower_fail(l, "cannot be compiled: its workgroup memory %s needs the space #gpu.address_space<workgroup>",
                   type_text(l->ctx, memref));
    return declare_generated(l, "shared", data_symbol(l, memref, max64(alignment, 16)));
}

const LirSymbol *symbol_of_launch_memory(Lowering *l) {
    static const char name[] = "__vrw_launch_memory";
    const LirSymbol *known = map_get(&l->symbol_by_owner, name);
    if (known) return known;
    LirSymbol symbol = {text_of(name), l->op->loc, .is_generated = true, .alignment = 16, .space = SPACE_SHARED};
    return remember(l, name, declare(l, symbol));
}

const LirSymbol *symbol_of_vprintf(Lowering *l) {
    static const char name[] = "vprintf";
    static const LirParameter pointers[] = {{{FORM_SCALAR, LANE_I64}}, {{FORM_SCALAR, LANE_I64}}};
    const LirSymbol *known = map_get(&l->symbol_by_owner, name);
    if (known) return known;
    LirSymbol symbol = {text_of(name), l->op->loc, .is_function = true, .is_public = true};
    symbol.parameters = (LirParameters){pointers, COUNT_OF(pointers)};
    symbol.result = LIR_I32;
    return remember(l, name, declare(l, symbol));
}
