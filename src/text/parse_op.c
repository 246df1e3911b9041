// Ops in generic and custom form, blocks, regions, and the file as a whole.
#include "support/suggest.h"
#include "text/parser.h"
#include "text/text.h"

static Argument parse_block_argument(Parser *p) {
    Argument argument = {parse_operand(p)};
    expect_char(p, ':');
    argument.type = parse_type(p);
    parse_location_of(p, argument.name.loc);
    return argument;
}

static void add_argument(Parser *p, Block *block, Argument argument) {
    if (argument.name.number) parse_error(p, argument.name.loc, "an argument's name cannot have a '#'");
    Value *value = block_add_argument(p->ctx, block, argument.type);
    set_argument_loc(value, argument.name.loc);
    define_values(p, argument.name, value, 1);
}

static Block *parse_block_header(Parser *p, Region *region) {
    Block *block = parse_block_label(p, region);
    if (peek(p) == '(')
        for (bool more = list_starts(p, '(', ')'); more; more = list_goes_on(p, ')'))
            add_argument(p, block, parse_block_argument(p));
    expect_char(p, ':');
    return block;
}

Region *add_empty_region(Parser *p) {
    Region *region = NEW(scratch(p), Region);
    array_push(scratch(p), &p->draft->regions, region);
    return region;
}

// It has an empty block for each region that it needs.
static Op *implied_terminator(Parser *p, int kind) {
    Slots regions = info_of_kind(p->ctx, kind)->slots[SLOT_REGION];
    bool has_region = regions.count && regions.at[0].arity == ONE;
    Op *op = op_create(p->ctx, &(OpSpec){kind, p->draft->loc, .region_count = has_region});
    if (has_region) region_add_block(p->ctx, op_regions(op));
    return op;
}

static void add_implied_parts(Parser *p, Region *region) {
    const OpDef *def = p->draft->info->def;
    bool needs_block = def->terminator || (def->traits & SINGLE_BLOCK && def->traits & NO_TERMINATOR);
    if (needs_block && !region->first) region_add_block(p->ctx, region);
    Block *block = region->last;
    if (def->terminator && !(block->last && op_has(block->last, TERMINATOR)))
        block_insert(block, NULL, implied_terminator(p, def->terminator));
}

static void parse_op(Parser *p, Block *block);

Region *parse_region(Parser *p, Arguments arguments) {
    Region *region = add_empty_region(p);
    Scope *outer = p->scope, scope = {0};
    p->scope = &scope;
    expect_char(p, '{');
    if (arguments.count && peek(p) == '^')
        parse_error(p, here(p), "the entry block's arguments have been named, so it takes no label");
    Block *block = arguments.count || (peek(p) != '^' && peek(p) != '}') ? region_add_block(p->ctx, region) : NULL;
    for (int i = 0; i < arguments.count; i++) add_argument(p, block, arguments.at[i]);
    while (!accept_char(p, '}')) {
        if (peek(p) == '^')
            block = parse_block_header(p, region);
        else
            parse_op(p, block);
    }
    close_scope(p);
    p->scope = outer;
    if (!p->draft->is_generic) add_implied_parts(p, region);
    return region;
}

static _Noreturn void unknown_op(Parser *p, Text name) {
    Suggestion suggestion = {.word = name};
    const char *same_ending = NULL;
    for (const OpDef *const *table = p->ctx->dialects->tables; *table; table++)
        for (const OpDef *def = *table; def->name; def++) {
            suggestion_consider(&suggestion, def->name);
            if (!same_ending && text_is(name, strchr(def->name, '.') + 1)) same_ending = def->name;
        }
    const char *best = same_ending ? same_ending : suggestion.best;
    const char *hint = best ? arena_printf(scratch(p), " (did you mean '%s'?)", best).at : "";
    Buffer spelling = {scratch(p)};
    put_escaped(&spelling, name);
    const char *way_out = p->draft->is_generic
                              ? "--allow-unregistered-dialect passes it through"
                              : "other dialects' ops pass through in generic form: mlir-opt --mlir-print-op-generic "
                                "FILE | vrw-opt --allow-unregistered-dialect";
    parse_error(p, p->draft->loc, "unknown op '%.200s'%s; %s", buffer_text(&spelling).at, hint, way_out);
}

