// The llvm dialect's functions, calls and branches, and the types of its functions and arrays.
// A function's type is opaque, but has `inputs` and `results` beside its spelling; void is no result.
#include <stdlib.h>

#include "dialect/dialects.h"
#include "dialect/function.h"
#include "dialect/llvm.h"
#include "dialect/signature.h"

// clang-format off
const EnumDef llvm_linkage = {"llvm.linkage", ENUM_ANGLED,
    "external available_externally linkonce linkonce_odr weak weak_odr appending internal private extern_weak common"};
const EnumDef llvm_visibility = {"llvm.visibility", ENUM_I64, "default hidden protected"};
const EnumDef llvm_unnamed_addr = {"llvm.unnamed_addr", ENUM_I64, "named local_unnamed_addr unnamed_addr"};
const EnumDef llvm_tail_call = {"llvm.tailcallkind", ENUM_ANGLED, "none tail musttail notail"};
const EnumDef llvm_convention = {"llvm.cconv", ENUM_ANGLED,
    "ccc fastcc=8 coldcc cc_10 cc_11 anyregcc=13 preserve_mostcc preserve_allcc swiftcc cxx_fast_tlscc tailcc "
    "cfguard_checkcc swifttailcc x86_stdcallcc=64 x86_fastcallcc arm_apcscc arm_aapcscc arm_aapcs_vfpcc msp430_intrcc "
    "x86_thiscallcc ptx_kernelcc ptx_devicecc spir_funccc=75 spir_kernelcc intel_ocl_bicc x86_64_sysvcc win64cc "
    "x86_vectorcallcc hhvmcc hhvm_ccc x86_intrcc avr_intrcc avr_signalcc avr_builtincc amdgpu_vscc amdgpu_gscc "
    "amdgpu_pscc amdgpu_cscc amdgpu_kernelcc x86_regcallcc amdgpu_hscc msp430_builtincc amdgpu_lscc amdgpu_escc "
    "aarch64_vectorcallcc aarch64_sve_vectorcallcc wasm_emscripten_invokecc amdgpu_gfxcc m68k_intrcc"};
// clang-format on

// The types

bool is_llvm_function_type(const Type *type) {
    return type->kind == TYPE_OPAQUE && text_starts_with(type->spelling, "!llvm.func<");
}

static bool is_variadic(const Type *function) {
    return !memcmp(function->spelling.at + function->spelling.count - strlen("...)>"), "...", strlen("..."));
}

static const char *const opaque_names[] = {"struct",   "target", "func",      "void",   "token",
                                           "metadata", "label",  "ppc_fp128", "x86_amx"};

static bool is_known_name(const char *text) {
    Text name = {text, (int)strcspn(text, "<")};
    for (int i = 0; i < COUNT_OF(opaque_names); i++)
        if (text_is(name, opaque_names[i])) return true;
    return text_is(name, "ptr") || text_is(name, "array");
}

// Within a type of this dialect, the other types that it is known to have go without their prefix.
static void put_nested_type(Context *ctx, Buffer *out, const Type *type) {
    const char *text = type_text(ctx, type);
    bool drops_prefix = text_starts_with(text_of(text), "!llvm.") && is_known_name(text + strlen("!llvm."));
    put_string(out, drops_prefix ? text + strlen("!llvm.") : text);
}

static bool is_opaque_name(Parser *p) {
    for (int i = 0; i < COUNT_OF(opaque_names); i++)
        if (next_is(p, opaque_names[i])) return true;
    return false;
}

static const Type *parse_array_type(Parser *p);

static const Type *parse_nested_type(Parser *p) {
    if (accept(p, "ptr")) return parse_pointer(p);
    if (accept(p, "array")) return parse_nested(p, parse_array_type);
    if (!is_opaque_name(p)) return parse_type(p);
    Buffer text = {parser_arena(p)};
    put_string(&text, "!llvm.");
    put_text(&text, parse_keyword(p));
    if (next_is(p, "<")) put_text(&text, parse_angled_text(p));
    return intern_type(parser_context(p), &(Type){TYPE_OPAQUE, .spelling = buffer_text(&text)});
}

