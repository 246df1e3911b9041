// Types. Each keeps its text, which is printed as it is unless a map in it may have an alias.
#include "text/printer.h"

static void print_types(Printer *p, Types types) {
    for (int i = 0; i < types.count; i++) {
        if (i) put_string(p->out, ", ");
        print_type(p, types.at[i]);
    }
}

static void print_result_types(Printer *p, Types types) {
    bool is_bare = types.count == 1 && types.at[0]->kind != TYPE_FUNCTION;
    if (!is_bare) put_char(p->out, '(');
    print_types(p, types);
    if (!is_bare) put_char(p->out, ')');
}

static void print_shaped(Printer *p, const char *opening, const Type *type) {
    Buffer *out = p->out;
    put_string(out, opening);
    if (type->rank == UNRANKED) put_string(out, "*x");
    for (int i = 0; i < type->rank; i++) {
        if (is_scalable_dim(type, i)) put_char(out, '[');
        if (type->shape[i] == DYNAMIC)
            put_char(out, '?');
        else
            put_int(out, type->shape[i]);
        put_string(out, is_scalable_dim(type, i) ? "]x" : "x");
    }
    print_type(p, type->element);
    if (type->layout) {
        put_string(out, ", ");
        print_attr(p, type->layout);
    }
    if (type->memory_space) {
        put_string(out, ", ");
        print_nested_attr(p, type->memory_space);
    }
    put_char(out, '>');
}

static void spell_type(Printer *p, const Type *type) {
    static const char *const integers[] = {[SIGNLESS] = "i", [SIGNED] = "si", [UNSIGNED] = "ui"};
    Buffer *out = p->out;
    if (type->spelling.count) {
        put_text(out, type->spelling);
        return;
    }
    switch (type->kind) {
    case TYPE_INTEGER:
        put_string(out, integers[type->signedness]);
        put_int(out, type->width);
        break;
    case TYPE_FLOAT: put_string(out, float_layouts[type->format].name); break;
    case TYPE_INDEX: put_string(out, "index"); break;
    case TYPE_NONE: put_string(out, "none"); break;
    case TYPE_VECTOR: print_shaped(p, "vector<", type); break;
    case TYPE_MEMREF: print_shaped(p, "memref<", type); break;
    case TYPE_TENSOR: print_shaped(p, "tensor<", type); break;
    case TYPE_COMPLEX: print_shaped(p, "complex<", type); break;
    case TYPE_POINTER:
        put_string(out, "!llvm.ptr");
        if (type->address_space) put_format(out, "<%d>", type->address_space);
        break;
    case TYPE_TUPLE:
        put_string(out, "tuple<");
        print_types(p, type->inputs);
        put_char(out, '>');
        break;
    case TYPE_FUNCTION:
        put_char(out, '(');
        print_types(p, type->inputs);
        put_string(out, ") -> ");
        print_result_types(p, type->results);
        break;
    case TYPE_OPAQUE: UNREACHABLE();
    }
}

const char *type_text(Context *ctx, const Type *type) {
    if (type->printed.at) return type->printed.at;
    ArenaMark mark = arena_mark(&ctx->scratch);
    Buffer out = {&ctx->scratch};
    spell_type(&(Printer){ctx, &out}, type);
    ((Type *)type)->printed = arena_text(&ctx->arena, buffer_text(&out));
    arena_release(&ctx->scratch, mark);
    return type->printed.at;
}

void print_type(Printer *p, const Type *type) {
    if (type->has_map || type->inputs.count || type->results.count) {
        spell_type(p, type);
        return;
    }
    if (!type->printed.at) type_text(p->ctx, type);
    put_text(p->out, type->printed);
}