static void parse_properties(Parser *p) {
    Draft *draft = p->draft;
    Loc loc = here(p);
    const Attr *properties = parse_attr(p);
    expect_char(p, '>');
    if (!draft->info->def->kind) {
        draft->attrs[0] = properties;
        return;
    }
    if (properties->kind != ATTR_DICTIONARY) parse_error(p, loc, "expected the op's properties, as {name = value}");
    for (int i = 0; i < properties->elements.count; i += 2) {
        const Attr *name = properties->elements.at[i];
        const Slot *slot = find_slot(draft->info, SLOT_ATTR, name->text);
        if (!slot)
            parse_error(p, loc, "'%.*s' has no property %s", TEXT_ARG(draft->info->name), attr_text(p->ctx, name));
        draft->attrs[slot->index] = properties->elements.at[i + 1];
    }
}

// "name"(operands)[successors] <{properties}> (regions) {attributes} : type
static void parse_generic_op(Parser *p) {
    Draft *draft = p->draft;
    Text name = parse_string(p);
    if (!name.count || memchr(name.at, 0, (size_t)name.count))
        parse_error(p, draft->loc, "an op's name cannot be empty or hold a zero byte");
    const OpInfo *info = find_info(p->ctx, name);
    if (!info && !p->ctx->allow_unregistered) unknown_op(p, name);
    start_draft(p, info ? info : unregistered_info(p->ctx, name));

    for (bool more = list_starts(p, '(', ')'); more; more = list_goes_on(p, ')')) {
        Operand operand = parse_operand(p);
        array_push(scratch(p), draft->groups[SLOT_OPERAND], (Item){operand});
    }
    for (bool more = accept_char(p, '['); more; more = list_goes_on(p, ']')) {
        Block *block = parse_successor(p);
        array_push(scratch(p), &draft->successors, block);
    }
    if (accept_char(p, '<')) parse_properties(p);
    for (bool more = accept_char(p, '('); more; more = list_goes_on(p, ')')) parse_region(p, (Arguments){0});
    if (peek(p) == '{') adopt_entries(p, parse_entries(p));
    expect_char(p, ':');
    const Type *type = parse_function_type(p);
    give_types(p, SLOT_OPERAND, NULL, type->inputs);
    give_types(p, SLOT_RESULT, NULL, type->results);
}

static const OlderOp *find_older(const Parser *p, Text name) {
    for (const OlderOp *older = p->ctx->dialects->older; older->name; older++)
        if (older->name[0] == name.at[0] && text_is(name, older->name)) return older;
    return NULL;
}

static const OpInfo *find_in_default_dialect(Parser *p, Text name) {
    Text dialect = p->default_dialect;
    char *full = arena_take(scratch(p), (size_t)dialect.count + 1 + (size_t)name.count);
    if (dialect.count) memcpy(full, dialect.at, (size_t)dialect.count);
    full[dialect.count] = '.';
    memcpy(full + dialect.count + 1, name.at, (size_t)name.count);
    return find_info(p->ctx, (Text){full, dialect.count + 1 + name.count});
}

static void parse_custom_op(Parser *p) {
    Text name = peek_keyword(p), outer_dialect = p->default_dialect;
    if (!name.count) expected(p, p->at == p->end ? "an op or '}'" : "an op");
    advance_to(p, name.at + name.count);
    bool has_prefix = memchr(name.at, '.', (size_t)name.count);
    const OpInfo *info = has_prefix ? find_info(p->ctx, name) : NULL;
    const OlderOp *older = info ? NULL : find_older(p, name);
    if (older) info = info_of_kind(p->ctx, older->kind);
    if (!info && !has_prefix) info = find_in_default_dialect(p, name);
    if (!info) unknown_op(p, name);

    start_draft(p, info);
    p->default_dialect = info->def->traits & DEFAULT_DIALECT ? info->dialect : (Text){0};
    (older && older->parse ? older->parse : parse_custom_syntax)(p);
    p->default_dialect = outer_dialect;
}

