// The op that is being read: it is gathered by slot, its missing types are inferred, and then it is created.
#include "text/parser.h"

enum { USUAL_ITEMS = 4 }; // that a slot has room for from the start

static int group_count(const Draft *draft, SlotKind kind) {
    return draft->is_generic ? 1 : draft->info->slots[kind].count;
}

void start_draft(Parser *p, const OpInfo *info) {
    Draft *draft = p->draft;
    *draft = (Draft){info, draft->loc, draft->is_generic};
    int operands = group_count(draft, SLOT_OPERAND), count = operands + group_count(draft, SLOT_RESULT);
    Items *groups = arena_take(scratch(p), (size_t)count * sizeof(Items));
    Item *room = arena_take(scratch(p), (size_t)count * USUAL_ITEMS * sizeof(Item));
    for (int i = 0; i < count; i++, room += USUAL_ITEMS) groups[i] = (Items){room, 0, USUAL_ITEMS};
    draft->groups[SLOT_OPERAND] = groups;
    draft->groups[SLOT_RESULT] = groups + operands;
    draft->attrs = NEW_ARRAY(scratch(p), const Attr *, info->slots[SLOT_ATTR].count);
}

int parser_op_kind(Parser *p) { return p->draft->info->def->kind; }

static const Slot *value_slot(Parser *p, const char *name) {
    const Slot *slot = slot_named(p->draft->info, SLOT_OPERAND, name);
    if (!slot) slot = slot_named(p->draft->info, SLOT_RESULT, name);
    assert(slot && "the op's row has no such operand or result");
    return slot;
}

void add_operand(Parser *p, const char *slot, Operand operand, const Type *type) {
    Items *items = draft_items(p, value_slot(p, slot));
    array_push(scratch(p), items, (Item){operand, .type = type});
}

void add_value(Parser *p, const char *slot, Value *value) {
    Items *items = draft_items(p, value_slot(p, slot));
    array_push(scratch(p), items, (Item){.value = value, .type = value->type});
}

static _Noreturn void miscounted(Parser *p, const char *noun, int count, int type_count) {
    parse_error(p, p->draft->loc, "'%.*s' has %d %s%s here, but %d type%s", TEXT_ARG(p->draft->info->name), count, noun,
                count == 1 ? "" : "s", type_count, type_count == 1 ? "" : "s");
}

// The one slot that can vary takes what the others leave.
static void make_results(Parser *p, Items *groups, const Slot *slots, int slot_count, int count) {
    int surplus = count - slot_count;
    for (int i = 0; i < slot_count; i++) {
        int size = 1;
        if (p->draft->is_generic || (slots[i].arity != ONE && surplus >= -1)) size += surplus, surplus = 0;
        array_reserve(scratch(p), &groups[i], size);
        groups[i].count = size;
    }
}

void give_types(Parser *p, SlotKind kind, const Slot *slot, Types types) {
    Items *groups = slot ? draft_items(p, slot) : p->draft->groups[kind];
    int count = slot ? 1 : group_count(p->draft, kind), total = 0;
    if (kind == SLOT_RESULT) make_results(p, groups, slot ? slot : p->draft->info->slots[kind].at, count, types.count);
    for (int i = 0; i < count; i++) total += groups[i].count;
    if (total != types.count) miscounted(p, kind == SLOT_RESULT ? "result" : "operand", total, types.count);
    for (int i = 0, next = 0; i < count; i++)
        for (int j = 0; j < groups[i].count; j++) groups[i].at[j].type = types.at[next++];
}

void set_types(Parser *p, const char *slot, Types types) {
    const Slot *found = value_slot(p, slot);
    give_types(p, found->kind, found, types);
}

void fill_type(Parser *p, const Slot *slot, const Type *type) {
    Items *items = draft_items(p, slot);
    if (slot->kind == SLOT_RESULT && !items->count) items->count = 1;
    for (int i = 0; i < items->count; i++) items->at[i].type = type;
}

