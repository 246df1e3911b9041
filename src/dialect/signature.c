// Reading, printing and checking the signatures of functions.
#include "dialect/signature.h"

#include "dialect/function.h"
#include "dialect/llvm.h"

// Types that may each be followed by a dictionary.
typedef struct {
    Array(const Type *) types;
    Array(const Attr *) dictionaries;
    bool has_attrs;
} Annotated;

static void parse_annotated(Parser *p, Annotated *list) {
    const Type *type = parse_type(p);
    const Attr *attrs = next_is(p, "{") ? parse_dictionary(p) : NULL;
    list->has_attrs |= attrs && attrs->elements.count;
    array_push(parser_arena(p), &list->types, type);
    array_push(parser_arena(p), &list->dictionaries, attrs);
}

static Types finish_annotated(Parser *p, Annotated *list, const char *attrs_name) {
    Context *ctx = parser_context(p);
    if (list->has_attrs) {
        for (int i = 0; i < list->dictionaries.count; i++)
            if (!list->dictionaries.at[i]) list->dictionaries.at[i] = intern_attr(ctx, &(Attr){ATTR_DICTIONARY});
        set_attr(p, attrs_name, array_attr(ctx, (Attrs){list->dictionaries.at, list->dictionaries.count}));
    }
    return (Types){list->types.at, list->types.count};
}

Types parse_parameters(Parser *p, Signature *signature, const char *attrs_name) {
    Annotated list = {0};
    expect(p, "(");
    bool is_named = next_is(p, "%");
    for (bool more = !next_is(p, ")"); more; more = accept(p, ",")) {
        if (accept(p, "...")) {
            signature->is_variadic = true;
            break;
        }
        Operand name = is_named ? parse_operand(p) : (Operand){0};
        if (is_named) expect(p, ":");
        parse_annotated(p, &list);
        parse_location_of(p, is_named ? name.loc : NO_LOC);
        if (is_named) array_push(parser_arena(p), &signature->arguments, (Argument){name, array_last(&list.types)});
    }
    expect(p, ")");
    return finish_annotated(p, &list, attrs_name);
}

static Types parse_results(Parser *p) {
    if (!next_is(p, "(")) return parse_result_types(p);
    Annotated list = {0};
    expect(p, "(");
    for (bool more = !next_is(p, ")"); more; more = accept(p, ",")) parse_annotated(p, &list);
    expect(p, ")");
    return finish_annotated(p, &list, "res_attrs");
}

Signature parse_signature(Parser *p, bool may_be_variadic) {
    Signature signature = {0};
    Loc loc = parser_loc(p);
    signature.inputs = parse_parameters(p, &signature, "arg_attrs");
    if (signature.is_variadic && !may_be_variadic) parse_error(p, loc, "only an llvm.func may end in '...'");
    if (accept(p, "->")) signature.results = parse_results(p);
    return signature;
}

void parse_optional_body(Parser *p, const Signature *signature) {
    Loc loc = parser_loc(p);
    if (!next_is(p, "{"))
        add_empty_region(p);
    else if (!parse_region(p, (Arguments){signature->arguments.at, signature->arguments.count})->first)
        parse_error(p, loc, "expected a function body that is not empty");
}

static const Attr *entry_attrs(const Attr *dictionaries, int index) {
    const Attr *attrs = dictionaries && index < dictionaries->elements.count ? dictionaries->elements.at[index] : NULL;
    return attrs && attrs->elements.count ? attrs : NULL;
}

void print_entry_attrs(Printer *p, const Attr *dictionaries, int index) {
    const Attr *attrs = entry_attrs(dictionaries, index);
    if (!attrs) return;
    print_string(p, " ");
    print_attr(p, attrs);
}

static void print_annotated(Printer *p, const Block *body, Types types, const Attr *dictionaries) {
    for (int i = 0; i < types.count; i++) {
        if (i) print_string(p, ", ");
        if (body) {
            print_value(p, body->arguments.at[i]);
            print_string(p, ": ");
        }
        print_type(p, types.at[i]);
        print_entry_attrs(p, dictionaries, i);
        if (body) print_argument_location(p, body->arguments.at[i]);
    }
}

void print_signature(Printer *p, const Op *op, const Block *body, Types inputs, Types results, bool is_variadic) {
    print_string(p, "(");
    print_annotated(p, body, inputs, op_attr(op, "arg_attrs"));
    if (is_variadic) print_string(p, inputs.count ? ", ..." : "...");
    print_string(p, ")");
    if (!results.count) return;
    const Attr *attrs = op_attr(op, "res_attrs");
    bool is_bare = results.count == 1 && results.at[0]->kind != TYPE_FUNCTION && !entry_attrs(attrs, 0);
    print_string(p, is_bare ? " -> " : " -> (");
    print_annotated(p, NULL, results, attrs);
    if (!is_bare) print_string(p, ")");
}

