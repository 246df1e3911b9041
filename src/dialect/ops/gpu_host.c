// The host's side of the gpu dialect: launches, the device's memory, and waiting. These ops are text only.
// Most may be `async`, and then give a token, and may wait for a list of tokens first.
#include "dialect/dialects.h"
#include "dialect/function.h"
#include "dialect/memory.h"
#include "dialect/signature.h"

static const Type *token_type(Context *ctx) {
    return intern_type(ctx, &(Type){TYPE_OPAQUE, .spelling = text_of("!gpu.async.token")});
}

static bool is_async(const Op *op) { return op->result_count > (op->kind == GPU_ALLOC); }

// async [%a, %b]
static void parse_tokens(Parser *p) {
    const Type *token = token_type(parser_context(p));
    if (accept(p, "async")) set_type(p, "asyncToken", token);
    parse_format(p, "{[%tokens]}");
    set_type(p, "tokens", token);
}

static void print_tokens(Printer *p, const Op *op) {
    print_string(p, is_async(op) ? " async" : " ");
    if (is_async(op))
        print_format(p, op, " {[%tokens]}");
    else
        print_format(p, op, "{[%tokens]}");
}

static bool check_tokens(Context *ctx, const Op *op) {
    Uses tokens = op_group(op, "tokens");
    for (int i = 0; i < tokens.count; i++)
        if (!check_type(ctx, op, "what it waits for", tokens.at[i].value->type, token_type(ctx))) return false;
    return !is_async(op) ||
           check_type(ctx, op, "its token", op_result(op, op->result_count - 1)->type, token_type(ctx));
}

// Memory, and gpu.wait

static const char *format_after_tokens(int kind) {
    switch (kind) {
    case GPU_ALLOC: return " {host_shared #hostShared} (%dynamic_sizes){[%symbols]} {attrs} : type(memref)";
    case GPU_DEALLOC: return " %base {attrs} : type(base)";
    case GPU_MEMCPY: return " %dest, %source : type(dest), type(source) {attrs}";
    case GPU_MEMSET: return " %dest, %value : type(dest), type(value) {attrs}";
    default: return " {attrs}";
    }
}

static void parse_async_op(Parser *p) {
    parse_tokens(p);
    parse_format(p, format_after_tokens(parser_op_kind(p)));
}

static void print_async_op(Printer *p, const Op *op) {
    print_tokens(p, op);
    print_format(p, op, format_after_tokens(op->kind));
}

static bool verify_alloc(Context *ctx, const Op *op) { return check_tokens(ctx, op) && check_new_buffer(ctx, op); }

static bool verify_memcpy(Context *ctx, const Op *op) {
    return check_tokens(ctx, op) && check_copy(ctx, op, op_value(op, "source")->type, op_value(op, "dest")->type);
}

static bool verify_memset(Context *ctx, const Op *op) {
    return check_tokens(ctx, op) &&
           check_type(ctx, op, "its value", op_value(op, "value")->type, op_value(op, "dest")->type->element);
}

// Launches

// A launch has a size along x, y and z for each of these. The body of a gpu.launch has arguments for each too.
typedef struct {
    const char *keyword, *slots[3];
    int first_id, first_size;
} Level;

enum { CLUSTERS, BLOCKS, THREADS, LEVEL_COUNT };

static const Level levels[LEVEL_COUNT] = {
    {"clusters", {"cluster_x", "cluster_y", "cluster_z"}, 12, 15},
    {"blocks", {"grid_x", "grid_y", "grid_z"}, 0, 6},
    {"threads", {"block_x", "block_y", "block_z"}, 3, 9},
};

static bool has_clusters(const Op *op) { return op_value(op, "cluster_x"); }
static int position_count(bool with_clusters) { return 6 * (with_clusters ? LEVEL_COUNT : LEVEL_COUNT - 1); }

static bool check_launch(Context *ctx, const Op *op) {
    for (int d = 1; d < 3; d++)
        if (!op_value(op, levels[CLUSTERS].slots[d]) == has_clusters(op))
            return op_error(ctx, op, "expects three sizes of a cluster, or none");
    return check_tokens(ctx, op);
}

// @module::@kernel blocks in (%x, %y, %z) threads in (%x, %y, %z) : i32 args(%a : f32)
static void parse_launch_func(Parser *p) {
    parse_tokens(p);
    parse_format(p, "{<%stream : type(stream)>} #kernel {clusters in (%cluster_x, %cluster_y, %cluster_z)}"
                    " blocks in (%grid_x, %grid_y, %grid_z) threads in (%block_x, %block_y, %block_z)");
    const Type *size = accept(p, ":") ? parse_type(p) : index_type(parser_context(p));
    for (int i = 0; i < 3 * LEVEL_COUNT; i++) set_type(p, levels[i / 3].slots[i % 3], size);
    parse_format(p, "{dynamic_shared_memory_size %shared_size}");
    if (accept(p, "args")) {
        expect(p, "(");
        for (bool more = !next_is(p, ")"); more; more = accept(p, ",")) {
            Operand argument = parse_operand(p);
            expect(p, ":");
            add_operand(p, "arguments", argument, parse_type(p));
        }
        expect(p, ")");
    }
    parse_format(p, "{attrs}");
}

