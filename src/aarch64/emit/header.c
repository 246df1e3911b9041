// The C header: a declaration of each public function, by the rules of lower/flow/convention.h.
//
//   func.func @f(%m: memref<?xf32>, %n: i32) -> f32      float f(const float *m_allocated, const float *m_aligned,
//                                                                ..., int32_t n);
#include "aarch64/aarch64.h"
#include "aarch64/emit/names.h"
#include "aarch64/emit/written.h"
#include "aarch64/target.h"
#include "dialect/function.h"
#include "dialect/memory.h"
#include "ir/symbol.h"
#include "lower/flow/convention.h"
#include "text/spelling.h"

typedef struct {
    Context *ctx;
    Arena *arena;
    const A64Options *options;
    LirTarget target;
    Op *function;
    Buffer types, functions;
    Table names; // that those declare
    Table written;
    bool uses_neon, uses_sve;
    bool has_bare_pointers; // in the declaration at hand
    Table parameters;       // the names that it has so far
} A64Header;

// False if the name is there already.
static bool add_name(A64Header *h, Table *names, Text name) {
    if (table_find_named(names, hash_text(name), name)) return false;
    table_add(h->arena, names, hash_text(name), COPY_ARRAY(h->arena, Text, &name, 1));
    return true;
}

static void claim_name(A64Header *h, Text name) {
    if (!add_name(h, &h->names, name))
        op_fail(h->ctx, h->function, "needs the name %s, which the header has already", name.at);
}

static Passing passing(const A64Header *h, const Type *type) {
    return passing_of(&h->target, h->has_bare_pointers, type);
}

// Such as "int8" or "float32", from which the names of scalar, Neon and SVE types are all made.
static const char *lane_name(A64Header *h, const Type *lane, int bits) {
    // C has no small floats, so it gets their bits.
    if (has_small_floats(lane)) return arena_printf(h->arena, "uint%d", (int)max64(bits, 8)).at;
    bool is_float_lane = lane->kind == TYPE_FLOAT;
    if (!has_bits(lane))
        op_fail(h->ctx, h->function, "uses the type %s, which cannot be compiled", type_text(h->ctx, lane));
    h->uses_neon |= is_float_lane && lane->width == 16;
    if (is_float(lane, FLOAT_BF16)) return "bfloat16";
    if (is_float_lane) return arena_printf(h->arena, "float%d", lane->width).at;
    return arena_printf(h->arena, "%s%d", lane->signedness == UNSIGNED ? "uint" : "int", (int)max64(bits, 8)).at;
}

static const char *scalar_name(A64Header *h, const Type *type) {
    if (type->kind == TYPE_POINTER || type->kind == TYPE_FUNCTION) return "void *";
    if (is_integer(type, 1)) return "bool ";
    if (is_float(type, FLOAT_F32)) return "float ";
    if (is_float(type, FLOAT_F64)) return "double ";
    return arena_printf(h->arena, "%s_t ", lane_name(h, type, (int)next_power_of_two((uint64_t)type->width))).at;
}

static const char *element_name(A64Header *h, const Type *memref) { return scalar_name(h, scalar_of(memref->element)); }

// Of a type that is passed in a register. It ends in a space or a star.
static const char *register_name(A64Header *h, const Type *type) {
    if (type->kind == TYPE_MEMREF) return arena_printf(h->arena, "%s*", element_name(h, type)).at;
    if (!is_vector(type)) return scalar_name(h, type);
    const Type *lane = type->element;
    if (!type->scalable) {
        h->uses_neon = true;
        return arena_printf(h->arena, "%sx%d_t ", lane_name(h, lane, lane->width), (int)type->lanes).at;
    }
    h->uses_sve = true;
    if (is_integer(lane, 1)) return "svbool_t ";
    return arena_printf(h->arena, "sv%s_t ", lane_name(h, lane, (int)min64(128 / type->lanes, 64))).at;
}

