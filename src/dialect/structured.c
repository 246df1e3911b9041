// Reading, printing and checking the carried values of loops and the regions of conditionals.
#include "dialect/structured.h"

void parse_assignments(Parser *p, ArgumentList *arguments) {
    expect(p, "(");
    for (bool more = !next_is(p, ")"); more; more = accept(p, ",")) {
        array_push(parser_arena(p), arguments, (Argument){parse_operand(p)});
        expect(p, "=");
        add_operand(p, "inits", parse_operand(p), NULL);
    }
    expect(p, ")");
}

void print_assignments(Printer *p, const Op *op, int first_argument) {
    Uses inits = op_group(op, "inits");
    for (int i = 0; i < inits.count; i++) {
        print_string(p, i ? ", " : "(");
        print_value(p, op_body(op, 0)->arguments.at[first_argument + i]);
        print_string(p, " = ");
        print_value(p, inits.at[i].value);
    }
    print_string(p, ")");
}

void parse_carried(Parser *p, ArgumentList *arguments, const char *keyword) {
    int first = arguments->count;
    parse_assignments(p, arguments);
    expect(p, "->");
    Types types = parse_result_types(p);
    if (types.count != arguments->count - first)
        parse_error(p, parser_op_loc(p), "expected a type for each of %d %s, found %d", arguments->count - first,
                    keyword, types.count);
    for (int i = 0; i < types.count; i++) arguments->at[first + i].type = types.at[i];
    set_types(p, "inits", types);
    set_types(p, "results", types);
}

ArgumentList parse_iter_args(Parser *p, Operand counter) {
    ArgumentList arguments = {0};
    array_push(parser_arena(p), &arguments, (Argument){counter, index_type(parser_context(p))});
    if (accept(p, "iter_args")) parse_carried(p, &arguments, "iter_args");
    return arguments;
}

ArgumentList parse_counters(Parser *p) {
    ArgumentList counters = {0};
    expect(p, "(");
    for (bool more = !next_is(p, ")"); more; more = accept(p, ","))
        array_push(parser_arena(p), &counters, (Argument){parse_operand(p), index_type(parser_context(p))});
    expect(p, ")");
    return counters;
}

void print_counters(Printer *p, const Op *op, int count) {
    print_string(p, " (");
    for (int i = 0; i < count; i++) {
        if (i) print_string(p, ", ");
        print_value(p, op_body(op, 0)->arguments.at[i]);
    }
    print_string(p, ")");
}

bool check_counters(Context *ctx, const Op *op, int count) {
    for (int i = 0; i < count; i++)
        if (!check_type(ctx, op, "its induction variables", op_body(op, 0)->arguments.at[i]->type, index_type(ctx)))
            return false;
    return true;
}

void print_iter_args(Printer *p, const Op *op) {
    if (!op->result_count) return;
    print_string(p, " iter_args");
    print_assignments(p, op, 1);
    print_format(p, op, " -> (type(results))");
}

void print_arrow_results(Printer *p, const Op *op) {
    if (op->result_count == 1 && op->results[0].type->kind != TYPE_FUNCTION)
        print_format(p, op, " -> type(results)");
    else
        print_format(p, op, " {-> (type(results))}");
}

void print_body(Printer *p, const Op *op, int region) {
    print_string(p, " ");
    print_region(p, &op_regions(op)[region], op->result_count ? SHOW_TERMINATOR : 0);
}

void parse_branches(Parser *p) {
    if (accept(p, "->")) set_types(p, "results", parse_result_types(p));
    parse_region(p, (Arguments){0});
    if (accept(p, "else"))
        parse_region(p, (Arguments){0});
    else
        add_empty_region(p);
    parse_format(p, "{attrs}");
}

void print_branches(Printer *p, const Op *op) {
    print_body(p, op, 0);
    if (!op_body(op, 1)) return;
    print_string(p, " else");
    print_body(p, op, 1);
}

bool check_loop(Context *ctx, const Op *op, const Type *counter) {
    Types inits = types_of_uses(ctx, op_group(op, "inits")), arguments = types_of_arguments(ctx, op_body(op, 0));
    return check_types(ctx, op, "its results", types_of_results(ctx, op), "the initial values", inits) &&
           check_count(ctx, op, "arguments of its body", arguments.count, inits.count + 1) &&
           check_type(ctx, op, "its induction variable", arguments.at[0], counter) &&
           check_types(ctx, op, "its iter_args", (Types){arguments.at + 1, inits.count}, "the initial values", inits);
}

bool check_no_arguments(Context *ctx, const Op *op) {
    for (int i = 0; i < op->region_count; i++)
        if (op_body(op, i) && !check_count(ctx, op, "arguments of a region", op_body(op, i)->arguments.count, 0))
            return false;
    return true;
}

bool check_branches(Context *ctx, const Op *op) {
    if (op->result_count && !op_body(op, 1)) return op_error(ctx, op, "has results, so it needs an else region");
    return check_no_arguments(ctx, op);
}