static void print_launch_func(Printer *p, const Op *op) {
    print_tokens(p, op);
    print_format(p, op,
                 "{<%stream : type(stream)>} #kernel {clusters in (%cluster_x, %cluster_y, %cluster_z)}"
                 " blocks in (%grid_x, %grid_y, %grid_z) threads in (%block_x, %block_y, %block_z) ");
    if (op_value(op, "grid_x")->type->kind != TYPE_INDEX) print_format(p, op, ": type(grid_x)");
    print_format(p, op, " {dynamic_shared_memory_size %shared_size} ");
    Uses arguments = op_group(op, "arguments");
    for (int i = 0; i < arguments.count; i++) {
        print_string(p, i ? ", " : "args(");
        print_value(p, arguments.at[i].value);
        print_string(p, " : ");
        print_type(p, arguments.at[i].value->type);
    }
    if (arguments.count) print_string(p, ")");
    print_attrs(p, op, "");
}

static bool verify_launch_func(Context *ctx, const Op *op) {
    const Attr *kernel = op_attr(op, "kernel");
    if (kernel->kind != ATTR_SYMBOL) return op_error(ctx, op, "expects a name such as @module::@kernel");
    const Op *module = op;
    while (module->kind != BUILTIN_MODULE) module = op_parent(module);
    if (!op_attr(module, "gpu.container_module"))
        return op_error(ctx, op, "expects the module around it to have the attribute gpu.container_module");
    return check_launch(ctx, op);
}

// The kernel may also lie in a gpu.binary, which has no row.
static bool verify_kernel(Context *ctx, const Op *op, Symbols *symbols) {
    const Attr *name = op_attr(op, "kernel");
    const Op *module = symbol_lookup(symbols, op, intern_attr(ctx, &(Attr){ATTR_SYMBOL, .text = name->text}));
    if (module && !module->kind) return true;
    const Op *kernel = module && module->kind == GPU_MODULE ? symbol_lookup(symbols, op, name) : NULL;
    if (kernel && !kernel->kind) return true;
    if (!kernel || !is_function(kernel) || !op_attr(kernel, "gpu.kernel"))
        return op_error(ctx, op, "refers to %s, which is no kernel of a gpu.module", attr_text(ctx, name));
    return kernel->kind != GPU_FUNC ||
           check_types(ctx, op, "its arguments", types_of_uses(ctx, op_group(op, "arguments")), "the kernel's",
                       function_signature(kernel)->inputs);
}

// (%x, %y, %z) in (%size_x = %a, %size_y = %b, %size_z = %c)
static void parse_level(Parser *p, const Level *level, Argument *arguments) {
    const Type *index = index_type(parser_context(p));
    for (int d = 0; d < 3; d++) {
        expect(p, d ? "," : "(");
        arguments[level->first_id + d] = (Argument){parse_operand(p), index};
    }
    parse_format(p, ") in");
    for (int d = 0; d < 3; d++) {
        expect(p, d ? "," : "(");
        arguments[level->first_size + d] = (Argument){parse_operand(p), index};
        expect(p, "=");
        add_operand(p, level->slots[d], parse_operand(p), index);
    }
    expect(p, ")");
}

static void print_level(Printer *p, const Op *op, const Level *level) {
    Value *const *arguments = op_body(op, 0)->arguments.at;
    print_string(p, " ");
    print_string(p, level->keyword);
    for (int d = 0; d < 3; d++) {
        print_string(p, d ? ", " : "(");
        print_value(p, arguments[level->first_id + d]);
    }
    for (int d = 0; d < 3; d++) {
        print_string(p, d ? ", " : ") in (");
        print_value(p, arguments[level->first_size + d]);
        print_string(p, " = ");
        print_value(p, op_value(op, level->slots[d]));
    }
    print_string(p, ")");
}