void set_type(Parser *p, const char *slot, const Type *type) { fill_type(p, value_slot(p, slot), type); }
int slot_count(Parser *p, const char *slot) { return draft_items(p, value_slot(p, slot))->count; }

static inline const Type *given_type(Parser *p, const Slot *slot) {
    if (slot->kind == SLOT_ATTR) return p->draft->attrs[slot->index] ? p->draft->attrs[slot->index]->type : NULL;
    const Items *items = draft_items(p, slot);
    return items->count ? items->at[0].type : NULL;
}

// Its type as far as the text and the row tell. A type also passes back to the slot that it is the same as.
static const Type *known_type(Parser *p, const Slot *slot) {
    const Type *type = given_type(p, slot);
    if (type || slot->only_type) return type ? type : slot->only_type;
    const Slots *slots = p->draft->info->slots;
    for (SlotKind kind = SLOT_OPERAND; kind <= SLOT_RESULT && !slot->source; kind++)
        for (const Slot *other = slots[kind].at, *end = other ? other + slots[kind].count : NULL; other != end; other++)
            if (other->source == slot && other->derivation == SAME_TYPE && given_type(p, other))
                return given_type(p, other);
    type = slot->source ? known_type(p, slot->source) : NULL;
    return type ? derived_type(p->ctx, slot->derivation, type) : NULL;
}

const Type *slot_type(Parser *p, const char *slot) { return known_type(p, value_slot(p, slot)); }

Types slot_types(Parser *p, const char *slot) {
    const Items *items = draft_items(p, value_slot(p, slot));
    const Type **types = NEW_ARRAY(scratch(p), const Type *, items->count);
    for (int i = 0; i < items->count; i++) types[i] = items->at[i].type;
    return (Types){types, items->count};
}

void set_attr(Parser *p, const char *name, const Attr *attr) {
    Draft *draft = p->draft;
    const Slot *slot = slot_named(draft->info, SLOT_ATTR, name);
    if (slot)
        draft->attrs[slot->index] = attr;
    else
        draft->discardable = dictionary_with(p->ctx, draft->discardable, text_of(name), attr);
}

const Attr *slot_attr(Parser *p, const char *name) {
    const Slot *slot = slot_named(p->draft->info, SLOT_ATTR, name);
    return slot ? p->draft->attrs[slot->index] : dictionary_get(p->draft->discardable, name);
}

static void add_entries(Parser *p, Entries *entries, const Attr *dictionary) {
    const Attr *const *pairs = dictionary->elements.at;
    for (int i = 0; i < dictionary->elements.count; i += 2)
        array_push(scratch(p), entries, (Entry){pairs[i]->text, pairs[i + 1], p->draft->loc});
}

void adopt_entries(Parser *p, Entries entries) {
    Draft *draft = p->draft;
    int kept = 0;
    for (int i = 0; i < entries.count; i++) {
        Entry entry = entries.at[i];
        const Slot *slot = draft->info->def->kind ? find_slot(draft->info, SLOT_ATTR, entry.name) : NULL;
        if (slot && draft->attrs[slot->index])
            parse_error(p, entry.loc, "the attribute '%.*s' is given twice", TEXT_ARG(entry.name));
        if (slot)
            draft->attrs[slot->index] = entry.attr;
        else
            entries.at[kept++] = entry;
    }
    if (!kept) return;
    entries.count = kept;
    if (draft->discardable) {
        add_entries(p, &entries, draft->discardable);
        sort_entries(p, entries);
    }
    draft->discardable = dictionary_of(p, entries);
}

void set_attrs(Parser *p, const Attr *dictionary) {
    Entries entries = {0};
    add_entries(p, &entries, dictionary);
    adopt_entries(p, entries);
}

