// Ops in generic and custom form, blocks, regions, and the module as a whole.
#include "text/printer.h"
#include "text/text.h"

Context *printer_context(Printer *p) { return p->ctx; }
void print_string(Printer *p, const char *string) { put_string(p->out, string); }
void print_text(Printer *p, Text text) { put_text(p->out, text); }
void print_int(Printer *p, int64_t number) { put_int(p->out, number); }

void print_newline(Printer *p) {
    put_char(p->out, '\n');
    for (int i = 0; i < p->indent; i++) put_string(p->out, "  ");
}

void print_values(Printer *p, Uses values) {
    for (int i = 0; i < values.count; i++) {
        if (i) put_string(p->out, ", ");
        print_value(p, values.at[i].value);
    }
}

void print_value_types(Printer *p, Uses values) {
    for (int i = 0; i < values.count; i++) {
        if (i) put_string(p->out, ", ");
        print_type(p, values.at[i].value->type);
    }
}

void print_types_of_results(Printer *p, const Op *op, Range results) {
    for (int i = 0; i < results.count; i++) {
        if (i) put_string(p->out, ", ");
        print_type(p, op_result(op, results.first + i)->type);
    }
}

void print_op_type(Printer *p, const Op *op, Uses operands, Range results) {
    bool is_bare = results.count == 1 && op_result(op, results.first)->type->kind != TYPE_FUNCTION;
    put_char(p->out, '(');
    print_value_types(p, operands);
    put_string(p->out, is_bare ? ") -> " : ") -> (");
    print_types_of_results(p, op, results);
    if (!is_bare) put_char(p->out, ')');
}

static void print_label(Printer *p, const Block *block) {
    put_string(p->out, "^bb");
    put_int(p->out, block->number);
}

void print_successor(Printer *p, const Block *block, Uses operands) {
    print_label(p, block);
    if (!operands.count) return;
    put_char(p->out, '(');
    print_values(p, operands);
    put_string(p->out, " : ");
    print_value_types(p, operands);
    put_char(p->out, ')');
}

// Attributes

static uint64_t present_slots(const Op *op) {
    uint64_t present = 0;
    for (int i = 0; op->kind && i < op->info->slots[SLOT_ATTR].count; i++)
        present |= (uint64_t)(slot_attrs(op)[i] != NULL) << i;
    return present;
}

static bool is_listed(const char *names, Text name) {
    for (Text word; row_accept(&names, "+"), (word = row_word(&names)).count;)
        if (text_equal(word, name)) return true;
    return false;
}

// These slots' attributes and the dictionary's, less those `elided`, in one order: `opening` first if there are any.
static bool print_merged(Printer *p, const Op *op, uint64_t slots, const Attr *dictionary, const char *elided,
                         const char *opening) {
    Attrs others = dictionary ? dictionary->elements : (Attrs){0};
    const char *separator = opening;
    for (int next = 0; slots || next < others.count;) {
        const Slot *slot = slots ? &op->info->slots[SLOT_ATTR].at[__builtin_ctzll(slots)] : NULL;
        bool is_inherent = slot && (next == others.count || text_compare(slot->name, others.at[next]->text) < 0);
        Text name = is_inherent ? slot->name : others.at[next++]->text;
        const Attr *attr = is_inherent ? slot_attrs(op)[slot->index] : others.at[next++];
        if (is_inherent) slots &= slots - 1;
        if (!is_inherent && is_listed(elided, name)) continue;
        put_string(p->out, separator);
        separator = ", ";
        print_named_attr(p, name, attr);
    }
    if (separator != opening) put_char(p->out, '}');
    return separator != opening;
}

void print_other_attrs(Printer *p, const Op *op, bool with_keyword, Elisions elisions) {
    const OpInfo *info = op->info;
    uint64_t slots = 0;
    for (int i = 0; i < info->slots[SLOT_ATTR].count; i++) {
        const Slot *slot = &info->slots[SLOT_ATTR].at[i];
        if (!slot_attrs(op)[i] || slot == info->segment_sizes) continue;
        bool is_implied = slot_attrs(op)[i] == slot->default_attr || (p->shown_attrs | elisions.elided) >> i & 1;
        if (!is_implied || elisions.kept >> i & 1) slots |= 1ULL << i;
    }
    for (int i = 0; i < info->slots[SLOT_SUCCESSOR].count; i++)
        if (info->slots[SLOT_SUCCESSOR].at[i].sizes) slots &= ~(1ULL << info->slots[SLOT_SUCCESSOR].at[i].sizes->index);
    if (slots || op->discardable)
        print_merged(p, op, slots, op->discardable, elisions.names, with_keyword ? " attributes {" : " {");
}

void print_attrs(Printer *p, const Op *op, const char *elided) {
    print_other_attrs(p, op, false, compiled_elisions(p->ctx, op->info, elided)->first->elisions);
}

