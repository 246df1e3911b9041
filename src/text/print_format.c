// Runs a format to print an op.
#include "text/printer.h"

static Uses operands_of(const Op *op, const Slot *slot) { return slot ? slot_operands(op, slot) : op_all_operands(op); }
static Range results_of(const Op *op, const Slot *slot) {
    return slot ? slot_range(op, slot) : (Range){0, op->result_count};
}

static const Attr *attr_of(const Op *op, const Slot *slot) {
    return slot_attrs(op)[slot->index] ? slot_attrs(op)[slot->index] : slot->default_attr;
}

static void print_bare_attr(Printer *p, const AttrRule *rule, const Attr *attr) {
    switch (rule->kind) {
    case RULE_UNIT: break;
    case RULE_INTEGER:
    case RULE_STRING: print_attr_without_type(p, attr); break;
    case RULE_ENUM: put_enum(p->out, rule->enumeration, attr->bits); break;
    case RULE_NAME:
        put_char(p->out, '@');
        print_name(p, attr->text);
        break;
    case RULE_DENSE_ARRAY:
        put_char(p->out, '[');
        print_array_elements(p, attr);
        put_char(p->out, ']');
        break;
    default: print_attr(p, attr);
    }
}

static bool has_implied_terminator(const Op *op, const Region *region) {
    const Op *last = region->first ? region->first->last : NULL;
    return last && op_def(op)->terminator && !last->operand_count && !last->discardable;
}

static void print_slot(Printer *p, const Op *op, const Slot *slot) {
    if (slot->kind == SLOT_ATTR) {
        if (attr_of(op, slot)) print_bare_attr(p, &slot->attr_rule, attr_of(op, slot));
        return;
    }
    Range range = slot_range(op, slot);
    for (int i = range.first; i < range.first + range.count; i++) {
        if (i > range.first) put_string(p->out, ", ");
        if (slot->kind == SLOT_OPERAND)
            print_value(p, op_operand(op, i));
        else if (slot->kind == SLOT_SUCCESSOR)
            print_successor(p, op_successors(op)[i], op_successor_operands(op, i));
        else
            print_region(p, &op_regions(op)[i],
                         SHOW_ARGUMENTS | (has_implied_terminator(op, &op_regions(op)[i]) ? 0 : SHOW_TERMINATOR));
    }
}

static void print_mixed(Printer *p, Uses values, Ints ints) {
    for (int i = 0, used = 0; i < ints.count; i++) {
        if (i) put_string(p->out, ", ");
        if (ints.at[i] == DYNAMIC && used < values.count)
            print_value(p, values.at[used++].value);
        else
            put_int(p->out, ints.at[i]);
    }
}

static bool is_present(const Op *op, const FormatStep *group) {
    const Slot *slot = group->slot;
    if (!slot) return group->slot_kind == SLOT_RESULT ? op->result_count : op->operand_count;
    if (slot->kind == SLOT_ATTR) return attr_of(op, slot) != slot->default_attr;
    Range range = slot_range(op, slot);
    return range.count && (slot->kind != SLOT_REGION || slot->arity == VARIADIC || op_body(op, range.first));
}

static void print_steps(Printer *p, const Op *op, const FormatStep *step);

static void print_step(Printer *p, const Op *op, const FormatStep *step) {
    const Slot *slot = step->slot;
    switch (step->kind) {
    case STEP_TOKEN: put_text(p->out, step->text); break;
    case STEP_SLOT: print_slot(p, op, slot); break;
    case STEP_ANGLED_ENUM:
    case STEP_QUOTED:
        put_char(p->out, step->kind == STEP_QUOTED ? '"' : '<');
        print_slot(p, op, slot);
        put_char(p->out, step->kind == STEP_QUOTED ? '"' : '>');
        break;
    case STEP_TYPES:
        if (step->slot_kind == SLOT_OPERAND)
            print_value_types(p, operands_of(op, slot));
        else
            print_types_of_results(p, op, results_of(op, slot));
        break;
    case STEP_SIGNATURE: print_op_type(p, op, operands_of(op, slot), results_of(op, step->second)); break;
    case STEP_MIXED: print_mixed(p, slot_operands(op, slot), attr_ints(attr_of(op, step->second))); break;
    case STEP_AFFINE: print_affine_results(p, attr_of(op, step->second)->map, slot_operands(op, slot).at); break;
    case STEP_ATTRS: print_other_attrs(p, op, step->text.count, step->elisions); break;
    case STEP_GROUP:
        if (is_present(op, step)) print_steps(p, op, step->then);
        break;
    }
}

static void print_steps(Printer *p, const Op *op, const FormatStep *step) {
    for (; step; step = step->next) {
        for (int i = 0; i < step->spaces; i++) put_char(p->out, ' ');
        print_step(p, op, step);
    }
}

void print_format(Printer *p, const Op *op, const char *format) {
    const Format *compiled = compiled_format(p->ctx, op->info, format);
    p->shown_attrs |= compiled->named_attrs;
    print_steps(p, op, compiled->first);
}
