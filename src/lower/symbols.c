// Each symbol is made once, and remembered by its owner: the op that declares it, or the text or table that it holds.
//
//   func.func @f ... attributes {llvm.emit_c_interface}      f  and  _mlir_ciface_f
//   memref.global "private" @g                               g, which is local
//   vector.print str "hello"                                 __vrw_text0  and  printf
#include "lower/symbols.h"

#include "dialect/function.h"
#include "dialect/global.h"
#include "ir/resource.h"
#include "lower/attributes.h"
#include "lower/memory/memref.h"
#include "text/spelling.h"

// A symbol's contents are a Text, whose length is an int.
static const int64_t MAX_GLOBAL_BYTES = INT32_MAX;

// So that the widest accesses of a GPU can reach it.
enum { WORKGROUP_ALIGNMENT = 16 };

static const LirSymbol *find_by_name(const Lowering *l, Text name) {
    return table_find_named(&l->symbol_by_name, hash_text(name), name);
}

static const LirSymbol *find_by_owner(const Lowering *l, const void *owner) {
    return map_get(&l->symbol_by_owner, owner);
}

static bool is_of_libc(const LirSymbol *symbol) { return !symbol->op && !symbol->is_generated; }

// Nested modules share one object file, and so one set of names. A name may be declared any number of times,
// but only one definition, or else the C library, may claim it.
static void claim_name(Lowering *l, LirSymbol *symbol) {
    const LirSymbol *earlier = find_by_name(l, symbol->name);
    if (!earlier) {
        table_add(&l->ctx->arena, &l->symbol_by_name, hash_text(symbol->name), symbol);
        return;
    }
    const char *name = symbol->name.at;
    if (earlier->op && symbol->op)
        op_fail(l->ctx, symbol->op, "cannot be compiled: another symbol is also called %s in the output", name);
    const Op *definition = earlier->op ? earlier->op : symbol->op;
    op_fail(l->ctx, definition, "cannot be compiled: other ops here call the C library's %s; give it another name",
            name);
}

static const LirSymbol *declare(Lowering *l, LirSymbol symbol) {
    LirSymbol *kept = COPY_ARRAY(&l->ctx->arena, LirSymbol, &symbol, 1);
    kept->name = arena_text(&l->ctx->arena, symbol.name);
    bool is_users_definition = kept->is_defined && !kept->is_generated;
    if (is_users_definition || is_of_libc(kept)) claim_name(l, kept);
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
    bool is_exported = symbol->is_public && symbol->is_defined;
    if (is_exported && l->options->symbol_suffix) put_string(&name, l->options->symbol_suffix);
    return buffer_text(&name);
}

bool is_on_host(const Lowering *l, const Op *op) {
    if (!l->has_gpu_module) return false;
    while (op && op->kind != GPU_MODULE) op = op_parent(op);
    return !op;
}

// Linking. These speak of the function or global at hand.

static bool is_weak(Lowering *l) {
    Linkage linkage = function_linkage(l->op);
    if (linkage == LINKAGE_APPENDING || (linkage == LINKAGE_COMMON && is_function(l->op)))
        lower_fail(l, "cannot be compiled with appending or common linkage");
    bool is_strong = linkage == LINKAGE_EXTERNAL || linkage == LINKAGE_AVAILABLE_EXTERNALLY;
    return !is_strong && function_is_public(l->op);
}

static Visibility visibility_of(Lowering *l) {
    const Attr *visibility = function_attr(l->op, "visibility_");
    if (!visibility) return VISIBILITY_DEFAULT;
    if (visibility->kind != ATTR_INTEGER || visibility->bits > VISIBILITY_PROTECTED)
        lower_fail(l, "cannot be compiled: its visibility_ must be 0, 1 or 2");
    return (Visibility)visibility->bits;
}

static Text section_of(Lowering *l) {
    const Attr *section = function_attr(l->op, "section");
    if (!section) return (Text){0};
    if (section->kind != ATTR_STRING) lower_fail(l, "cannot be compiled: its section must be a string");
    return section->text;
}

static void describe_linking(Lowering *l, LirSymbol *symbol) {
    symbol->is_weak = is_weak(l);
    symbol->visibility = visibility_of(l);
    symbol->section = section_of(l);
    symbol->alignment = max64(symbol->alignment, wanted_alignment(l, function_attr(l->op, "alignment")));
}

// Functions

// A declaration with a C interface is defined here after all, as a local function that calls that interface.
static bool is_wrapper(CallSignature signature) {
    return !signature.is_c_interface && !op_body(signature.op, 0) && function_has_c_interface(signature.op);
}

