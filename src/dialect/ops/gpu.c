// The gpu dialect: modules, kernels, and where a thread stands in its grid. What threads do together is in gpu_group.c.
#include "dialect/dialects.h"
#include "dialect/enums.h"
#include "dialect/function.h"
#include "dialect/signature.h"

const EnumDef gpu_dimension = {"gpu.dim", ENUM_SPACED, "x y z"};
const EnumDef gpu_address_space = {"gpu.address_space", ENUM_ANGLED, "global=1 workgroup private"};

static bool verify_module(Context *ctx, const Op *op) {
    const Attr *targets = op_attr(op, "targets");
    if (targets && !targets->elements.count) return op_error(ctx, op, "expects at least one target in its list");
    return check_count(ctx, op, "arguments of its body", op_body(op, 0)->arguments.count, 0);
}

// gpu.func @name(%a: f32) workgroup(%b: memref<8xf32, 3>) private(%c: memref<2xf32, 5>) kernel {...}
static void parse_func(Parser *p) {
    Context *ctx = parser_context(p);
    Loc loc = parser_loc(p);
    const Attr *name = next_is(p, "@") ? parse_attr(p) : NULL;
    if (!name || name->elements.count) parse_error(p, loc, "expected the function's name");
    set_attr(p, "sym_name", string_attr(ctx, name->text));
    Signature signature = parse_signature(p, false);
    set_attr(p, "function_type", type_attr(ctx, function_type(ctx, signature.inputs, signature.results)));
    int shared = accept(p, "workgroup") ? parse_parameters(p, &signature, "workgroup_attrib_attrs").count : 0;
    int own = accept(p, "private") ? parse_parameters(p, &signature, "private_attrib_attrs").count : 0;
    if (signature.is_variadic || signature.arguments.count != signature.inputs.count + shared + own)
        parse_error(p, loc, "expected a name for each argument of a gpu.func");
    set_attr(p, "workgroup_attributions", i64_attr(ctx, shared));
    if (accept(p, "kernel")) set_attr(p, "gpu.kernel", unit_attr(ctx));
    parse_format(p, "{attributes}");
    parse_region(p, (Arguments){signature.arguments.at, signature.arguments.count});
}

static void print_memories(Printer *p, const char *keyword, Values memories, const Attr *attrs) {
    for (int i = 0; i < memories.count; i++) {
        print_string(p, i ? ", " : keyword);
        print_value(p, memories.at[i]);
        print_string(p, " : ");
        print_type(p, memories.at[i]->type);
        print_entry_attrs(p, attrs, i);
    }
    if (memories.count) print_string(p, ")");
}

void print_attributions(Printer *p, const Op *op, int first) {
    const Block *body = op_body(op, 0);
    int shared = (int)op_int(op, "workgroup_attributions"), own = body->arguments.count - first - shared;
    if (!shared && !own) return;
    Value *const *memories = body->arguments.at + first;
    print_memories(p, " workgroup(", (Values){memories, shared}, op_attr(op, "workgroup_attrib_attrs"));
    print_memories(p, " private(", (Values){memories + shared, own}, op_attr(op, "private_attrib_attrs"));
}

static void print_func(Printer *p, const Op *op) {
    const Type *type = function_signature(op);
    const Block *body = op_body(op, 0);
    print_string(p, " ");
    print_attr(p, intern_attr(printer_context(p), &(Attr){ATTR_SYMBOL, .text = symbol_name(op)}));
    print_signature(p, op, body, type->inputs, type->results, false);
    print_attributions(p, op, type->inputs.count);
    if (function_is_kernel(op)) print_string(p, " kernel");
    print_attrs_with_keyword(p, op,
                             "sym_name function_type arg_attrs res_attrs gpu.kernel workgroup_attributions "
                             "workgroup_attrib_attrs private_attrib_attrs");
    print_optional_body(p, op);
}

static bool check_memory(Context *ctx, const Op *op, const Type *type, GpuAddressSpace wanted) {
    const Attr *space = type->memory_space;
    bool is_elsewhere = space && space->enumeration == &gpu_address_space && space->bits != wanted;
    if (type->kind == TYPE_MEMREF && type->rank != UNRANKED && !is_elsewhere) return true;
    return op_error(ctx, op, "expects a memref in %s memory, but found %s",
                    wanted == GPU_SPACE_WORKGROUP ? "workgroup" : "private", type_text(ctx, type));
}

bool check_attributions(Context *ctx, const Op *op, int first) {
    const Block *body = op_body(op, 0);
    int64_t shared = op_int(op, "workgroup_attributions"), extra = body->arguments.count - first;
    if (shared < 0 || shared > extra) return check_count(ctx, op, "workgroup memories", extra, shared);
    for (int i = 0; i < extra; i++)
        if (!check_memory(ctx, op, body->arguments.at[first + i]->type,
                          i < shared ? GPU_SPACE_WORKGROUP : GPU_SPACE_PRIVATE))
            return false;
    return true;
}

