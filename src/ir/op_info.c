// Finds rows by kind and by name, and compiles a row's slots when it is first used.
#include "ir/op_info.h"

#include <stdlib.h>

// A slot can name one that comes later, so these names wait until all are in place.
typedef struct {
    Slot slot;
    Text source, sizes;
} SlotDraft;

typedef Array(SlotDraft) SlotDrafts;

const Slot *find_slot(const OpInfo *info, SlotKind kind, Text name) {
    Slots slots = info->slots[kind];
    for (int i = 0; i < slots.count; i++)
        if (slots.at[i].name.count == name.count && slots.at[i].name.at[0] == name.at[0] &&
            text_equal(slots.at[i].name, name))
            return &slots.at[i];
    return NULL;
}

static void compile_type(Context *ctx, SlotDraft *draft, RowText *text) {
    static const char *const derivations[] = {[SAME_TYPE] = "type(", [ELEMENT_OF] = "element(", [BOOLS_OF] = "bools("};
    for (int i = 0; i < COUNT_OF(derivations); i++) {
        if (!row_accept(text, derivations[i])) continue;
        draft->slot.derivation = (Derivation)i;
        draft->source = row_word(text);
        row_accept(text, ")");
        return;
    }
    draft->slot.type_rule = compile_type_rule(ctx, text);
    draft->slot.only_type = rule_only_type(draft->slot.type_rule);
}

static const Attr *compile_default(Context *ctx, const AttrRule *rule, RowText *text) {
    if (row_accept(text, "#")) {
        const char *start = *text - 1;
        *text += strcspn(*text, ", ");
        return intern_attr(ctx, &(Attr){ATTR_OPAQUE, .text = {start, (int)(*text - start)}});
    }
    Text word = row_word(text);
    uint64_t value = text_is(word, "true") ? 1 : (uint64_t)strtoll(word.at, NULL, 10);
    if (!rule->type && text_is(word, "false")) return bool_attr(ctx, false);
    if (rule->kind != RULE_ENUM) return constant_attr(ctx, rule->type, value);
    enum_value(rule->enumeration, word, &value);
    return enum_case_attr(ctx, rule->enumeration, value);
}

static SlotDraft compile_slot(Context *ctx, RowText *text, bool is_result) {
    SlotDraft draft = {0};
    Slot *slot = &draft.slot;
    if (row_accept(text, "%"))
        slot->kind = is_result ? SLOT_RESULT : SLOT_OPERAND;
    else if (row_accept(text, "#"))
        slot->kind = SLOT_ATTR;
    else if (row_accept(text, "$"))
        slot->kind = SLOT_REGION;
    else if (row_accept(text, "^"))
        slot->kind = SLOT_SUCCESSOR;
    slot->name = arena_text(&ctx->arena, row_word(text));
    assert(slot->name.count && "a row's slots are misspelt");
    slot->arity = row_accept(text, "?") ? OPTIONAL : row_accept(text, "*") ? VARIADIC : ONE;
    if (!row_accept(text, ":")) return draft;

    if (slot->kind == SLOT_SUCCESSOR) {
        draft.sizes = row_word(text);
    } else if (slot->kind == SLOT_ATTR) {
        slot->attr_rule = compile_attr_rule(ctx, text);
        if (row_accept(text, "=")) slot->default_attr = compile_default(ctx, &slot->attr_rule, text);
    } else {
        compile_type(ctx, &draft, text);
    }
    return draft;
}

// Adds a slot for a list of sizes, unless the row spells it out.
static void add_sizes_slot(Context *ctx, SlotDrafts *drafts, Text name) {
    for (int i = 0; i < drafts->count; i++)
        if (text_equal(drafts->at[i].slot.name, name)) return;
    Slot slot = {arena_text(&ctx->arena, name), SLOT_ATTR,
                 .attr_rule = compile_attr_rule(ctx, &(RowText){"i32-array"})};
    array_push(&ctx->scratch, drafts, (SlotDraft){slot});
}

static const char segment_sizes_name[] = "operandSegmentSizes";

static SlotDrafts draft_slots(Context *ctx, RowText text) {
    SlotDrafts drafts = {0};
    for (bool is_result = false;; row_accept(&text, ",")) {
        is_result |= row_accept(&text, "->");
        if (!*text) break;
        SlotDraft draft = compile_slot(ctx, &text, is_result);
        array_push(&ctx->scratch, &drafts, draft);
        if (draft.slot.kind == SLOT_SUCCESSOR)
            array_push(&ctx->scratch, &drafts, (SlotDraft){{draft.slot.name, SLOT_OPERAND, VARIADIC}});
    }
    int varying = 0;
    for (int i = 0; i < drafts.count; i++) {
        varying += drafts.at[i].slot.kind == SLOT_OPERAND && drafts.at[i].slot.arity != ONE;
        if (drafts.at[i].sizes.count) add_sizes_slot(ctx, &drafts, drafts.at[i].sizes);
    }
    if (varying > 1) add_sizes_slot(ctx, &drafts, text_of(segment_sizes_name));
    assert(drafts.count <= MAX_SLOTS);
    return drafts;
}