// The function is the op at hand.
static LirSymbol function_symbol(Lowering *l, CallSignature signature) {
    const Op *op = signature.op;
    LirSymbol symbol = {.loc = op->loc, .op = op};
    symbol.is_defined = function_is_defined(op) || is_wrapper(signature);
    symbol.is_kernel = function_is_kernel(op) && l->target->has_kernels;
    bool is_public_interface = signature.is_c_interface && symbol_is_public(op);
    symbol.is_public = !is_wrapper(signature) && (function_is_public(op) || symbol.is_kernel || is_public_interface);
    symbol.name = output_name(l, signature.is_c_interface ? "_mlir_ciface_" : "", &symbol);
    describe_function(l, &symbol, signature);
    if (!is_wrapper(signature)) describe_linking(l, &symbol);
    return symbol;
}

const LirSymbol *symbol_of_function(Lowering *l, CallSignature signature) {
    const Op *op = signature.op;
    const void *owner = signature.is_c_interface ? (const void *)op_regions(op) : op; // one op may have two symbols
    const LirSymbol *known = find_by_owner(l, owner);
    if (known) return known;

    const Op *user = l->op;
    l->op = op; // so that errors point there
    LirSymbol symbol = function_symbol(l, signature);
    l->op = user;

    bool is_defined_on_demand = is_wrapper(signature) || (symbol.is_defined && is_on_host(l, op));
    if (is_defined_on_demand) array_push(&l->ctx->arena, &l->wanted, op);
    return remember(l, owner, declare(l, symbol));
}

// Globals

static LirSymbol data_symbol(Lowering *l, const Type *type, int64_t alignment) {
    require_compilable(l, type);
    int64_t element_size = element_bytes(l, type->element);
    bool has_fixed_size = !type->element->scalable && type->lanes != DYNAMIC;
    if (!has_fixed_size || type->layout || type->lanes > MAX_GLOBAL_BYTES / element_size)
        lower_fail(l, "cannot be compiled: %s must have a fixed size below 2 GiB, and no layout",
                   type_text(l->ctx, type));
    return (LirSymbol){.loc = l->op->loc,
                       .space = space_of(l, type),
                       .size = element_size * type->lanes,
                       .alignment = max64(alignment, buffer_alignment(type->element))};
}

// From the lowest byte on.
static void put_number(Buffer *bytes, uint64_t number, int64_t size) {
    for (int byte = 0; byte < size; byte++) put_char(bytes, (char)(number >> 8 * byte));
}

// None for zeros, and one element for a splat.
static Text initial_bytes(Lowering *l, const Attr *value, const Type *type) {
    bool is_all_zeros = value->splat && !attr_lane(value, 0);
    if (value->kind == ATTR_UNIT || !type->lanes || is_all_zeros) return (Text){0};

    int64_t size = element_bytes(l, type->element);
    int64_t count = value->splat ? 1 : type->lanes;
    bool is_as_in_memory = value->text.count == size * count; // not so for an i24, which memory pads
    if (is_as_in_memory) return value->text;
    Buffer bytes = {&l->ctx->arena};
    for (int64_t i = 0; i < count; i++) put_number(&bytes, attr_lane(value, i), size);
    return buffer_text(&bytes);
}

static void describe_llvm_global(Lowering *l, LirSymbol *symbol) {
    static const char *const unsupported[] = {"thread_local_", "section", "comdat", "target_specific_attrs"};
    for (int i = 0; i < COUNT_OF(unsupported); i++)
        if (op_attr(l->op, unsupported[i])) lower_fail(l, "cannot be compiled: %s is not supported", unsupported[i]);
    describe_linking(l, symbol);
    symbol->is_public = function_is_public(l->op);
    if (op_attr(l->op, "externally_initialized")) symbol->is_constant = false;
}

static void check_memory_space(Lowering *l, const Type *type, const Attr *value) {
    if (l->target->has_memory_spaces && address_space(type) == SPACE_LOCAL)
        lower_fail(l, "cannot be compiled: a global cannot lie in a thread's private memory");
    if (space_of(l, type) == SPACE_SHARED && value->kind != ATTR_UNIT)
        lower_fail(l, "cannot be compiled: workgroup memory cannot have an initial value");
}