void print_attrs_with_keyword(Printer *p, const Op *op, const char *elided) {
    print_other_attrs(p, op, true, compiled_elisions(p->ctx, op->info, elided)->first->elisions);
}

// Ops

static void print_generic_regions(Printer *p, const Op *op) {
    for (int i = 0; i < op->region_count; i++) {
        put_string(p->out, i ? ", " : " (");
        print_region(p, &op_regions(op)[i], SHOW_ARGUMENTS | SHOW_TERMINATOR | SHOW_EMPTY_BLOCK);
    }
    if (op->region_count) put_char(p->out, ')');
}

static void print_generic_op(Printer *p, const Op *op) {
    Range results = {0, op->result_count};
    if (p->is_rehearsal) { // MLIR looks for aliases in this order, and not in an unregistered op's properties
        print_generic_regions(p, op);
        print_op_type(p, op, op_all_operands(op), results);
        print_merged(p, op, present_slots(op), op->discardable, "", "");
        return;
    }
    print_quoted(p, op->info->name);
    put_char(p->out, '(');
    print_values(p, op_all_operands(op));
    put_char(p->out, ')');
    for (int i = 0; i < op->successor_count; i++) {
        put_string(p->out, i ? ", " : "[");
        print_label(p, op_successors(op)[i]);
    }
    if (op->successor_count) put_char(p->out, ']');
    if (!op->kind && slot_attrs(op)[0]) {
        put_string(p->out, " <");
        print_attr(p, slot_attrs(op)[0]);
        put_char(p->out, '>');
    }
    if (print_merged(p, op, present_slots(op), NULL, "", " <{")) put_char(p->out, '>');
    print_generic_regions(p, op);
    print_merged(p, op, 0, op->discardable, "", " {");
    put_string(p->out, " : ");
    print_op_type(p, op, op_all_operands(op), results);
}

void print_op_inline(Printer *p, const Op *op) {
    if (p->is_rehearsal && p->options.locations) print_op_location(p, op);
    if (p->options.generic || !op->kind) {
        print_generic_op(p, op);
        return;
    }
    const OpInfo *info = op->info;
    Text rest = {info->name.at + info->dialect.count + 1, info->name.count - info->dialect.count - 1};
    bool is_short = text_equal(info->dialect, p->default_dialect) && !memchr(rest.at, '.', (size_t)rest.count);
    put_text(p->out, is_short ? rest : info->name);
    uint64_t outer_attrs = p->shown_attrs;
    p->shown_attrs = 0;
    if (info->def->format) print_format(p, op, info->def->format);
    if (info->def->print) info->def->print(p, op);
    p->shown_attrs = outer_attrs;
}

static bool may_add_alias(const Printer *p, const Attr *attr) {
    if (!attr || !attr->has_map) return false;
    for (int i = 0; i < attr->elements.count; i++)
        if (may_add_alias(p, attr->elements.at[i])) return true;
    return attr->type || (attr->map && !map_get(&p->alias_numbers, attr));
}

static bool has_type_with_map(const Op *op) {
    bool has = false;
    for (int i = 0; i < op_type_count(op); i++) has |= op_type_at(op, i)->has_map;
    for (int i = 0; i < op->region_count; i++)
        for_each_block (block, &op_regions(op)[i])
            for (int j = 0; j < block->arguments.count; j++) has |= block->arguments.at[j]->type->has_map;
    return has;
}

// An op that hides a map, as a transfer hides the usual one, need not be tried again with the same attributes.
static bool may_show_new_map(Printer *p, const Op *op) {
    const Op **last = &p->last_rehearsed[op->kind % COUNT_OF(p->last_rehearsed)];
    int count = op->info->slots[SLOT_ATTR].count;
    if (*last && (*last)->info == op->info && (*last)->discardable == op->discardable &&
        !memcmp(slot_attrs(*last), slot_attrs(op), (size_t)count * sizeof(Attr *)))
        return false;
    bool may = may_add_alias(p, op->discardable);
    for (int i = 0; i < count; i++) may |= may_add_alias(p, slot_attrs(op)[i]);
    if (may && !op->region_count) *last = op;
    return may;
}

static void rehearse(Printer *p, const Op *op) {
    op_prefetch_later(op);
    bool may_reorder_regions = op->region_count > 1; // as a switch does, whose default is the first but prints last
    bool may_show_map = (p->ctx->has_type_with_map && has_type_with_map(op)) || may_show_new_map(p, op);
    if (p->options.locations || may_reorder_regions || may_show_map) {
        print_op_inline(p, op);
        return;
    }
    for (int i = 0; i < op->region_count; i++)
        for_each_block (block, &op_regions(op)[i])
            for_each_op (nested, block) rehearse(p, nested);
}