static bool verify_func(Context *ctx, const Op *op) {
    static const char *const sizes[] = {"known_block_size", "known_grid_size", "known_cluster_size"};
    for (int i = 0; i < COUNT_OF(sizes); i++)
        if (op_attr(op, sizes[i]) && op_ints(op, sizes[i]).count != 3)
            return op_error(ctx, op, "expects 3 numbers in %s, but found %d", sizes[i], op_ints(op, sizes[i]).count);
    const Block *body = op_body(op, 0);
    if (!body) return op_error(ctx, op, "expects a body with at least one block");
    if (!verify_function(ctx, op)) return false;
    const Type *type = function_signature(op);
    if (function_is_kernel(op) && type->results.count)
        return op_error(ctx, op, "is a kernel, so it cannot have results");
    return check_attributions(ctx, op, type->inputs.count);
}

// %thread_id_x
static void name_position(Buffer *name, const Value *result) {
    put_format(name, "%s_%c", op_def(result->op)->name + strlen("gpu."), "xyz"[op_int(result->op, "dimension")]);
}

static bool verify_dynamic_shared_memory(Context *ctx, const Op *op) {
    const Type *type = op_result(op, 0)->type;
    const Attr *workgroup = enum_case_attr(ctx, &gpu_address_space, GPU_SPACE_WORKGROUP);
    if (type->shape[0] == DYNAMIC && type->memory_space == workgroup) return true;
    return op_error(ctx, op, "expects a memref<?xi8, #gpu.address_space<workgroup>>, but found %s",
                    type_text(ctx, type));
}

#define BOUNDED_NUMBER "#upper_bound?: index -> %result: index"
#define WARP_COUNT BOUNDED_NUMBER, "{upper_bound #upper_bound} {attrs} : type(result)"
#define POSITION                                                                                                       \
    "#dimension: gpu.dim, #upper_bound?: index -> %result: index", "` `#dimension {upper_bound #upper_bound} {attrs}", \
        .name_result = name_position

// clang-format off
const OpDef gpu_ops[] = {
    {"gpu.module", GPU_MODULE, ISOLATED | SYMBOL | SYMBOL_TABLE | SINGLE_BLOCK | NO_TERMINATOR | GRAPH_REGION,
     "#sym_name: name, #targets?: array, #offloadingHandler?: any, $body",
     "#sym_name {<#offloadingHandler>} {#targets} {attributes} $body", .verify = verify_module},
    // MLIR keeps its name, `gpu.kernel` and `workgroup_attributions` among the discardable attributes.
    {"gpu.func", GPU_FUNC, ISOLATED | SYMBOL | AFFINE_SCOPE,
     SIGNATURE_SLOTS ", #workgroup_attrib_attrs?: [dictionary], #private_attrib_attrs?: [dictionary],"
     " #known_block_size?: i32-array, #known_grid_size?: i32-array, #known_cluster_size?: i32-array, $body",
     .parents = {GPU_MODULE}, .parse = parse_func, .print = print_func, .verify = verify_func},
    {"gpu.return", GPU_RETURN, PURE | TERMINATOR,
     "%operands*",
     "{attrs} {%operands : type(operands)}", .parents = {GPU_FUNC}, .verify = verify_return},
    {"gpu.thread_id", GPU_THREAD_ID, PURE, POSITION},
    {"gpu.block_id", GPU_BLOCK_ID, PURE, POSITION},
    {"gpu.block_dim", GPU_BLOCK_DIM, PURE, POSITION},
    {"gpu.grid_dim", GPU_GRID_DIM, PURE, POSITION},
    {"gpu.global_id", GPU_GLOBAL_ID, PURE, POSITION},
    {"gpu.lane_id", GPU_LANE_ID, PURE, BOUNDED_NUMBER, "{upper_bound #upper_bound} {attrs}"},
    {"gpu.subgroup_id", GPU_SUBGROUP_ID, PURE, WARP_COUNT},
    {"gpu.subgroup_size", GPU_SUBGROUP_SIZE, PURE, WARP_COUNT},
    {"gpu.num_subgroups", GPU_NUM_SUBGROUPS, PURE, WARP_COUNT},
    {"gpu.dynamic_shared_memory", GPU_DYNAMIC_SHARED_MEMORY, PURE,
     "-> %result: memref<_ x i8>",
     "{attrs} : type(result)", .verify = verify_dynamic_shared_memory},
    {"gpu.printf", GPU_PRINTF, WRITES,
     "#format: string, %arguments*: anyint|index|float",
     "#format {attrs}{, %arguments : type(arguments)}"},
    {0},
};
// clang-format on