const Type *llvm_array_type(Context *ctx, int64_t count, const Type *element) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    Buffer text = {&ctx->scratch};
    put_format(&text, "!llvm.array<%lld x ", (long long)count);
    put_nested_type(ctx, &text, element);
    put_char(&text, '>');
    Type key = {TYPE_OPAQUE, .element = element, .rank = 1, .shape = &count, .spelling = buffer_text(&text)};
    const Type *type = intern_type(ctx, &key);
    arena_release(&ctx->scratch, mark);
    return type;
}

// <4 x f32>
static const Type *parse_array_type(Parser *p) {
    expect(p, "<");
    Loc loc = parser_loc(p);
    int64_t count = parse_int(p);
    if (count < 0) parse_error(p, loc, "expected the size of an array");
    expect(p, "x");
    const Type *element = parse_nested_type(p);
    expect(p, ">");
    return llvm_array_type(parser_context(p), count, element);
}

static bool is_void(const Type *type) { return type->kind == TYPE_OPAQUE && text_is(type->spelling, "!llvm.void"); }

static const Type *llvm_function_type(Parser *p, Loc loc, Signature signature) {
    Context *ctx = parser_context(p);
    Types inputs = signature.inputs, results = signature.results;
    if (results.count > 1) parse_error(p, loc, "expected at most one result, found %d", results.count);
    if (results.count && is_void(results.at[0])) results.count = 0;
    Buffer text = {parser_arena(p)};
    put_string(&text, results.count ? "!llvm.func<" : "!llvm.func<void");
    for (int i = -results.count; i < inputs.count; i++) {
        const Type *type = i < 0 ? results.at[0] : inputs.at[i];
        if (!is_llvm_type(type) || is_void(type) || is_llvm_function_type(type))
            parse_error(p, loc, "expected types that LLVM can pass, found %s", type_text(ctx, type));
        if (i >= 0) put_string(&text, i ? ", " : " (");
        put_nested_type(ctx, &text, type);
    }
    if (!inputs.count) put_string(&text, " (");
    if (signature.is_variadic) put_string(&text, inputs.count ? ", ..." : "...");
    put_string(&text, ")>");
    return intern_type(ctx, &(Type){TYPE_OPAQUE, .inputs = inputs, .results = results, .spelling = buffer_text(&text)});
}

// !llvm.func<void (ptr<1>, i32, ...)>
const Type *parse_llvm_type(Parser *p, Text name) {
    if (text_is(name, "llvm.array")) return parse_array_type(p);
    if (!text_is(name, "llvm.func")) return NULL;
    Loc loc = parser_loc(p);
    expect(p, "<");
    const Type *result = parse_nested_type(p);
    Array(const Type *) inputs = {0};
    Signature signature = {.results = {&result, 1}};
    expect(p, "(");
    for (bool more = !next_is(p, ")"); more; more = accept(p, ",")) {
        signature.is_variadic = accept(p, "...");
        if (signature.is_variadic) break;
        const Type *input = parse_nested_type(p);
        array_push(parser_arena(p), &inputs, input);
    }
    expect(p, ")");
    expect(p, ">");
    signature.inputs = (Types){inputs.at, inputs.count};
    return llvm_function_type(p, loc, signature);
}

// Functions

// llvm.func internal @name(%a: i32) -> f32 vscale_range(1, 16) attributes {...} {...}
static void parse_func(Parser *p) {
    Context *ctx = parser_context(p);
    Loc loc = parser_loc(p);
    Signature signature = parse_signature(p, true);
    set_attr(p, "function_type", type_attr(ctx, llvm_function_type(p, loc, signature)));
    if (!slot_attr(p, "unnamed_addr")) set_attr(p, "unnamed_addr", i64_attr(ctx, 0));
    if (accept(p, "vscale_range")) {
        expect(p, "(");
        int least = (int)parse_int(p);
        expect(p, ",");
        int most = (int)parse_int(p);
        expect(p, ")");
        Text text =
            arena_printf(parser_arena(p), "#llvm.vscale_range<minRange = %d : i32, maxRange = %d : i32>", least, most);
        set_attr(p, "vscale_range", intern_attr(ctx, &(Attr){ATTR_OPAQUE, .text = text}));
    }
    parse_format(p, "{comdat(#comdat)} {attributes}");
    parse_optional_body(p, &signature);
}

