// Runs a format to read an op into the draft.
#include "text/format.h"
#include "text/parser.h"

static void push_operand(Parser *p, Items *items) {
    Operand operand = parse_operand(p);
    array_push(scratch(p), items, (Item){operand});
}

// An op that may end with a value, such as `vector.print`, must not take the next line's `%0 =`.
static bool next_is_operand(Parser *p) {
    if (peek(p) != '%') return false;
    if (!memchr(p->previous_end, '\n', (size_t)(p->at - p->previous_end))) return true;
    const char *at = p->at;
    while (is_name_char(*at) || (*at && strchr("%, ", *at)) || (*at == ':' && is_digit(at[1]))) at++;
    return *at != '=';
}

// A comma that no value follows is left for the next step. A number in a list of values, as in `%m[%i, 0]`, is taken
// for one, so that the error says what is wrong with it.
static void parse_operands(Parser *p, const Slot *slot) {
    bool is_required = slot->arity == ONE || (slot->arity == OPTIONAL && p->previous_end[-1] == ',');
    if (!is_required && !next_is_operand(p)) {
        bool opens_list = p->previous_end[-1] == '[' || p->previous_end[-1] == '(';
        if (!opens_list || !next_is(p, "0")) return;
    }
    for (;;) {
        push_operand(p, draft_items(p, slot));
        const char *end = p->previous_end;
        if (slot->arity != VARIADIC || !accept_char(p, ',')) return;
        if (peek(p) == '%' || next_is(p, "0")) continue;
        advance_to(p, end);
        return;
    }
}

// ^bb1(%a, %b : i32, f32)
static void parse_branch(Parser *p, const Slot *slot) {
    Draft *draft = p->draft;
    Block *block = parse_successor(p);
    array_push(scratch(p), &draft->successors, block);
    Items *items = draft_items(p, slot->operands);
    int first = items->count;
    if (accept_char(p, '(') && !accept_char(p, ')')) {
        Loc loc = here(p);
        do push_operand(p, items);
        while (accept_char(p, ','));
        expect_char(p, ':');
        Types types = parse_types(p);
        if (types.count != items->count - first)
            parse_error(p, loc, "there are %d values here, but %d types", items->count - first, types.count);
        for (int i = 0; i < types.count; i++) items->at[first + i].type = types.at[i];
        expect_char(p, ')');
    }
    if (slot->sizes) array_push(scratch(p), &draft->successor_sizes, items->count - first);
}

// With `operands`, a value may stand for any of them.
static const Attr *parse_ints(Parser *p, const Type *type, Items *operands) {
    Array(int64_t) values = {0};
    for (bool more = next_is(p, "0") || (operands && peek(p) == '%'); more; more = accept_char(p, ',')) {
        Loc loc = here(p);
        bool is_operand = operands && peek(p) == '%';
        int64_t value = is_operand ? DYNAMIC : parse_int(p);
        if (is_operand)
            push_operand(p, operands);
        else if (value != sign_extend((uint64_t)value, type->width) || (operands && value == DYNAMIC))
            parse_error(p, loc, "this number is out of range");
        array_push(scratch(p), &values, value);
    }
    return dense_array_attr(p->ctx, type, (Ints){values.at, values.count});
}

static const Attr *parse_bare_attr(Parser *p, const AttrRule *rule) {
    if (rule->kind == RULE_UNIT) return unit_attr(p->ctx);
    if (peek(p) == '#') return parse_attr(p);
    switch (rule->kind) {
    case RULE_INTEGER: return is_letter(peek(p)) ? parse_attr(p) : parse_number_attr(p, rule->type);
    case RULE_STRING: return string_attr(p->ctx, parse_string(p));
    case RULE_NAME: return string_attr(p->ctx, parse_symbol_name(p));
    case RULE_TYPE: return type_attr(p->ctx, parse_type(p));
    case RULE_ENUM: return enum_case_attr(p->ctx, rule->enumeration, parse_enum_case(p, rule->enumeration));
    case RULE_DENSE_ARRAY: {
        expect_char(p, '[');
        const Attr *attr = parse_ints(p, rule->type, NULL);
        list_goes_on(p, ']');
        return attr;
    }
    default: return parse_attr(p);
    }
}

static void parse_attr_slot(Parser *p, const Slot *slot) {
    Loc loc = here(p);
    const Attr *attr = parse_bare_attr(p, &slot->attr_rule);
    if (!attr_fits(&slot->attr_rule, attr)) {
        Buffer wanted = {scratch(p)};
        describe_attr_rule(&wanted, &slot->attr_rule);
        parse_error(p, loc, "expected %s, found %s", buffer_text(&wanted).at, attr_text(p->ctx, attr));
    }
    p->draft->attrs[slot->index] = attr;
}

static void parse_slot(Parser *p, const Slot *slot) {
    if (slot->kind == SLOT_OPERAND) {
        parse_operands(p, slot);
    } else if (slot->kind == SLOT_ATTR) {
        parse_attr_slot(p, slot);
    } else if (slot->kind == SLOT_SUCCESSOR) {
        parse_branch(p, slot);
    } else if (slot->arity != VARIADIC || next_is_brace(p)) {
        do parse_region(p, (Arguments){0});
        while (slot->arity == VARIADIC && accept_char(p, ','));
    }
}

