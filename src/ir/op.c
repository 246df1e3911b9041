// Creating and copying ops, and reaching their parts by the names in their rows.
#include <stdio.h>

#include "ir/op_info.h"

const OpDef *op_def(const Op *op) { return op->info->def; }
Text op_name(const Op *op) { return op->info->name; }

// Reading

static Range segment(const Op *op, const Slot *sizes, int index) {
    const Attr *attr = slot_attrs(op)[sizes->index];
    return (Range){(int)attr_sum(attr, index), (int)attr->ints.at[index]};
}

Range varying_slot_range(const Op *op, const Slot *slot) {
    const OpInfo *info = op->info;
    if (slot->kind == SLOT_OPERAND && info->segment_sizes) return segment(op, info->segment_sizes, slot->index);
    // The one slot that can vary takes what the others leave.
    const int totals[] = {op->operand_count, op->result_count, 0, op->region_count, op->successor_count};
    Slots slots = info->slots[slot->kind];
    int surplus = totals[slot->kind] - slots.count;
    if (!surplus) return (Range){slot->index, 1};
    int varying = slots.count - 1;
    while (slots.at[varying].arity == ONE) varying--;
    return (Range){slot->index + (slot->index > varying ? surplus : 0), slot->index == varying ? 1 + surplus : 1};
}

Uses op_group(const Op *op, const char *name) {
    const Slot *slot = slot_named(op->info, SLOT_OPERAND, name);
    assert(slot && "the op's row has no such operand");
    return slot_operands(op, slot);
}

Value *op_value(const Op *op, const char *name) {
    Uses group = op_group(op, name);
    return group.count ? group.at[0].value : NULL;
}

Uses op_successor_operands(const Op *op, int successor) {
    Slots slots = op->info->slots[SLOT_SUCCESSOR];
    if (!slots.count) return (Uses){0};
    const Slot *slot = &slots.at[min64(successor, slots.count - 1)];
    Uses operands = slot_operands(op, slot->operands);
    if (!slot->sizes || !operands.count) return operands;
    Range range = segment(op, slot->sizes, successor - slot->index);
    return (Uses){operands.at + range.first, range.count};
}

const Attr *op_attr(const Op *op, const char *name) {
    const Slot *slot = op->kind ? slot_named(op->info, SLOT_ATTR, name) : NULL;
    if (slot) return slot_attrs(op)[slot->index] ? slot_attrs(op)[slot->index] : slot->default_attr;
    const Attr *properties = op->kind ? NULL : slot_attrs(op)[0];
    const Attr *property = properties && properties->kind == ATTR_DICTIONARY ? dictionary_get(properties, name) : NULL;
    return property ? property : dictionary_get(op->discardable, name);
}

int64_t op_int(const Op *op, const char *name) {
    const Attr *attr = op_attr(op, name);
    return attr ? attr_int(attr) : 0;
}

Ints op_ints(const Op *op, const char *name) { return attr_ints(op_attr(op, name)); }

const Attr *value_constant(const Value *value) {
    const Attr *attr = value->op && op_has(value->op, CONSTANT_LIKE) ? op_attr(value->op, "value") : NULL;
    return attr && attr->kind != ATTR_OPAQUE && (!attr->type || attr->type == value->type) ? attr : NULL;
}

static void report(Context *ctx, const Op *op, const char *format, va_list args) {
    char message[4096];
    vsnprintf(message, sizeof message, format, args);
    diag_report(&ctx->diag, SEVERITY_ERROR, op->loc, "'%.*s' op %s", TEXT_ARG(op_name(op)), message);
}

bool op_error(Context *ctx, const Op *op, const char *format, ...) {
    va_list args;
    va_start(args, format);
    report(ctx, op, format, args);
    va_end(args);
    return false;
}

void op_fail(Context *ctx, const Op *op, const char *format, ...) {
    va_list args;
    va_start(args, format);
    report(ctx, op, format, args);
    va_end(args);
    diag_give_up(&ctx->diag);
}

// Building

Op *op_allocate(Context *ctx, const OpInfo *info, int operands, int results, int regions, int successors) {
    size_t attrs = (size_t)info->slots[SLOT_ATTR].count;
    size_t before = attrs * sizeof(Attr *) + (size_t)successors * sizeof(Block *) + (size_t)regions * sizeof(Region);
    size_t size = before + sizeof(Op) + (size_t)results * sizeof(Value) + (size_t)operands * sizeof(Use);
    Op *op = (Op *)((char *)arena_zeroed(&ctx->arena, size) + before);
    op_prefetch_later(op);
    op->info = info;
    op->kind = info->def->kind;
    op->traits = info->def->traits;
    op->result_count = results;
    op->operand_count = operands;
    op->region_count = regions;
    op->successor_count = successors;
    op->operands = (Use *)(op->results + results);
    for (int i = 0; i < results; i++) op->results[i].op = op, op->results[i].index = i;
    for (int i = 0; i < operands; i++) op->operands[i].user = op;
    for (int i = 0; i < regions; i++) op_regions(op)[i].op = op;
    return op;
}