static void print_func(Printer *p, const Op *op) {
    const Type *type = function_signature(op);
    print_signature(p, op, op_body(op, 0), type->inputs, type->results, is_variadic(type));
    const Attr *range = op_attr(op, "vscale_range");
    const char *at = range && range->kind == ATTR_OPAQUE ? range->text.at : "";
    for (int i = 0; i < 2 && (at = strchr(at, '=')); i++) {
        print_string(p, i ? ", " : " vscale_range(");
        print_int(p, strtoll(++at, NULL, 10));
        if (i) print_string(p, ")");
    }
    print_format(p, op, " {comdat(#comdat)}");
    print_attrs_with_keyword(
        p, op, "sym_name function_type arg_attrs res_attrs linkage visibility_ unnamed_addr CConv vscale_range comdat");
    print_optional_body(p, op);
}

static bool verify_func(Context *ctx, const Op *op) {
    int64_t linkage = op_int(op, "linkage");
    if (linkage == LINKAGE_COMMON) return op_error(ctx, op, "cannot have common linkage");
    if (!op_body(op, 0) && linkage != LINKAGE_EXTERNAL && linkage != LINKAGE_EXTERN_WEAK)
        return op_error(ctx, op, "has no body, so its linkage must be external or extern_weak");
    if (op_attr(op, "no_inline") && op_attr(op, "always_inline"))
        return op_error(ctx, op, "cannot have both no_inline and always_inline");
    if (op_attr(op, "optimize_none") && !op_attr(op, "no_inline"))
        return op_error(ctx, op, "has optimize_none, so it needs no_inline");
    return verify_function(ctx, op);
}

typedef struct {
    const char *name;
    AttrKind value;
    enum { ON_ANY, ON_POINTER, ON_INTEGER } on;
    bool for_results;
} ParameterAttr;

// clang-format off
static const ParameterAttr parameter_attrs[] = {
    {"llvm.noalias", ATTR_UNIT, ON_POINTER, true},       {"llvm.nonnull", ATTR_UNIT, ON_POINTER, true},
    {"llvm.readonly", ATTR_UNIT, ON_POINTER},            {"llvm.readnone", ATTR_UNIT, ON_POINTER},
    {"llvm.writeonly", ATTR_UNIT, ON_POINTER},           {"llvm.nest", ATTR_UNIT, ON_POINTER},
    {"llvm.nocapture", ATTR_UNIT, ON_POINTER},           {"llvm.nofree", ATTR_UNIT, ON_POINTER},
    {"llvm.sret", ATTR_TYPE, ON_POINTER},                {"llvm.byval", ATTR_TYPE, ON_POINTER},
    {"llvm.byref", ATTR_TYPE, ON_POINTER},               {"llvm.inalloca", ATTR_TYPE, ON_POINTER},
    {"llvm.align", ATTR_INTEGER, ON_POINTER, true},      {"llvm.dereferenceable", ATTR_INTEGER, ON_POINTER, true},
    {"llvm.signext", ATTR_UNIT, ON_INTEGER, true},       {"llvm.zeroext", ATTR_UNIT, ON_INTEGER, true},
    {"llvm.noundef", ATTR_UNIT, ON_ANY, true},           {"llvm.inreg", ATTR_UNIT, ON_ANY, true},
    {"llvm.returned", ATTR_UNIT, ON_ANY},                {"llvm.dereferenceable_or_null", ATTR_INTEGER, ON_POINTER, true},
};
// clang-format on