static void parse_launch(Parser *p) {
    parse_tokens(p);
    bool with_clusters = next_is(p, "clusters");
    Signature body = {0};
    while (body.arguments.count < position_count(with_clusters))
        array_push(parser_arena(p), &body.arguments, (Argument){0});
    for (int level = with_clusters ? CLUSTERS : BLOCKS; level < LEVEL_COUNT; level++) {
        expect(p, levels[level].keyword);
        parse_level(p, &levels[level], body.arguments.at);
    }
    parse_format(p, "{dynamic_shared_memory_size %shared_size} {module(#module)} {function(#function)}");
    int shared = accept(p, "workgroup") ? parse_parameters(p, &body, "workgroup_attrib_attrs").count : 0;
    if (accept(p, "private")) parse_parameters(p, &body, "private_attrib_attrs");
    set_attr(p, "workgroup_attributions", i64_attr(parser_context(p), shared));
    parse_region(p, (Arguments){body.arguments.at, body.arguments.count});
    parse_format(p, "{attrs}");
}

static void print_launch(Printer *p, const Op *op) {
    if (is_async(op) || op_group(op, "tokens").count) print_tokens(p, op);
    for (int level = has_clusters(op) ? CLUSTERS : BLOCKS; level < LEVEL_COUNT; level++)
        print_level(p, op, &levels[level]);
    print_format(p, op, " {dynamic_shared_memory_size %shared_size} {module(#module)} {function(#function)}");
    print_attributions(p, op, position_count(has_clusters(op)));
    print_string(p, " ");
    print_region(p, &op_regions(op)[0], SHOW_TERMINATOR);
    print_attrs(p, op, "workgroup_attributions workgroup_attrib_attrs private_attrib_attrs");
}

static bool verify_launch(Context *ctx, const Op *op) {
    const Block *body = op_body(op, 0);
    int positions = position_count(has_clusters(op));
    if (!body || body->arguments.count < positions)
        return op_error(ctx, op, "expects a body with at least %d arguments", positions);
    for (int i = 0; i < positions; i++)
        if (!check_type(ctx, op, "its positions and sizes", body->arguments.at[i]->type, index_type(ctx))) return false;
    return check_launch(ctx, op) && check_attributions(ctx, op, positions);
}

static bool verify_launch_exits(Context *ctx, const Op *op) {
    for_each_block (block, &op_regions(op)[0])
        if (block->last->kind && block->last->kind != GPU_TERMINATOR && !block->last->successor_count)
            return op_error(ctx, op, "expects each block to end in a branch or in gpu.terminator");
    return true;
}

#define ASYNC_SYNTAX .parse = parse_async_op, .print = print_async_op
#define SIZES(type, same)                                                                                              \
    "%grid_x: " type ", %grid_y: " same ", %grid_z: " same ", %block_x: " same ", %block_y: " same ", %block_z: " same \
    ", %cluster_x?: " same ", %cluster_y?: " same ", %cluster_z?: " same ", %shared_size?: i32"

// clang-format off
const OpDef gpu_host_ops[] = {
    {"gpu.wait", GPU_WAIT, 0, "%tokens* -> %asyncToken?", ASYNC_SYNTAX, .verify = check_tokens},
    {"gpu.alloc", GPU_ALLOC, NAMED_RESULTS,
     "%tokens*, %dynamic_sizes*: index, %symbols*: index, #hostShared?: unit -> %memref: memref, %asyncToken?",
     ASYNC_SYNTAX, .verify = verify_alloc},
    {"gpu.dealloc", GPU_DEALLOC, 0, "%tokens*, %base: memref -> %asyncToken?", ASYNC_SYNTAX, .verify = check_tokens},
    {"gpu.memcpy", GPU_MEMCPY, 0,
     "%tokens*, %dest: memref, %source: memref -> %asyncToken?", ASYNC_SYNTAX, .verify = verify_memcpy},
    {"gpu.memset", GPU_MEMSET, 0,
     "%tokens*, %dest: memref, %value -> %asyncToken?", ASYNC_SYNTAX, .verify = verify_memset},
    {"gpu.host_register", GPU_HOST_REGISTER, 0, "%base: unranked", "%base {attrs} : type(base)"},
    {"gpu.host_unregister", GPU_HOST_UNREGISTER, 0, "%base: unranked", "%base {attrs} : type(base)"},

    {"gpu.launch_func", GPU_LAUNCH_FUNC, 0,
     "%tokens*, " SIZES("index|i32|i64", "type(grid_x)") ", %arguments*, %stream?, #kernel: any -> %asyncToken?",
     .parse = parse_launch_func, .print = print_launch_func,
     .verify = verify_launch_func, .verify_symbols = verify_kernel},
    {"gpu.launch", GPU_LAUNCH, AFFINE_SCOPE,
     "%tokens*, " SIZES("index", "index") ", #module?: symbol, #function?: symbol, $body -> %asyncToken?",
     .parse = parse_launch, .print = print_launch, .verify = verify_launch, .verify_regions = verify_launch_exits},
    {"gpu.terminator", GPU_TERMINATOR, PURE | TERMINATOR, "", "{attrs}", .parents = {GPU_LAUNCH}},
    {0},
};
// clang-format on