void op_fill_defaults(Op *op) {
    Slots slots = op->info->slots[SLOT_ATTR];
    for (int i = 0; i < slots.count; i++)
        if (!slot_attrs(op)[i] && slots.at[i].arity == ONE) slot_attrs(op)[i] = slots.at[i].default_attr;
}

void op_set_attr(Context *ctx, Op *op, const char *name, const Attr *attr) {
    const Slot *slot = op->kind ? slot_named(op->info, SLOT_ATTR, name) : NULL;
    if (slot)
        slot_attrs(op)[slot->index] = attr || slot->arity != ONE ? attr : slot->default_attr;
    else if (attr || op->discardable)
        op->discardable = dictionary_with(ctx, op->discardable, text_of(name), attr);
}

Op *op_create(Context *ctx, const OpSpec *spec) {
    const OpInfo *info = info_of_kind(ctx, spec->kind);
    Op *op =
        op_allocate(ctx, info, spec->operands.count, spec->results.count, spec->region_count, spec->successors.count);
    op->loc = spec->loc;
    for (int i = 0; i < op->result_count; i++) op->results[i].type = spec->results.at[i];
    for (int i = 0; i < op->operand_count; i++) use_set(&op->operands[i], spec->operands.at[i]);
    for (int i = 0; i < op->successor_count; i++) op_successors(op)[i] = spec->successors.at[i];
    op_fill_defaults(op);
    for (int i = 0; i < spec->attrs.count; i++) op_set_attr(ctx, op, spec->attrs.at[i].name, spec->attrs.at[i].attr);
    if (info->segment_sizes) {
        assert(spec->group_sizes.count == info->slots[SLOT_OPERAND].count && "this op needs its group_sizes");
        slot_attrs(op)[info->segment_sizes->index] = i32_array_attr(ctx, spec->group_sizes);
    }
    return op;
}

// Copies all but operands and successors, which may be defined later in the text.
static Op *copy_structure(Context *ctx, const Op *op, Table *copies) {
    Op *copy = op_allocate(ctx, op->info, op->operand_count, op->result_count, op->region_count, op->successor_count);
    copy->loc = op->loc;
    copy->discardable = op->discardable;
    for (int i = 0; i < op->info->slots[SLOT_ATTR].count; i++) slot_attrs(copy)[i] = slot_attrs(op)[i];
    for (int i = 0; i < op->result_count; i++) {
        copy->results[i].type = op->results[i].type;
        map_put(&ctx->arena, copies, &op->results[i], &copy->results[i]);
    }
    for (int i = 0; i < op->region_count; i++)
        for_each_block (block, &op_regions(op)[i]) {
            Block *twin = region_add_block(ctx, &op_regions(copy)[i]);
            map_put(&ctx->arena, copies, block, twin);
            for (int j = 0; j < block->arguments.count; j++) {
                const Value *argument = block->arguments.at[j];
                Value *added = block_add_argument(ctx, twin, argument->type);
                set_argument_loc(added, argument_loc(argument));
                map_put(&ctx->arena, copies, argument, added);
            }
            for_each_op (nested, block) block_insert(twin, NULL, copy_structure(ctx, nested, copies));
        }
    return copy;
}

static void *copy_of(const Table *copies, void *original) {
    void *copy = map_get(copies, original);
    return copy ? copy : original;
}

static void copy_references(const Op *op, Op *copy, const Table *copies) {
    for (int i = 0; i < op->operand_count; i++) use_set(&copy->operands[i], copy_of(copies, op_operand(op, i)));
    for (int i = 0; i < op->successor_count; i++) op_successors(copy)[i] = copy_of(copies, op_successors(op)[i]);
    for (int i = 0; i < op->region_count; i++)
        for_each_block (block, &op_regions(op)[i]) {
            Op *twin = ((Block *)map_get(copies, block))->first;
            for (const Op *nested = block->first; nested; nested = nested->next, twin = twin->next)
                copy_references(nested, twin, copies);
        }
}

Op *op_clone(Context *ctx, const Op *op, Table *values) {
    Op *copy = copy_structure(ctx, op, values);
    copy_references(op, copy, values);
    return copy;
}