// A type that LLVM lacks, such as a memref, may yet become any type.
bool check_llvm_parameter_attr(Context *ctx, const Op *op, Text name, const Attr *value, const Type *type,
                               bool of_result) {
    static const char *const values[] = {
        [ATTR_UNIT] = "no value", [ATTR_INTEGER] = "an integer", [ATTR_TYPE] = "a type"};
    for (const ParameterAttr *rule = parameter_attrs; rule < parameter_attrs + COUNT_OF(parameter_attrs); rule++) {
        if (!text_is(name, rule->name)) continue;
        if (of_result && !rule->for_results) return op_error(ctx, op, "cannot have %s on a result", rule->name);
        if (value->kind != rule->value)
            return op_error(ctx, op, "expects %s for %s, but found %s", values[rule->value], rule->name,
                            attr_text(ctx, value));
        if (rule->on != ON_ANY && is_llvm_type(type) &&
            type->kind != (rule->on == ON_POINTER ? TYPE_POINTER : TYPE_INTEGER))
            return op_error(ctx, op, "expects %s on %s, but found it on %s", rule->name,
                            rule->on == ON_POINTER ? "a pointer" : "an integer", type_text(ctx, type));
    }
    return true;
}

static bool verify_llvm_return(Context *ctx, const Op *op) {
    return check_llvm_types(ctx, op) && (op_parent(op)->kind == LLVM_GLOBAL || verify_return(ctx, op));
}

static bool verify_cond_br(Context *ctx, const Op *op) {
    return check_llvm_types(ctx, op) && check_branch_weights(ctx, op);
}

// Calls. Without a `callee`, the first operand points to the function.

// llvm.call @f(%a) : (i32) -> f32, or llvm.call %pointer(%a) : !llvm.ptr, (i32) -> f32
static void parse_call(Parser *p) {
    Context *ctx = parser_context(p);
    bool is_indirect = !slot_attr(p, "callee");
    if (is_indirect) add_operand(p, "operands", parse_operand(p), NULL);
    parse_format(p, "(%operands) {vararg(#var_callee_type)} {attrs} :");
    Array(const Type *) types = {0};
    if (is_indirect) {
        const Type *pointer = parse_type(p);
        array_push(parser_arena(p), &types, pointer);
        expect(p, ",");
    }
    Signature signature = parse_signature(p, false);
    for (int i = 0; i < signature.inputs.count; i++) array_push(parser_arena(p), &types, signature.inputs.at[i]);
    set_types(p, "operands", (Types){types.at, types.count});
    set_types(p, "result", signature.results);
    set_attr(p, "op_bundle_sizes", i32_array_attr(ctx, (Ints){0}));
}

static Uses call_arguments(const Op *op) {
    int first = !op_attr(op, "callee");
    return (Uses){op->operands + first, op->operand_count - first};
}

static void print_call(Printer *p, const Op *op) {
    Context *ctx = printer_context(p);
    Uses arguments = call_arguments(op), pointer = {op->operands, op->operand_count - arguments.count};
    if (pointer.count) print_string(p, " ");
    print_values(p, pointer);
    print_string(p, "(");
    print_values(p, arguments);
    print_format(p, op, ") {vararg(#var_callee_type)}");
    print_attrs(p, op, "callee CConv TailCallKind var_callee_type op_bundle_sizes arg_attrs res_attrs");
    print_string(p, " : ");
    print_value_types(p, pointer);
    if (pointer.count) print_string(p, ", ");
    print_signature(p, op, NULL, types_of_uses(ctx, arguments), types_of_results(ctx, op), false);
    if (!op->result_count) print_string(p, " -> ()");
}

static bool verify_call(Context *ctx, const Op *op) {
    const Attr *variadic = op_attr(op, "var_callee_type");
    if (op_group(op, "bundles").count || op_ints(op, "op_bundle_sizes").count)
        return op_error(ctx, op, "has operand bundles, which are not supported");
    if (!op_attr(op, "callee") && (!op->operand_count || op_operand(op, 0)->type->kind != TYPE_POINTER))
        return op_error(ctx, op, "expects a callee, or a pointer as its first operand");
    if (variadic && !(is_llvm_function_type(variadic->type) && is_variadic(variadic->type)))
        return op_error(ctx, op, "expects a variadic function type as vararg, but found %s", attr_text(ctx, variadic));
    return check_llvm_types(ctx, op);
}

static bool check_call(Context *ctx, const Op *op, const Type *callee) {
    Types arguments = types_of_uses(ctx, call_arguments(op));
    if (is_variadic(callee)) {
        if (!op_attr(op, "var_callee_type"))
            return op_error(ctx, op, "calls a variadic function, so it needs vararg(type)");
        arguments.count = (int)min64(arguments.count, callee->inputs.count);
    }
    return check_call_types(ctx, op, arguments, callee);
}