static const char *descriptor_name(A64Header *h, const Type *memref) {
    const char *element = element_name(h, memref);
    Text name = memref->rank == UNRANKED
                    ? text_of("vrw_unranked_memref")
                    : arena_printf(h->arena, "vrw_memref_%dd_%.*s", memref->rank, (int)strcspn(element, "_ "), element);
    if (!add_name(h, &h->names, name)) return name.at;

    put_format(&h->types, "#ifndef %s_defined\n#define %s_defined\ntypedef struct {\n", name.at, name.at);
    if (memref->rank == UNRANKED)
        put_string(&h->types, "    int64_t rank;\n    void *descriptor;\n");
    else
        put_format(&h->types, "    %s*allocated;\n    %s*aligned;\n    int64_t offset;\n", element, element);
    if (memref->rank > 0) put_format(&h->types, "    int64_t sizes[%d], strides[%d];\n", memref->rank, memref->rank);
    put_format(&h->types, "} %s;\n#endif\n\n", name.at);
    return name.at;
}

// What a value is written through a pointer as; for a vector that has no register, what each of its lanes is.
static const char *stored_name(A64Header *h, const Type *type) {
    switch (passing(h, type)) {
    case PASS_IN_REGISTER: return register_name(h, type);
    case PASS_AS_WORDS: return arena_printf(h->arena, "%s ", descriptor_name(h, type)).at;
    default: return scalar_name(h, type->element);
    }
}

// Parameters

// The source's name, as far as C allows: %lhs.tile gives lhs_tile, and a first argument %0 gives arg0.
static const char *stem_of(A64Header *h, const Value *argument) {
    Text name = name_in_source(h->ctx, argument);
    char *stem = COPY_ARRAY(h->arena, char, arena_text(h->arena, name).at, name.count + 1);
    for (char *sign = strpbrk(stem, "$.-"); sign; sign = strpbrk(sign, "$.-")) *sign = '_';
    return is_c_identifier(text_of(stem)) ? stem : arena_printf(h->arena, "arg%d", argument->index).at;
}

// `type` ends in a space or a star.
static void put_parameter(A64Header *h, bool starts_line, const char *type, const char *stem, const char *suffix) {
    bool is_first = !h->parameters.count;
    if (!is_first) put_char(&h->functions, ',');
    put_string(&h->functions, is_first || starts_line ? "\n    " : " ");

    Text name = arena_printf(h->arena, "%s%s", stem, suffix);
    if (is_unfit_for_parameter(h->arena, name.at)) name = arena_printf(h->arena, "arg_%s", name.at);
    while (!add_name(h, &h->parameters, name)) name = arena_printf(h->arena, "%s_%u", name.at, h->parameters.count);
    put_format(&h->functions, "%s%s", type, name.at);
}

static const char *pointer_to(A64Header *h, const char *type, bool is_const) {
    if (!is_const) return arena_printf(h->arena, "%s*", type).at;
    return arena_printf(h->arena, strchr(type, '*') ? "%sconst *" : "const %s*", type).at;
}

// Of a memref's elements, or what an !llvm.ptr points to.
static const char *pointer_to_memory(A64Header *h, const Value *memory) {
    const char *element = memory->type->kind == TYPE_MEMREF ? element_name(h, memory->type) : "void ";
    return pointer_to(h, element, !may_be_written(&h->written, memory));
}

static void put_memref_words(A64Header *h, const Value *memref, const char *stem) {
    int rank = memref->type->rank;
    if (rank == UNRANKED) {
        put_parameter(h, true, "int64_t ", stem, "_rank");
        put_parameter(h, false, "void *", stem, "_descriptor");
        return;
    }
    const char *pointer = pointer_to_memory(h, memref);
    put_parameter(h, true, pointer, stem, "_allocated");
    put_parameter(h, false, pointer, stem, "_aligned");
    put_parameter(h, false, "int64_t ", stem, "_offset");
    for (int d = 0; d < rank; d++) put_parameter(h, !d, "int64_t ", stem, arena_printf(h->arena, "_size%d", d).at);
    for (int d = 0; d < rank; d++) put_parameter(h, false, "int64_t ", stem, arena_printf(h->arena, "_stride%d", d).at);
}