void print_optional_body(Printer *p, const Op *op) {
    if (!op_body(op, 0)) return;
    print_string(p, " ");
    print_region(p, &op_regions(op)[0], SHOW_TERMINATOR);
}

void parse_function(Parser *p) {
    Context *ctx = parser_context(p);
    if (next_is(p, "public") || next_is(p, "private") || next_is(p, "nested"))
        set_attr(p, "sym_visibility", string_attr(ctx, parse_keyword(p)));
    parse_format(p, "#sym_name");
    Signature signature = parse_signature(p, false);
    set_attr(p, "function_type", type_attr(ctx, function_type(ctx, signature.inputs, signature.results)));
    parse_format(p, "{attributes}");
    parse_optional_body(p, &signature);
}

void print_function(Printer *p, const Op *op) {
    const Attr *visibility = op_attr(op, "sym_visibility");
    if (visibility) {
        print_string(p, " ");
        print_text(p, visibility->text);
    }
    print_format(p, op, " #sym_name");
    const Type *type = function_signature(op);
    print_signature(p, op, op_body(op, 0), type->inputs, type->results, false);
    print_attrs_with_keyword(p, op, "sym_name sym_visibility function_type arg_attrs res_attrs");
    print_optional_body(p, op);
}

static bool check_entry_attrs(Context *ctx, const Op *op, Types types, bool of_results) {
    const Attr *list = op_attr(op, of_results ? "res_attrs" : "arg_attrs");
    if (!list) return true;
    const char *what = of_results ? "entries in res_attrs" : "entries in arg_attrs";
    if (!check_count(ctx, op, what, list->elements.count, types.count)) return false;
    for (int i = 0; i < types.count; i++) {
        Attrs entries = list->elements.at[i]->elements;
        for (int k = 0; k < entries.count; k += 2) {
            Text name = entries.at[k]->text;
            if (!has_dialect_prefix(name))
                return op_error(ctx, op, "expects the attributes of %s %d to belong to a dialect, but found '%s'",
                                of_results ? "result" : "argument", i, name.at);
            if (!check_llvm_parameter_attr(ctx, op, name, entries.at[k + 1], types.at[i], of_results)) return false;
        }
    }
    return true;
}

bool verify_function(Context *ctx, const Op *op) {
    const Type *type = function_signature(op);
    if (op->kind == LLVM_FUNC ? !is_llvm_function_type(type) : type->kind != TYPE_FUNCTION)
        return op_error(ctx, op, "expects a function type, but found %s", type_text(ctx, type));
    if (!check_entry_attrs(ctx, op, type->inputs, false) || !check_entry_attrs(ctx, op, type->results, true))
        return false;
    if (!check_nvvm_attrs(ctx, op)) return false;
    if (!op_body(op, 0)) return true;
    Types arguments = types_of_arguments(ctx, op_body(op, 0));
    if (op->kind == GPU_FUNC) arguments.count = (int)min64(arguments.count, type->inputs.count);
    return check_types(ctx, op, "the arguments of its body", arguments, "its inputs", type->inputs);
}

bool verify_return(Context *ctx, const Op *op) {
    const Op *function = op_parent(op);
    if (!is_function(function)) return true;
    return check_types(ctx, op, "its operands", types_of_uses(ctx, op_all_operands(op)), "the function's results",
                       function_signature(function)->results);
}

bool check_call_types(Context *ctx, const Op *op, Types arguments, const Type *callee) {
    return check_types(ctx, op, "its operands", arguments, "the callee's inputs", callee->inputs) &&
           check_types(ctx, op, "its results", types_of_results(ctx, op), "the callee's", callee->results);
}

const Op *find_function(Context *ctx, const Op *op, Symbols *symbols, const char *name, OpKind kind) {
    const Attr *reference = op_attr(op, name);
    const Op *function = symbol_lookup(symbols, op, reference);
    if (function && function->kind == (int)kind) return function;
    if (function)
        op_error(ctx, op, "expects %s to be %s, but found %.*s", attr_text(ctx, reference),
                 kind == LLVM_FUNC ? "an llvm.func" : "a func.func", TEXT_ARG(op_name(function)));
    else
        op_error(ctx, op, "refers to the function %s, which is not declared", attr_text(ctx, reference));
    return NULL;
}