static bool verify_callee(Context *ctx, const Op *op, Symbols *symbols) {
    const Attr *variadic = op_attr(op, "var_callee_type"), *name = op_attr(op, "callee");
    if (variadic && !check_call(ctx, op, variadic->type)) return false;
    const Op *callee = name ? symbol_lookup(symbols, op, name) : NULL;
    if (!name || (callee && !callee->kind)) return true;
    callee = find_function(ctx, op, symbols, "callee", LLVM_FUNC);
    return callee && check_call(ctx, op, function_signature(callee));
}

#define CALL_ATTRS                                                                                                  \
    "#CConv: llvm.cconv = ccc, #memory_effects?: any, #convergent?: unit, #no_unwind?: unit, #will_return?: unit, " \
    "#no_inline?: unit, #always_inline?: unit, #inline_hint?: unit"

// clang-format off
const OpDef llvm_function_ops[] = {
    {"llvm.func", LLVM_FUNC, ISOLATED | SYMBOL | AFFINE_SCOPE,
     "#sym_name: name, #sym_visibility?: string, " SIGNATURE_SLOTS ", " CALL_ATTRS ", #linkage: llvm.linkage = external,"
     " #visibility_: llvm.visibility = default, #unnamed_addr?: llvm.unnamed_addr = named, #dso_local?: unit,"
     " #comdat?: any, #personality?: symbol, #garbageCollector?: string, #passthrough?: array, #section?: string,"
     " #function_entry_count?: i64, #alignment?: i64, #vscale_range?: any, #frame_pointer?: any, #uwtable_kind?: any,"
     " #arm_streaming?: unit, #arm_locally_streaming?: unit, #arm_streaming_compatible?: unit, #arm_new_za?: unit,"
     " #arm_in_za?: unit, #arm_out_za?: unit, #arm_inout_za?: unit, #arm_preserves_za?: unit, #target_cpu?: string,"
     " #tune_cpu?: string, #target_features?: any, #reciprocal_estimates?: string, #prefer_vector_width?: string,"
     " #no_infs_fp_math?: bool, #no_nans_fp_math?: bool, #no_signed_zeros_fp_math?: bool, #fp_contract?: string,"
     " #denormal_fp_math?: string, #denormal_fp_math_f32?: string, #instrument_function_entry?: string,"
     " #instrument_function_exit?: string, #optimize_none?: unit, #vec_type_hint?: any,"
     " #work_group_size_hint?: i32-array, #reqd_work_group_size?: i32-array, #intel_reqd_sub_group_size?: i32, $body",
     "{#linkage} {#visibility_} {#unnamed_addr} {#CConv} #sym_name",
     .parse = parse_func, .print = print_func, .verify = verify_func},
    {"llvm.return", LLVM_RETURN, PURE | TERMINATOR,
     "%operands?",
     "{attrs} {%operands : type(operands)}", .verify = verify_llvm_return},
    {"llvm.call", LLVM_CALL, 0,
     "#callee?: symbol, %operands*, %bundles*, #op_bundle_sizes: i32-array, #op_bundle_tags?: array,"
     " #var_callee_type?: type, #fastmathFlags: llvm.fastmath = none, #TailCallKind: llvm.tailcallkind = none,"
     " #arg_attrs?: [dictionary], #res_attrs?: [dictionary], " CALL_ATTRS ", " ALIAS_ATTRS " -> %result?",
     "{#CConv} {#TailCallKind} {#callee}", .parse = parse_call, .print = print_call,
     .verify = verify_call, .verify_symbols = verify_callee},
    {"llvm.br", LLVM_BR, PURE | TERMINATOR,
     "^dest, #loop_annotation?: any", "^dest {attrs}", .verify = check_llvm_types},
    {"llvm.cond_br", LLVM_COND_BR, PURE | TERMINATOR,
     "%condition: i1, ^true, ^false, #branch_weights?: i32-array, #loop_annotation?: any",
     "%condition {weights(#branch_weights)}, ^true, ^false {attrs}", .verify = verify_cond_br},
    {0},
};
// clang-format on