static bool comes_before(const Slot *a, const Slot *b) {
    return a->kind != b->kind ? a->kind < b->kind : a->kind == SLOT_ATTR && text_compare(a->name, b->name) < 0;
}

// By kind, and attributes by name; otherwise they keep their order.
static void sort_slots(SlotDrafts drafts) {
    for (int i = 1; i < drafts.count; i++) {
        SlotDraft moved = drafts.at[i];
        int place = i;
        for (; place && comes_before(&moved.slot, &drafts.at[place - 1].slot); place--)
            drafts.at[place] = drafts.at[place - 1];
        drafts.at[place] = moved;
    }
}

static void link_slot(const OpInfo *info, Slot *slot, const SlotDraft *draft) {
    for (SlotKind kind = SLOT_OPERAND; kind <= SLOT_ATTR && draft->source.count; kind++) {
        const Slot *source = find_slot(info, kind, draft->source);
        if (!slot->source && source != slot) slot->source = source;
    }
    assert((slot->source || !draft->source.count) && "a row derives a type from a slot that it lacks");
    if (slot->kind != SLOT_SUCCESSOR) return;
    slot->operands = find_slot(info, SLOT_OPERAND, slot->name);
    slot->sizes = find_slot(info, SLOT_ATTR, draft->sizes);
}

static OpInfo *compile_row(Context *ctx, const OpDef *def) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    SlotDrafts drafts = draft_slots(ctx, def->slots ? def->slots : "");
    sort_slots(drafts);

    OpInfo *info = NEW(&ctx->arena, OpInfo);
    info->def = def;
    Slot *slots = NEW_ARRAY(&ctx->arena, Slot, drafts.count);
    for (int i = 0; i < drafts.count; i++) {
        slots[i] = drafts.at[i].slot;
        Slots *of_kind = &info->slots[slots[i].kind];
        if (!of_kind->count) of_kind->at = &slots[i];
        slots[i].index = of_kind->count++;
        SlotKind kind = slots[i].kind;
        slots[i].is_fixed = slots[i].arity == ONE && (!slots[i].index || slots[i - 1].is_fixed);
        info->least[kind] += slots[i].arity == ONE || (slots[i].arity == OPTIONAL && kind == SLOT_REGION);
        info->most[kind] =
            slots[i].arity == VARIADIC || info->most[kind] == INT32_MAX ? INT32_MAX : info->most[kind] + 1;
    }
    for (int i = 0; i < drafts.count; i++) link_slot(info, &slots[i], &drafts.at[i]);
    info->segment_sizes = find_slot(info, SLOT_ATTR, text_of(segment_sizes_name));
    arena_release(&ctx->scratch, mark);
    return info;
}

static const OpInfo *add_info(Context *ctx, OpInfo *info, Text name) {
    const char *dot = memchr(name.at, '.', (size_t)name.count);
    info->name = name;
    info->dialect = (Text){name.at, dot ? (int)(dot - name.at) : name.count};
    table_add(&ctx->arena, &ctx->op_infos, hash_text(name), info);
    return info;
}

static const OpInfo **place_of_kind(Context *ctx, int kind) {
    if (!ctx->info_of_kind) ctx->info_of_kind = NEW_ARRAY(&ctx->arena, const OpInfo *, ctx->dialects->kind_count);
    return &ctx->info_of_kind[kind];
}

static const OpInfo *add_row(Context *ctx, const OpDef *def) {
    const OpInfo *info = add_info(ctx, compile_row(ctx, def), text_of(def->name));
    return *place_of_kind(ctx, def->kind) = info;
}

const OpInfo *info_of_kind(Context *ctx, int kind) {
    const OpInfo *info = *place_of_kind(ctx, kind);
    if (info) return info;
    for (const OpDef *const *table = ctx->dialects->tables; *table; table++)
        for (const OpDef *def = *table; def->name; def++)
            if (def->kind == kind) return add_row(ctx, def);
    UNREACHABLE();
}

const OpInfo *find_info(Context *ctx, Text name) {
    const OpInfo *info = table_find_named(&ctx->op_infos, hash_text(name), name);
    if (info) return info->def->kind ? info : NULL;
    for (const OpDef *const *table = ctx->dialects->tables; *table && name.count; table++)
        for (const OpDef *def = *table; def->name; def++)
            if (def->name[0] == name.at[0] && text_is(name, def->name)) return add_row(ctx, def);
    return NULL;
}

const OpInfo *unregistered_info(Context *ctx, Text name) {
    static const OpDef row = {"", .slots = "%operands*, #properties?, $regions* -> %results*"};
    const OpInfo *info = table_find_named(&ctx->op_infos, hash_text(name), name);
    if (info) return info;
    const OpInfo **shared = place_of_kind(ctx, 0);
    if (!*shared) *shared = compile_row(ctx, &row);
    return add_info(ctx, COPY_ARRAY(&ctx->arena, OpInfo, *shared, 1), arena_text(&ctx->arena, name));
}