// `%a, %b:2 =`. Each name's `number` is how many results it stands for.
static Items parse_result_names(Parser *p) {
    Items names = {0};
    if (peek(p) != '%') return names;
    do {
        if (peek(p) != '%') expected(p, "a result's name");
        Loc loc = here(p);
        Text name = parse_sigil_name(p);
        int64_t count = accept_char(p, ':') ? parse_int(p) : 1;
        if (count < 1 || count > INT32_MAX) parse_error(p, loc, "a name stands for one result or more");
        array_push(scratch(p), &names, (Item){{{name.at, name.count}, (int)count, loc}});
    } while (accept_char(p, ','));
    expect_char(p, '=');
    return names;
}

static void name_results(Parser *p, Op *op, Items names) {
    int64_t count = 0;
    for (int i = 0; i < names.count; i++) count += names.at[i].name.number;
    if (count && count != op->result_count)
        parse_error(p, names.at[0].name.loc, "'%.*s' has %d result%s, but there %s named", TEXT_ARG(op_name(op)),
                    op->result_count, op->result_count == 1 ? "" : "s",
                    count == 1 ? "is 1" : arena_printf(scratch(p), "are %lld", (long long)count).at);
    Value *results = op->results;
    for (int i = 0; i < names.count; results += names.at[i++].name.number)
        define_values(p, names.at[i].name, results, names.at[i].name.number);
}

static void parse_op(Parser *p, Block *block) {
    ArenaMark mark = arena_mark(scratch(p));
    Draft *outer_draft = p->draft;
    Block *outer_block = p->block;
    Items names = parse_result_names(p);
    Draft draft = {.loc = here(p), .is_generic = peek(p) == '"'};
    p->draft = &draft;
    p->block = block;
    enter_nesting(p);
    (draft.is_generic ? parse_generic_op : parse_custom_op)(p);
    leave_nesting(p);
    Op *op = finish_draft(p);
    if (peek(p) == 'l') parse_location_of(p, op->loc);
    name_results(p, op, names);
    p->draft = outer_draft;
    p->block = outer_block;
    arena_release(scratch(p), mark);
}

static void refuse_other_formats(Parser *p) {
    if (next_is(p, "ML\xEFR"))
        parse_error(p, 0, "this is MLIR bytecode; turn it into text first: mlir-opt FILE -o FILE.mlir");
    if (next_is(p, "\x1F\x8B")) parse_error(p, 0, "this is compressed with gzip; unpack it first");
    if (next_is(p, "\xFF\xFE") || next_is(p, "\xFE\xFF") || (p->end - p->at > 1 && !p->at[0] != !p->at[1]))
        parse_error(p, 0, "this is UTF-16; save it as UTF-8");
}

Op *parse_module(Context *ctx) {
    Text source = ctx->diag.source;
    Op *module = op_create(ctx, &(OpSpec){ctx->dialects->module_kind, .region_count = 1});
    Block *body = region_add_block(ctx, op_regions(module));
    Parser parser = {ctx,
                     source.at,
                     source.at + source.count,
                     source.at,
                     .default_dialect = module->info->dialect,
                     .scope = &(Scope){0}};
    Parser *p = &parser;
    refuse_other_formats(p);
    for (skip_space(p); p->at < p->end;) {
        ArenaMark mark = arena_mark(&ctx->scratch);
        if (peek(p) == '#' || peek(p) == '!')
            parse_alias_definition(p);
        else if (next_is(p, "{-#"))
            parse_resources(p);
        else
            parse_op(p, body);
        arena_release(&ctx->scratch, mark);
    }
    close_scope(p);
    check_forward_uses(p);
    check_location_aliases(p);
    find_origins(ctx);

    Op *only = body->first == body->last ? body->first : NULL;
    ctx->file.module_is_implied = !only || only->kind != module->kind;
    if (ctx->file.module_is_implied) return module;
    op_unlink(only);
    return only;
}