// Where a sender extends narrow integers, C must extend one that is marked `llvm.zeroext` with zeros too.
static const char *passed_name(A64Header *h, const Type *type, const Attr *zeroext) {
    bool is_narrow = type->kind == TYPE_INTEGER && type->width > 1 && type->width <= 16;
    if (!zeroext || !is_narrow || !h->target.extends_narrow_integers) return stored_name(h, type);
    return type->width <= 8 ? "uint8_t " : "uint16_t ";
}

static void put_argument(A64Header *h, const Value *argument, bool is_c_interface) {
    const Type *type = argument->type;
    const char *stem = stem_of(h, argument);
    const Attr *zeroext = function_argument_attr(h->function, argument->index, "llvm.zeroext");
    Passing how = passing(h, type);
    if (how == PASS_AS_WORDS && !is_c_interface)
        put_memref_words(h, argument, stem);
    else if (how != PASS_IN_REGISTER)
        put_parameter(h, true, pointer_to(h, stored_name(h, type), true), stem, "");
    else if (type->kind == TYPE_MEMREF || type->kind == TYPE_POINTER)
        put_parameter(h, true, pointer_to_memory(h, argument), stem, "");
    else
        put_parameter(h, true, passed_name(h, type, zeroext), stem, "");
}

// Declarations

static void put_type(A64Header *h, Buffer *out, const Type *type) {
    put_escaped(out, text_of(type_text(h->ctx, type)));
}

// With an argument to a line, if it is long.
static void put_signature_comment(A64Header *h, const Type *signature) {
    enum { LONGEST_LIST = 80 };
    Value *const *arguments = op_body(h->function, 0)->arguments.at;
    Text *items = NEW_ARRAY(h->arena, Text, signature->inputs.count);
    int64_t length = 0;
    for (int i = 0; i < signature->inputs.count; i++) {
        Text name = name_in_source(h->ctx, arguments[i]);
        if (!name.count) name = arena_printf(h->arena, "arg%d", i);
        Buffer item = {h->arena};
        put_format(&item, "%%%.*s: ", TEXT_ARG(name));
        put_type(h, &item, arguments[i]->type);
        items[i] = buffer_text(&item);
        length += items[i].count;
    }

    Buffer *out = &h->functions;
    bool is_long = length > LONGEST_LIST;
    put_format(out, "// %.*s @%.*s(", TEXT_ARG(op_name(h->function)), TEXT_ARG(symbol_name(h->function)));
    for (int i = 0; i < signature->inputs.count; i++) {
        if (i) put_string(out, is_long ? "," : ", ");
        if (is_long) put_string(out, "\n//     ");
        put_text(out, items[i]);
    }
    put_char(out, ')');

    Types results = signature->results;
    if (results.count) put_string(out, results.count > 1 ? " -> (" : " -> ");
    for (int i = 0; i < results.count; i++) {
        if (i) put_string(out, ", ");
        put_type(h, out, results.at[i]);
    }
    put_string(out, results.count > 1 ? ")\n" : "\n");
}

// What the C interface writes its results to.
static void put_result_struct(A64Header *h, Text name, Types results) {
    claim_name(h, arena_printf(h->arena, "%s_results", name.at));
    Buffer members = {h->arena};
    for (int i = 0; i < results.count; i++) {
        const Type *type = results.at[i];
        if (type->scalable)
            op_fail(h->ctx, h->function, "returns a scalable vector in a struct, which C cannot declare");
        put_format(&members, "    %sresult%d", stored_name(h, type), i);
        if (passing(h, type) == PASS_BY_POINTER) put_format(&members, "[%lld]", (long long)type->lanes);
        put_string(&members, ";\n");
    }
    put_format(&h->functions, "typedef struct {\n%s} %s_results;\n", buffer_text(&members).at, name.at);
}