// Blocks and regions

typedef Array(const Block *) Predecessors;

static Predecessors *find_predecessors(Arena *arena, const Region *region) {
    Predecessors *all = NEW_ARRAY(arena, Predecessors, region->last->number + 1);
    for_each_block (block, region)
        for (int i = 0; block->last && i < block->last->successor_count; i++)
            array_push(arena, &all[op_successors(block->last)[i]->number], block);
    return all;
}

static void print_predecessors(Printer *p, Predecessors blocks) {
    if (blocks.count > 1)
        put_format(p->out, "  // %d preds: ", blocks.count);
    else
        put_string(p->out, blocks.count ? "  // pred: " : "  // no predecessors");
    for (int i = 0; i < blocks.count; i++) {
        if (i) put_string(p->out, ", ");
        print_label(p, blocks.at[i]);
    }
}

static void print_block_header(Printer *p, const Block *block) {
    print_newline(p);
    print_label(p, block);
    for (int i = 0; i < block->arguments.count; i++) {
        put_string(p->out, i ? ", " : "(");
        print_value(p, block->arguments.at[i]);
        put_string(p->out, ": ");
        print_type(p, block->arguments.at[i]->type);
        print_argument_location(p, block->arguments.at[i]);
    }
    put_string(p->out, block->arguments.count ? "):" : ":");
}

static void print_whole_op(Printer *p, const Op *op) {
    if (op != p->root && op_parent(op) == p->root) name_inside(p, op);
    print_result_names(p, op);
    print_op_inline(p, op);
    if (p->options.locations) print_op_location(p, op);
}

static void print_ops(Printer *p, const Block *block, bool with_terminator) {
    p->indent++;
    for_each_op (op, block) {
        if (!with_terminator && !op->next && op_has(op, TERMINATOR)) break;
        if (p->is_rehearsal) {
            rehearse(p, op);
            continue;
        }
        print_newline(p);
        print_whole_op(p, op);
    }
    p->indent--;
}

void print_region(Printer *p, const Region *region, int show) {
    Text outer_dialect = p->default_dialect;
    p->default_dialect = op_has(region->op, DEFAULT_DIALECT) ? region->op->info->dialect : (Text){0};
    put_char(p->out, '{');
    const Block *entry = region->first;
    if (entry) {
        if ((show & SHOW_ARGUMENTS && entry->arguments.count) || (show & SHOW_EMPTY_BLOCK && !entry->first))
            print_block_header(p, entry);
        print_ops(p, entry, show & SHOW_TERMINATOR);
    }
    const Predecessors *predecessors =
        entry && entry->next && !p->is_rehearsal ? find_predecessors(&p->ctx->scratch, region) : NULL;
    for (const Block *block = entry ? entry->next : NULL; block; block = block->next) {
        print_block_header(p, block);
        if (predecessors) print_predecessors(p, predecessors[block->number]);
        print_ops(p, block, true);
    }
    print_newline(p);
    put_char(p->out, '}');
    p->default_dialect = outer_dialect;
}

static void discard(void *user, Text bytes) { (void)user, (void)bytes; }

// MLIR sorts aliases by their depth, and then by name. A map's depth is 1.
static void print_early_aliases(Printer *p) {
    number_location_aliases(p);
    for (int i = 0; i < p->ctx->file.kept_aliases.count; i++) put_text(p->out, p->ctx->file.kept_aliases.at[i]);
    print_location_aliases(p, true, 1, 1);
    print_alias_definitions(p);
    print_location_aliases(p, true, 2, MAX_NESTING);
}

void print_module(Context *ctx, Op *module, Buffer *out, PrintOptions options) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    Printer p = {ctx,
                 &(Buffer){&ctx->scratch, discard},
                 options,
                 module,
                 .default_dialect = info_of_kind(ctx, ctx->dialects->module_kind)->dialect,
                 .is_rehearsal = true,
                 .locations = {ctx}};
    name_top_level(&p, module);
    bool hides_module = options.hides_wrapper && !module->block && ctx->file.module_is_implied;
    const Op *first = hides_module ? op_body(module, 0)->first : module;
    bool may_have_aliases = options.locations || (ctx->affine_maps.count && !options.local_scope);
    for (const Op *op = first; op && may_have_aliases; op = hides_module ? op->next : NULL) rehearse(&p, op);

    p.is_rehearsal = false;
    p.out = out;
    print_early_aliases(&p);
    for (const Op *op = first; op; op = hides_module ? op->next : NULL) {
        print_whole_op(&p, op);
        put_char(out, '\n');
    }
    print_location_aliases(&p, false, 1, MAX_NESTING);
    if (!options.local_scope) put_char(out, '\n');
    print_resources(&p);
    arena_release(&ctx->scratch, mark);
}
