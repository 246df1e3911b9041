// Affine maps and sets, and affine expressions of values.
#include "text/parser.h"

typedef struct {
    Text name;
    const AffineExpr *expr;
} AffineInput;

typedef struct {
    Parser *p;
    Table inputs;     // of the expressions at hand
    Table of_role[2]; // all values that have been dimensions, and symbols
    int counts[2];    // of dimensions and of symbols
    bool has_values;  // the inputs are values, which are declared by being used
    Items values[2];
    Array(const AffineExpr *) results;
} AffineParser;

static const AffineExpr *find_input(const AffineParser *a, Text name) {
    const AffineInput *input = table_find_named(&a->inputs, hash_text(name), name);
    return input ? input->expr : NULL;
}

static const AffineExpr *add_input(AffineParser *a, Text name, bool is_symbol) {
    Arena *arena = scratch(a->p);
    AffineInput input = {
        name, affine_leaf(a->p->ctx, is_symbol ? AFFINE_EXPR_SYMBOL : AFFINE_EXPR_DIM, a->counts[is_symbol]++)};
    table_add(arena, &a->inputs, hash_text(name), COPY_ARRAY(arena, AffineInput, &input, 1));
    return input.expr;
}

static const AffineExpr *parse_value_input(AffineParser *a, bool is_symbol) {
    const char *start = a->p->at;
    Operand operand = parse_operand(a->p);
    Text name = text_since(a->p, start);
    const AffineExpr *known = find_input(a, name);
    if (known) return known;
    uint64_t hash = hash_text(name);
    AffineInput *earlier = table_find_named(&a->of_role[is_symbol], hash, name);
    if (earlier) {
        table_add(scratch(a->p), &a->inputs, hash, earlier);
        return earlier->expr;
    }
    array_push(scratch(a->p), &a->values[is_symbol], (Item){operand});
    const AffineExpr *expr = add_input(a, name, is_symbol);
    table_add(scratch(a->p), &a->of_role[is_symbol], hash, table_find_named(&a->inputs, hash, name));
    return expr;
}

static const AffineExpr *combine(Parser *p, Loc loc, AffineKind kind, const AffineExpr *left, const AffineExpr *right) {
    if (kind != AFFINE_EXPR_ADD && right->has_dims && (left->has_dims || kind != AFFINE_EXPR_MUL))
        parse_error(p, loc, "this is not affine: %s must be a constant or symbolic",
                    kind == AFFINE_EXPR_MUL ? "one factor" : "the divisor");
    const AffineExpr *expr = affine_binary(p->ctx, kind, left, right);
    check_depth(p, loc, expr->depth);
    return expr;
}

static const AffineExpr *negated(Parser *p, Loc loc, const AffineExpr *expr) {
    return combine(p, loc, AFFINE_EXPR_MUL, expr, affine_leaf(p->ctx, AFFINE_EXPR_CONSTANT, -1));
}

static const AffineExpr *parse_sum(AffineParser *a);

static const AffineExpr *parse_leaf(AffineParser *a) {
    Parser *p = a->p;
    Loc loc = here(p);
    if (is_digit(peek(p))) return affine_leaf(p->ctx, AFFINE_EXPR_CONSTANT, parse_int(p));
    if (a->has_values) {
        if (!accept(p, "symbol")) return parse_value_input(a, false);
        expect_char(p, '(');
        const AffineExpr *symbol = parse_value_input(a, true);
        expect_char(p, ')');
        return symbol;
    }
    if (!starts_keyword(peek(p))) expected(p, "an affine expression");
    Text name = parse_keyword(p);
    const AffineExpr *input = find_input(a, name);
    if (!input) parse_error(p, loc, "'%.*s' is not among the dimensions and symbols", TEXT_ARG(name));
    return input;
}

static const AffineExpr *parse_factor(AffineParser *a) {
    Parser *p = a->p;
    Loc loc = here(p);
    if (peek(p) != '-' && peek(p) != '(') return parse_leaf(a);
    enter_nesting(p);
    const AffineExpr *expr;
    if (accept_char(p, '-')) {
        expr = negated(p, loc, parse_factor(a));
    } else {
        expect_char(p, '(');
        expr = parse_sum(a);
        expect_char(p, ')');
    }
    leave_nesting(p);
    return expr;
}

static const AffineExpr *parse_product(AffineParser *a) {
    static const char *const operators[] = {[AFFINE_EXPR_MUL] = "*",
                                            [AFFINE_EXPR_MOD] = "mod",
                                            [AFFINE_EXPR_FLOORDIV] = "floordiv",
                                            [AFFINE_EXPR_CEILDIV] = "ceildiv"};
    for (const AffineExpr *expr = parse_factor(a);;) {
        Loc loc = here(a->p);
        int kind = AFFINE_EXPR_MUL;
        while (kind < COUNT_OF(operators) && !accept(a->p, operators[kind])) kind++;
        if (kind == COUNT_OF(operators)) return expr;
        expr = combine(a->p, loc, (AffineKind)kind, expr, parse_factor(a));
    }
}