static void put_declaration(A64Header *h, Text name, const Type *signature, bool is_c_interface) {
    Types results = signature->results;
    h->has_bare_pointers = (h->options->bare_pointers || function_has_bare_pointers(h->function)) && !is_c_interface;
    bool through_pointers = returns_through_pointers(&h->target, h->has_bare_pointers, signature);
    bool as_struct = through_pointers && is_c_interface && results.count > 1;
    if (is_c_interface) claim_name(h, arena_printf(h->arena, "_mlir_ciface_%s", name.at));
    if (as_struct) put_result_struct(h, name, results);

    const char *returned = "void ";
    if (results.count && !through_pointers)
        returned = passed_name(h, results.at[0], function_result_attr(h->function, 0, "llvm.zeroext"));
    put_format(&h->functions, "%s%s%s(", returned, is_c_interface ? "_mlir_ciface_" : "", name.at);
    h->parameters = (Table){0};
    if (as_struct) put_parameter(h, true, arena_printf(h->arena, "%s_results *", name.at).at, "results", "");
    for (int i = 0; through_pointers && !as_struct && i < results.count; i++) {
        const char *pointer = pointer_to(h, stored_name(h, results.at[i]), false);
        put_parameter(h, true, pointer, "result", arena_printf(h->arena, "%d", i).at);
    }
    const Block *body = op_body(h->function, 0);
    for (int i = 0; i < signature->inputs.count; i++) put_argument(h, body->arguments.at[i], is_c_interface);
    put_string(&h->functions, h->parameters.count ? ");\n" : "void);\n");
}

static void declare_function(void *user, Op *op) {
    A64Header *h = user;
    if (!is_function(op) || !function_is_defined(op) || text_is(symbol_name(op), "main")) return;
    bool has_public_twin = function_has_c_interface(op) && symbol_is_public(op);
    if (!function_is_public(op) && !has_public_twin) return;
    if (op_parent(op)->kind == GPU_MODULE) op_fail(h->ctx, op, "is for a GPU, and a header declares AArch64 code");
    const char *suffix = h->options->symbol_suffix ? h->options->symbol_suffix : "";
    Text name = arena_printf(h->arena, "%.*s%s", TEXT_ARG(symbol_name(op)), suffix);
    if (!is_c_identifier(symbol_name(op)) || is_reserved_in_c(h->arena, name.at))
        op_fail(h->ctx, op, "has a name that C or C++ cannot declare; rename it, or make it private");
    h->function = op;
    claim_name(h, name);
    put_signature_comment(h, function_signature(op));
    if (function_is_public(op)) put_declaration(h, name, function_signature(op), false);
    if (function_has_c_interface(op)) put_declaration(h, name, function_signature(op), true);
    put_char(&h->functions, '\n');
}

void a64_write_header(Context *ctx, Op *module, const A64Options *options, Buffer *out) {
    Arena *arena = &ctx->scratch;
    ArenaMark mark = arena_mark(arena);
    const A64Platform *platform = options->platform;
    A64Header h = {ctx, arena, options, .types = {arena}, .functions = {arena}};
    h.target = a64_target(platform, a64_cpu_named(platform->default_cpu), 0).lir;
    h.written = find_written_memory(arena, module);
    op_walk(module, declare_function, &h);
    // GCC warns of #pragma once where a header is compiled alone. Only headers that declare the same share a guard.
    unsigned long long guard = hash_text(buffer_text(&h.functions));
    put_format(out, "// Written by vrw-opt.\n#ifndef VRW_%016llX\n#define VRW_%016llX\n\n", guard, guard);
    put_string(out, "#include <stdbool.h>\n#include <stdint.h>\n");
    if (h.uses_neon) put_string(out, "#include <arm_neon.h>\n");
    if (h.uses_sve) put_string(out, "#include <arm_sve.h>\n");
    put_string(out, "\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n");
    put_text(out, buffer_text(&h.types));
    put_text(out, buffer_text(&h.functions));
    put_string(out, "#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
    arena_release(arena, mark);
}
