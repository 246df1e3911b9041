// Checks an op against the slots of its row: how many it has of each thing, their types, and its attributes.
#include "dialect/verify.h"
#include "ir/op_info.h"
#include "text/spelling.h"

static const char *const slot_nouns[] = {"operand", "result", "attribute", "region", "successor"};

static bool verify_attr(Context *ctx, const Op *op, const Slot *slot) {
    const Attr *attr = slot_attrs(op)[slot->index];
    if (!attr) return slot->arity != ONE || op_error(ctx, op, "requires the attribute '%s'", slot->name.at);
    if (attr == slot->default_attr || attr_fits(&slot->attr_rule, attr)) return true;
    Buffer wanted = {&ctx->scratch};
    describe_attr_rule(&wanted, &slot->attr_rule);
    return op_error(ctx, op, "expects attribute '%s' to be %s, but it is %s", slot->name.at, buffer_text(&wanted).at,
                    attr_text(ctx, attr));
}

static inline bool verify_count(Context *ctx, const Op *op, SlotKind kind, int count) {
    int least = op->info->least[kind], most = op->info->most[kind];
    if (count >= least && count <= most) return true;
    int bound = count < least ? least : most;
    const char *side = count < least ? "at least " : "at most ";
    return op_error(ctx, op, "expects %s%d %s%s, but has %d", least == most ? "" : side, bound, slot_nouns[kind],
                    bound == 1 ? "" : "s", count);
}

static bool verify_sizes(Context *ctx, const Op *op, const Slot *slot, int parts, int total) {
    Ints sizes = slot_attrs(op)[slot->index]->ints;
    int64_t sum = 0;
    for (int i = 0; i < sizes.count; i++) sum += sizes.at[i] < 0 ? 1LL << 31 : sizes.at[i];
    if (sizes.count == parts && sum == total) return true;
    return op_error(ctx, op, "expects '%s' to divide %d operands into %d groups, but it is %s", slot->name.at, total,
                    parts, attr_text(ctx, slot_attrs(op)[slot->index]));
}

static bool verify_segments(Context *ctx, const Op *op) {
    Slots slots = op->info->slots[SLOT_OPERAND];
    if (!verify_sizes(ctx, op, op->info->segment_sizes, slots.count, op->operand_count)) return false;
    for (const Slot *slot = slots.at; slot < slots.at + slots.count; slot++) {
        int64_t count = slot_attrs(op)[op->info->segment_sizes->index]->ints.at[slot->index];
        if (slot->arity == VARIADIC || count == 1 || (!count && slot->arity == OPTIONAL)) continue;
        return op_error(ctx, op, "expects one operand as '%s', but has %d", slot->name.at, (int)count);
    }
    return true;
}

static const Type *type_at(const Op *op, const Slot *slot, int place) {
    return slot->kind == SLOT_RESULT ? op_result(op, place)->type : op_operand(op, place)->type;
}

static bool verify_type_rule(Context *ctx, const Op *op, const Slot *slot) {
    Range range = slot_range(op, slot);
    for (int i = range.first; i < range.first + range.count; i++) {
        if (type_fits(slot->type_rule, type_at(op, slot, i))) continue;
        Buffer wanted = {&ctx->scratch};
        describe_type_rule(&wanted, slot->type_rule);
        return op_error(ctx, op, "expects %s '%s' to be %s, but it is %s", slot_nouns[slot->kind], slot->name.at,
                        buffer_text(&wanted).at, type_text(ctx, type_at(op, slot, i)));
    }
    return true;
}

static const Type *first_type(const Op *op, const Slot *slot) {
    if (slot->kind == SLOT_ATTR) return slot_attrs(op)[slot->index] ? slot_attrs(op)[slot->index]->type : NULL;
    Range range = slot_range(op, slot);
    return range.count ? type_at(op, slot, range.first) : NULL;
}

static bool verify_derived_type(Context *ctx, const Op *op, const Slot *slot) {
    static const char *const relations[] = {"the type of", "the element type of", "i1 in the shape of"};
    const Type *source = first_type(op, slot->source);
    if (!source) return true;
    const Type *wanted = derived_type(ctx, slot->derivation, source);
    Range range = slot_range(op, slot);
    for (int i = range.first; i < range.first + range.count; i++)
        if (type_at(op, slot, i) != wanted)
            return op_error(ctx, op, "expects %s '%s' to have %s '%s', %s, but it is %s", slot_nouns[slot->kind],
                            slot->name.at, relations[slot->derivation], slot->source->name.at, type_text(ctx, wanted),
                            type_text(ctx, type_at(op, slot, i)));
    return true;
}

static bool verify_types(Context *ctx, const Op *op) {
    const Slots *slots = op->info->slots;
    for (SlotKind kind = SLOT_OPERAND; kind <= SLOT_RESULT; kind++)
        for (int i = 0; i < slots[kind].count; i++)
            if (slots[kind].at[i].type_rule && !verify_type_rule(ctx, op, &slots[kind].at[i])) return false;
    for (SlotKind kind = SLOT_OPERAND; kind <= SLOT_RESULT; kind++)
        for (int i = 0; i < slots[kind].count; i++)
            if (slots[kind].at[i].source && !verify_derived_type(ctx, op, &slots[kind].at[i])) return false;
    return true;
}

static bool verify_single_blocks(Context *ctx, const Op *op, const Slot *slot) {
    Range range = slot_range(op, slot);
    for (const Region *region = op_regions(op) + range.first; range.count--; region++) {
        if (region->first != region->last) return op_error(ctx, op, "expects one block in region '%s'", slot->name.at);
        if (!region->first && slot->arity != OPTIONAL)
            return op_error(ctx, op, "expects a block in region '%s', but it is empty", slot->name.at);
    }
    return true;
}

bool verify_slots(Context *ctx, const Op *op) {
    const OpInfo *info = op->info;
    for (int i = 0; i < info->slots[SLOT_ATTR].count; i++)
        if (!verify_attr(ctx, op, &info->slots[SLOT_ATTR].at[i])) return false;
    if (!(info->segment_sizes ? verify_segments(ctx, op) : verify_count(ctx, op, SLOT_OPERAND, op->operand_count)) ||
        !verify_count(ctx, op, SLOT_RESULT, op->result_count) ||
        !verify_count(ctx, op, SLOT_REGION, op->region_count) ||
        !verify_count(ctx, op, SLOT_SUCCESSOR, op->successor_count))
        return false;
    for (int i = 0; i < info->slots[SLOT_SUCCESSOR].count; i++) {
        const Slot *slot = &info->slots[SLOT_SUCCESSOR].at[i];
        if (slot->sizes &&
            !verify_sizes(ctx, op, slot->sizes, slot_range(op, slot).count, slot_range(op, slot->operands).count))
            return false;
    }
    for (int i = 0; op_has(op, SINGLE_BLOCK) && i < info->slots[SLOT_REGION].count; i++)
        if (!verify_single_blocks(ctx, op, &info->slots[SLOT_REGION].at[i])) return false;
    return verify_types(ctx, op);
}
