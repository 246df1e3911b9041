// The C header: a declaration of each public function, by the rules of lower/flow/convention.h.
//
//   func.func @f(%m: memref<?xf32>, %n: i32) -> f32      float f(float *arg0_allocated, float *arg0_aligned, ...,
//                                                                int32_t arg1);
#include "aarch64/aarch64.h"
#include "aarch64/emit/names.h"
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
    bool uses_neon, uses_sve;
    bool has_bare_pointers; // in the declaration at hand
    int parameter_count;
} A64Header;

// False if the header has this name already.
static bool add_name(A64Header *h, Text name) {
    if (table_find_named(&h->names, hash_text(name), name)) return false;
    table_add(h->arena, &h->names, hash_text(name), COPY_ARRAY(h->arena, Text, &name, 1));
    return true;
}

static void claim_name(A64Header *h, Text name) {
    if (!add_name(h, name)) op_fail(h->ctx, h->function, "needs the name %s, which the header has already", name.at);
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
    if (!add_name(h, name)) return name.at;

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

static Buffer *next_parameter(A64Header *h, bool starts_line) {
    bool is_first = h->parameter_count++ == 0;
    if (!is_first) put_char(&h->functions, ',');
    put_string(&h->functions, is_first || starts_line ? "\n    " : " ");
    return &h->functions;
}

static void put_memref_words(A64Header *h, const Type *type, int number) {
    if (type->rank == UNRANKED) {
        put_format(next_parameter(h, true), "int64_t arg%d_rank, void *arg%d_descriptor", number, number);
        return;
    }
    const char *element = element_name(h, type);
    put_format(next_parameter(h, true), "%s*arg%d_allocated, %s*arg%d_aligned, int64_t arg%d_offset", element, number,
               element, number, number);
    for (int d = 0; d < type->rank; d++) put_format(next_parameter(h, !d), "int64_t arg%d_size%d", number, d);
    for (int d = 0; d < type->rank; d++) put_format(next_parameter(h, false), "int64_t arg%d_stride%d", number, d);
}

// Where a sender extends narrow integers, C must extend one that is marked `llvm.zeroext` with zeros too.
static const char *passed_name(A64Header *h, const Type *type, const Attr *zeroext) {
    bool is_narrow = type->kind == TYPE_INTEGER && type->width > 1 && type->width <= 16;
    if (!zeroext || !is_narrow || !h->target.extends_narrow_integers) return stored_name(h, type);
    return type->width <= 8 ? "uint8_t " : "uint16_t ";
}

static void put_arguments(A64Header *h, Types inputs, bool is_c_interface) {
    for (int i = 0; i < inputs.count; i++) {
        const Type *type = inputs.at[i];
        Passing how = passing(h, type);
        const Attr *zeroext = function_argument_attr(h->function, i, "llvm.zeroext");
        if (how == PASS_IN_REGISTER)
            put_format(next_parameter(h, true), "%sarg%d", passed_name(h, type, zeroext), i);
        else if (how == PASS_AS_WORDS && !is_c_interface)
            put_memref_words(h, type, i);
        else
            put_format(next_parameter(h, true), "const %s*arg%d", stored_name(h, type), i);
    }
    put_string(&h->functions, h->parameter_count ? ");\n" : "void);\n");
    h->parameter_count = 0;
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
    if (as_struct) put_format(next_parameter(h, true), "%s_results *results", name.at);
    for (int i = 0; through_pointers && !as_struct && i < results.count; i++)
        put_format(next_parameter(h, true), "%s*result%d", stored_name(h, results.at[i]), i);
    put_arguments(h, signature->inputs, is_c_interface);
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
    if (function_is_public(op)) put_declaration(h, name, function_signature(op), false);
    if (function_has_c_interface(op)) put_declaration(h, name, function_signature(op), true);
    put_char(&h->functions, '\n');
}

void a64_write_header(Context *ctx, Op *module, const A64Options *options, Buffer *out) {
    Arena *arena = &ctx->scratch;
    ArenaMark mark = arena_mark(arena);
    A64Header h = {ctx,
                   arena,
                   options,
                   a64_target(options->platform, options->features.cpu, 0).lir,
                   .types = {arena},
                   .functions = {arena}};
    op_walk(module, declare_function, &h);
    // GCC warns of #pragma once where a header is compiled alone. Only headers that declare the same share a guard.
    unsigned long long guard = hash_text(buffer_text(&h.functions));
    put_format(out, "/* Written by vrw-opt --emit=header. */\n#ifndef VRW_%016llX\n#define VRW_%016llX\n\n", guard,
               guard);
    put_string(out, "#include <stdbool.h>\n#include <stdint.h>\n");
    if (h.uses_neon) put_string(out, "#include <arm_neon.h>\n");
    if (h.uses_sve) put_string(out, "#include <arm_sve.h>\n");
    put_string(out, "\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n");
    put_text(out, buffer_text(&h.types));
    put_text(out, buffer_text(&h.functions));
    put_string(out, "#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
    arena_release(arena, mark);
}