// As in MLIR, the wrong kind of type for a vector or a memref is an error at the type, not at the op.
static const Type *parse_type_for(Parser *p, const Slot *slot) {
    Loc loc = here(p);
    const Type *type = parse_type(p);
    const char *kind = rule_other_kind(slot->type_rule, type);
    if (kind) parse_error(p, loc, "expected a %s for '%s', found %s", kind, slot->name.at, type_text(p->ctx, type));
    return type;
}

static void parse_slot_types(Parser *p, const FormatStep *step) {
    const Slot *slot = step->slot;
    if (slot && slot->kind == SLOT_OPERAND && !draft_items(p, slot)->count) return;
    if ((!slot || slot->arity != ONE) && step->slot_kind == SLOT_RESULT && !next_is_type(p)) return;
    if (slot && slot->arity != VARIADIC)
        fill_type(p, slot, parse_type_for(p, slot));
    else
        give_types(p, step->slot_kind, slot, next_is_type(p) ? parse_types(p) : (Types){0});
}

static bool attr_is_next(Parser *p, const AttrRule *rule) {
    switch (rule->kind) {
    case RULE_INTEGER: return next_is(p, "0") || next_is(p, "true") || next_is(p, "false");
    case RULE_STRING: return peek(p) == '"';
    case RULE_NAME:
    case RULE_SYMBOL: return peek(p) == '@';
    case RULE_TYPE: return next_is_type(p);
    case RULE_ARRAY:
    case RULE_DENSE_ARRAY: return peek(p) == '[';
    case RULE_DICTIONARY: return next_is_brace(p);
    case RULE_ENUM: return enum_value(rule->enumeration, peek_keyword(p), &(uint64_t){0});
    default: return peek(p) == '#' || next_is(p, "affine_map") || next_is(p, "affine_set");
    }
}

static bool is_next(Parser *p, const FormatStep *step) {
    switch (step->kind) {
    case STEP_TOKEN: return step->text.count ? next_is(p, step->text.at) : is_next(p, step->next);
    case STEP_SLOT:
        if (step->slot->kind == SLOT_OPERAND) return next_is_operand(p);
        if (step->slot->kind == SLOT_REGION) return next_is_brace(p);
        if (step->slot->kind == SLOT_SUCCESSOR) return peek(p) == '^';
        return step->slot->attr_rule.kind == RULE_UNIT ? is_next(p, step->next)
                                                       : attr_is_next(p, &step->slot->attr_rule);
    case STEP_ANGLED_ENUM: return peek(p) == '<' || peek(p) == '#';
    case STEP_QUOTED: return peek(p) == '"';
    case STEP_TYPES:
    case STEP_SIGNATURE: return next_is_type(p);
    case STEP_MIXED:
    case STEP_AFFINE: return peek(p) == '%' || next_is(p, "0");
    case STEP_ATTRS: return step->text.count ? next_is(p, step->text.at) : next_is_brace(p);
    case STEP_GROUP: return is_next(p, step->then);
    }
    UNREACHABLE();
}

static void parse_steps(Parser *p, const FormatStep *step);

static void parse_step(Parser *p, const FormatStep *step) {
    const Attr **attrs = p->draft->attrs;
    switch (step->kind) {
    case STEP_TOKEN:
        if (step->text.count) expect(p, step->text.at);
        return;
    case STEP_SLOT:
    case STEP_QUOTED: parse_slot(p, step->slot); return;
    case STEP_ANGLED_ENUM: {
        bool is_short = peek(p) != '#';
        if (is_short) expect_char(p, '<');
        parse_attr_slot(p, step->slot);
        if (is_short) expect_char(p, '>');
        return;
    }
    case STEP_TYPES: parse_slot_types(p, step); return;
    case STEP_SIGNATURE: {
        const Type *type = parse_function_type(p);
        give_types(p, SLOT_OPERAND, step->slot, type->inputs);
        give_types(p, SLOT_RESULT, step->second, type->results);
        return;
    }
    case STEP_MIXED:
        attrs[step->second->index] = parse_ints(p, step->second->attr_rule.type, draft_items(p, step->slot));
        return;
    case STEP_AFFINE:
        attrs[step->second->index] = map_attr(p->ctx, parse_affine_operands(p, draft_items(p, step->slot)));
        return;
    case STEP_ATTRS:
        if (!is_next(p, step)) return;
        if (step->text.count) parse_keyword(p);
        adopt_entries(p, parse_entries(p));
        return;
    case STEP_GROUP:
        if (is_next(p, step->then)) parse_steps(p, step->then);
        return;
    }
}

static void parse_steps(Parser *p, const FormatStep *step) {
    for (; step; step = step->next) {
        if (step->is_mark)
            expect_char(p, step->text.at[0]);
        else
            parse_step(p, step);
    }
}

void parse_format(Parser *p, const char *format) {
    parse_steps(p, compiled_format(p->ctx, p->draft->info, format)->first);
}

void parse_custom_syntax(Parser *p) {
    const OpDef *def = p->draft->info->def;
    if (def->format) parse_format(p, def->format);
    if (def->parse) def->parse(p);
}

void parse_as(Parser *p, int kind) {
    start_draft(p, info_of_kind(p->ctx, kind));
    parse_custom_syntax(p);
}