static const AffineExpr *parse_sum(AffineParser *a) {
    for (const AffineExpr *expr = parse_product(a);;) {
        Loc loc = here(a->p);
        bool subtracts = accept_char(a->p, '-');
        if (!subtracts && !accept_char(a->p, '+')) return expr;
        const AffineExpr *term = parse_product(a);
        expr = combine(a->p, loc, AFFINE_EXPR_ADD, expr, subtracts ? negated(a->p, loc, term) : term);
    }
}

static void declare_inputs(AffineParser *a, char open, char close) {
    for (bool more = list_starts(a->p, open, close); more; more = list_goes_on(a->p, close)) {
        Loc loc = here(a->p);
        Text name = parse_keyword(a->p);
        if (find_input(a, name)) parse_error(a->p, loc, "'%.*s' is declared twice", TEXT_ARG(name));
        add_input(a, name, open == '[');
    }
}

static AffineParser parse_inputs(Parser *p, const char *then) {
    AffineParser a = {p};
    declare_inputs(&a, '(', ')');
    if (peek(p) == '[') declare_inputs(&a, '[', ']');
    expect(p, then);
    return a;
}

static void add_result(AffineParser *a, const AffineExpr *expr) { array_push(scratch(a->p), &a->results, expr); }

static const AffineMap *finish_map(const AffineParser *a) {
    return affine_map(a->p->ctx, a->counts[0], a->counts[1], (AffineExprs){a->results.at, a->results.count});
}

const AffineMap *parse_affine_map(Parser *p) {
    AffineParser a = parse_inputs(p, "->");
    for (bool more = list_starts(p, '(', ')'); more; more = list_goes_on(p, ')')) add_result(&a, parse_sum(&a));
    return finish_map(&a);
}

// Each constraint becomes `expr >= 0` or `expr == 0`.
const Attr *parse_integer_set(Parser *p) {
    AffineParser a = parse_inputs(p, ":");
    Array(int64_t) is_equality = {0};
    for (bool more = list_starts(p, '(', ')'); more; more = list_goes_on(p, ')')) {
        const AffineExpr *left = parse_sum(&a);
        Loc loc = here(p);
        char relation = peek(p);
        if (!accept_char(p, '>') && !accept_char(p, '<') && !accept_char(p, '=')) expected(p, "'>=', '<=' or '=='");
        expect_char(p, '=');
        const AffineExpr *right = parse_sum(&a);
        add_result(&a, combine(p, loc, AFFINE_EXPR_ADD, relation == '<' ? right : left,
                               negated(p, loc, relation == '<' ? left : right)));
        array_push(scratch(p), &is_equality, relation == '=');
    }
    if (!is_equality.count) {
        add_result(&a, affine_leaf(p->ctx, AFFINE_EXPR_CONSTANT, 0));
        array_push(scratch(p), &is_equality, true);
    }
    return intern_attr(p->ctx,
                       &(Attr){ATTR_INTEGER_SET, .map = finish_map(&a), .ints = {is_equality.at, is_equality.count}});
}

// A value has one role within an entry, but may have the other in the next.
const AffineMap *parse_affine_groups(Parser *p, const char *slot, const char *keyword, Ints *sizes) {
    AffineParser a = {p, .has_values = true};
    Array(int64_t) counts = {0};
    for (bool more = list_starts(p, '(', ')'); more; more = list_goes_on(p, ')')) {
        int first = a.results.count;
        a.inputs = (Table){0};
        if (accept(p, keyword)) {
            expect_char(p, '(');
            do add_result(&a, parse_sum(&a));
            while (list_goes_on(p, ')'));
        } else {
            add_result(&a, parse_sum(&a));
        }
        array_push(scratch(p), &counts, a.results.count - first);
    }
    for (int is_symbol = 0; is_symbol < 2; is_symbol++)
        for (int i = 0; i < a.values[is_symbol].count; i++) add_operand(p, slot, a.values[is_symbol].at[i].name, NULL);
    *sizes = (Ints){counts.at, counts.count};
    return finish_map(&a);
}

const AffineMap *parse_affine_operands(Parser *p, Items *operands) {
    AffineParser a = {p, .has_values = true};
    if (peek(p) != ']' && peek(p) != ')') do
            add_result(&a, parse_sum(&a));
        while (accept_char(p, ','));
    for (int is_symbol = 0; is_symbol < 2; is_symbol++)
        for (int i = 0; i < a.values[is_symbol].count; i++) array_push(scratch(p), operands, a.values[is_symbol].at[i]);
    return finish_map(&a);
}
