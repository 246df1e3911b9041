// The names of values and blocks. A value's name holds from its definition to the end of its region, in nested
// regions too. A use may come first: it gets a stand-in, and the verifier decides whether that was allowed.
#include "text/parser.h"

struct ForwardUse {
    Operand name;
    Value stand_in; // its type is NULL once it has been replaced
    ForwardUse *next_of_name, *next;
};

struct NameBinding {
    Text name;
    Value *values; // NULL until it is defined
    int count;
    uint64_t hash;
    ForwardUse *forward_uses;
    NameBinding *next; // in its scope, or among the spare ones
    Loc loc;
};

struct BlockLabel {
    Text name;
    Block *block; // it has a region once it is defined
    BlockLabel *next;
};

static _Noreturn void expected_value(Parser *p) {
    if (!next_is(p, "0")) expected(p, "a value, such as %name");
    Loc loc = here(p);
    Text number = parse_number(p).spelling;
    parse_error(p, loc, "expected a value, such as %%name, found '%.*s'; arith.constant gives a number a name",
                TEXT_ARG(number));
}

Operand parse_operand(Parser *p) {
    if (peek(p) != '%') expected_value(p);
    Loc loc = here(p);
    Text name = parse_sigil_name(p);
    int number = 0;
    if (peek(p) == '#' && is_digit(p->at[1])) {
        p->at++;
        number = (int)min64(parse_int(p), INT32_MAX);
    }
    return (Operand){{name.at, name.count}, number, loc}; // GCC copies a whole Text through the stack, and stalls
}

static NameBinding *binding_of(Parser *p, Text name) {
    uint64_t hash = hash_text(name);
    NameBinding *binding = table_find_named(&p->values, hash, name);
    if (binding) return binding;
    binding = p->spare_bindings ? p->spare_bindings : NEW(&p->ctx->arena, NameBinding);
    p->spare_bindings = binding->next;
    *binding = (NameBinding){name, .hash = hash};
    table_add(&p->ctx->arena, &p->values, hash, binding);
    return binding;
}

static Value *bound_value(Parser *p, const NameBinding *binding, Operand use, const Type *type) {
    if (use.number >= binding->count)
        parse_error(p, use.loc, "'%.*s' names %d value%s, so there is no #%d", TEXT_ARG(use.name), binding->count,
                    binding->count == 1 ? "" : "s", use.number);
    Value *value = &binding->values[use.number];
    if (!type || value->type == type) return value;
    Diag *diag = &p->ctx->diag;
    bool is_forward = use.loc < binding->loc;
    diag_report(diag, SEVERITY_ERROR, is_forward ? binding->loc : use.loc, "'%.*s' is used as %s, but its type is %s",
                TEXT_ARG(use.name), type_text(p->ctx, type), type_text(p->ctx, value->type));
    diag_report(diag, SEVERITY_NOTE, is_forward ? use.loc : binding->loc,
                is_forward ? "it is used here" : "it is defined here");
    diag_give_up(diag);
}

static _Noreturn void undefined(Parser *p, Operand use) {
    parse_error(p, use.loc, "'%.*s' is not defined here", TEXT_ARG(use.name));
}

Value *resolve_operand(Parser *p, Operand operand, const Type *type) {
    NameBinding *binding = binding_of(p, operand.name);
    if (binding->values) return bound_value(p, binding, operand, type);
    if (!type) undefined(p, operand);
    ForwardUse *use = NEW(&p->ctx->arena, ForwardUse);
    *use = (ForwardUse){operand, {type}, binding->forward_uses, p->forward_uses};
    binding->forward_uses = p->forward_uses = use;
    return &use->stand_in;
}

void define_values(Parser *p, Operand name, Value *values, int count) {
    NameBinding *binding = binding_of(p, name.name);
    if (binding->values) {
        diag_report(&p->ctx->diag, SEVERITY_ERROR, name.loc, "'%.*s' is defined twice", TEXT_ARG(name.name));
        diag_report(&p->ctx->diag, SEVERITY_NOTE, binding->loc, "it is first defined here");
        diag_give_up(&p->ctx->diag);
    }
    binding->values = values;
    binding->count = count;
    binding->loc = name.loc;
    binding->next = p->scope->bindings;
    p->scope->bindings = binding;
    for (ForwardUse *use = binding->forward_uses; use; use = use->next_of_name) {
        value_replace_uses(&use->stand_in, bound_value(p, binding, use->name, use->stand_in.type));
        use->stand_in.type = NULL;
    }
}

void check_forward_uses(Parser *p) {
    const ForwardUse *first = NULL;
    for (const ForwardUse *use = p->forward_uses; use; use = use->next)
        if (use->stand_in.type && (!first || use->name.loc < first->name.loc)) first = use;
    if (first) undefined(p, first->name);
}

Block *parse_successor(Parser *p) {
    if (peek(p) != '^') expected(p, "a block, such as ^name");
    Text name = parse_sigil_name(p);
    BlockLabel *label = table_find_named(&p->scope->label_table, hash_text(name), name);
    if (label) return label->block;
    label = NEW(&p->ctx->arena, BlockLabel);
    *label = (BlockLabel){name, NEW(&p->ctx->arena, Block), p->scope->labels};
    p->scope->labels = label;
    table_add(&p->ctx->arena, &p->scope->label_table, hash_text(name), label);
    return label->block;
}

Block *parse_block_label(Parser *p, Region *region) {
    const char *start = p->at;
    Block *block = parse_successor(p);
    if (block->region) parse_error(p, loc_at(p, start), "'%.*s' is defined twice", TEXT_ARG(text_since(p, start)));
    block->region = region;
    *(region->last ? &region->last->next : &region->first) = block;
    return region->last = block;
}

void close_scope(Parser *p) {
    const BlockLabel *first = NULL;
    for (const BlockLabel *label = p->scope->labels; label; label = label->next)
        if (!label->block->region) first = label;
    if (first) parse_error(p, loc_at(p, first->name.at), "'%.*s' is not a block of this region", TEXT_ARG(first->name));
    for (NameBinding *binding = p->scope->bindings, *next; binding; binding = next) {
        next = binding->next;
        table_remove(&p->values, binding->hash, binding);
        binding->next = p->spare_bindings;
        p->spare_bindings = binding;
    }
}