// The global is the op at hand.
static LirSymbol global_symbol(Lowering *l, const Op *global) {
    const Type *type = global_type(l->ctx, global);
    if (!type) lower_fail(l, "cannot be compiled: it holds other things than numbers, vectors and arrays");
    check_attributes(l, global);
    int64_t alignment = max64(wanted_alignment(l, op_attr(global, "alignment")), global_alignment(global));
    LirSymbol symbol = data_symbol(l, type, alignment);

    const Attr *value = global_value(l->ctx, global);
    if (!value) lower_fail(l, "cannot be compiled: its value is " UNREADABLE_VALUE);
    check_memory_space(l, type, value);
    symbol.contents = initial_bytes(l, value, type);

    bool is_sized_by_launch = symbol.space == SPACE_SHARED && !symbol.size && !op_attr(global, "initial_value");
    symbol.op = global;
    symbol.is_defined = global_is_defined(global) && !is_sized_by_launch;
    symbol.is_public = symbol_is_public(global) || !symbol.is_defined;
    symbol.is_constant = op_attr(global, "constant");
    if (global->kind == LLVM_GLOBAL) describe_llvm_global(l, &symbol);
    symbol.name = output_name(l, "", &symbol);
    return symbol;
}

const LirSymbol *symbol_of_global(Lowering *l, const Op *global) {
    const LirSymbol *known = find_by_owner(l, global);
    if (known) return known;

    const Op *user = l->op;
    l->op = global; // so that errors point there
    LirSymbol symbol = global_symbol(l, global);
    l->op = user;
    return remember(l, global, declare(l, symbol));
}

// What the input does not declare

const LirSymbol *symbol_of_libc(Lowering *l, const char *name) {
    const LirSymbol *known = find_by_name(l, text_of(name));
    if (known && is_of_libc(known)) return known;
    return declare(l, (LirSymbol){text_of(name), l->op->loc, .is_function = true, .is_public = true});
}

static const LirSymbol *declare_generated(Lowering *l, const char *kind, LirSymbol symbol) {
    symbol.name = arena_printf(l->arena, "__vrw_%s%d", kind, l->generated_count++);
    symbol.is_defined = true;
    symbol.is_generated = true;
    return declare(l, symbol);
}

static const LirSymbol *symbol_of_bytes(Lowering *l, const void *owner, const char *kind, Text bytes, int alignment) {
    const LirSymbol *known = find_by_owner(l, owner);
    if (known) return known;
    LirSymbol symbol = {
        .loc = l->op->loc, .is_constant = true, .alignment = alignment, .size = bytes.count, .contents = bytes};
    return remember(l, owner, declare_generated(l, kind, symbol));
}

const LirSymbol *symbol_of_string(Lowering *l, Text text) {
    const Attr *interned = string_attr(l->ctx, text);
    Text with_zero = {interned->text.at, text.count + 1};
    return symbol_of_bytes(l, interned, "text", with_zero, 1);
}

const LirSymbol *symbol_of_table(Lowering *l, const uint64_t *numbers, int count, int size) {
    Buffer bytes = {l->arena};
    for (int i = 0; i < count; i++) put_number(&bytes, numbers[i], size);
    Text interned = string_attr(l->ctx, buffer_text(&bytes))->text;
    return symbol_of_bytes(l, interned.at, "table", interned, size);
}

const LirSymbol *symbol_of_workgroup_memory(Lowering *l, const Type *memref, int64_t alignment) {
    if (space_of(l, memref) != SPACE_SHARED)
        lower_fail(l, "cannot be compiled: its workgroup memory %s needs the space #gpu.address_space<workgroup>",
                   type_text(l->ctx, memref));
    return declare_generated(l, "shared", data_symbol(l, memref, max64(alignment, WORKGROUP_ALIGNMENT)));
}

const LirSymbol *symbol_of_launch_memory(Lowering *l) {
    static const char name[] = "__vrw_launch_memory";
    const LirSymbol *known = find_by_owner(l, name);
    if (known) return known;
    LirSymbol symbol = {text_of(name), l->op->loc, .is_generated = true, .alignment = WORKGROUP_ALIGNMENT,
                        .space = SPACE_SHARED};
    return remember(l, name, declare(l, symbol));
}

const LirSymbol *symbol_of_vprintf(Lowering *l) {
    static const char name[] = "vprintf";
    static const LirParameter pointers[] = {{{FORM_SCALAR, LANE_I64}}, {{FORM_SCALAR, LANE_I64}}};
    const LirSymbol *known = find_by_owner(l, name);
    if (known) return known;
    LirSymbol symbol = {text_of(name), l->op->loc, .is_function = true, .is_public = true};
    symbol.parameters = (LirParameters){pointers, COUNT_OF(pointers)};
    symbol.result = LIR_I32;
    return remember(l, name, declare(l, symbol));
}