// An operand that is left without a type takes its value's.
static void infer_types(Parser *p, SlotKind kind) {
    Slots slots = p->draft->info->slots[kind];
    for (int i = 0; i < slots.count; i++) {
        const Slot *slot = &slots.at[i];
        bool is_needed = draft_items(p, slot)->count || (kind == SLOT_RESULT && slot->arity == ONE);
        if (!is_needed || given_type(p, slot)) continue;
        const Type *type = known_type(p, slot);
        if (!type && kind == SLOT_RESULT)
            parse_error(p, p->draft->loc, "'%.*s' needs a type for its result", TEXT_ARG(p->draft->info->name));
        fill_type(p, slot, type);
    }
}

static void record_sizes(Parser *p) {
    Draft *draft = p->draft;
    const OpInfo *info = draft->info;
    if (info->segment_sizes) {
        int64_t sizes[MAX_SLOTS];
        int count = group_count(draft, SLOT_OPERAND);
        for (int i = 0; i < count; i++) sizes[i] = draft->groups[SLOT_OPERAND][i].count;
        const Slot *slot = info->segment_sizes;
        draft->attrs[slot->index] = dense_array_attr(p->ctx, slot->attr_rule.type, (Ints){sizes, count});
    }
    for (int i = 0; i < info->slots[SLOT_SUCCESSOR].count; i++) {
        const Slot *slot = info->slots[SLOT_SUCCESSOR].at[i].sizes;
        Ints sizes = {draft->successor_sizes.at, draft->successor_sizes.count};
        if (slot) draft->attrs[slot->index] = dense_array_attr(p->ctx, slot->attr_rule.type, sizes);
    }
}

static void complete_custom_draft(Parser *p) {
    infer_types(p, SLOT_OPERAND);
    infer_types(p, SLOT_RESULT);
    record_sizes(p);
    Slots regions = p->draft->info->slots[SLOT_REGION];
    for (int i = p->draft->regions.count; i < regions.count && regions.at[i].arity != VARIADIC; i++)
        add_empty_region(p);
}

static int item_count(const Draft *draft, SlotKind kind) {
    int count = 0;
    for (int i = 0; i < group_count(draft, kind); i++) count += draft->groups[kind][i].count;
    return count;
}

Op *finish_draft(Parser *p) {
    Draft *draft = p->draft;
    if (!draft->is_generic) complete_custom_draft(p);
    Op *op = op_allocate(p->ctx, draft->info, item_count(draft, SLOT_OPERAND), item_count(draft, SLOT_RESULT),
                         draft->regions.count, draft->successors.count);
    op->loc = draft->loc;
    op->discardable = draft->discardable;
    for (int i = 0; i < draft->info->slots[SLOT_ATTR].count; i++) slot_attrs(op)[i] = draft->attrs[i];
    op_fill_defaults(op);

    Use *operand = op->operands;
    for (const Items *group = draft->groups[SLOT_OPERAND]; operand < op->operands + op->operand_count; group++)
        for (int i = 0; i < group->count; i++) {
            const Item *item = &group->at[i];
            use_set(operand++, item->value ? item->value : resolve_operand(p, item->name, item->type));
        }
    Value *result = op->results;
    for (const Items *group = draft->groups[SLOT_RESULT]; result < op->results + op->result_count; group++)
        for (int i = 0; i < group->count; i++) result++->type = group->at[i].type;

    for (int i = 0; i < op->region_count; i++) {
        op_regions(op)[i] = (Region){op, draft->regions.at[i]->first, draft->regions.at[i]->last};
        for_each_block (block, &op_regions(op)[i]) block->region = &op_regions(op)[i];
    }
    for (int i = 0; i < op->successor_count; i++) op_successors(op)[i] = draft->successors.at[i];
    block_insert(p->block, NULL, op);
    return op;
}

Op *emit_op(Parser *p, const OpSpec *spec) {
    Op *op = op_create(p->ctx, spec);
    block_insert(p->block, NULL, op);
    return op;
}
