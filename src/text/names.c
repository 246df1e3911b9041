// The names of values, as MLIR chooses them. A region is numbered whole before those in it, which all go on from
// where it ended. In the generic form no number is used twice, and the last region comes first.
#include "text/printer.h"
#include "text/spelling.h"

// A value's `number` holds one of these, and above it a number, an index of `names`, or the group's first result.
typedef enum { NAME_NUMBER, NAME_ARGUMENT, NAME_TEXT, NAME_IN_GROUP, NAME_FORM_COUNT } NameForm;

static int name_code(NameForm form, int payload) { return payload * NAME_FORM_COUNT + (int)form; }
static NameForm form_of(const Value *value) { return (NameForm)((unsigned)value->number % NAME_FORM_COUNT); }
static int payload_of(const Value *value) { return (int)((unsigned)value->number / NAME_FORM_COUNT); }

typedef struct {
    Text text;
    int index;
    bool is_taken;
} Name;

typedef struct {
    int values, arguments, conflicts;
} Counters;

typedef struct {
    const Region *region;
    Counters counters;
    int taken_count;
} Pending;

struct Namer {
    Printer *p;
    Arena *arena;
    Counters counters;
    Table names;
    Array(Name *) taken;
    Array(Pending) pending;
    Buffer wish; // the name that a result asks for
};

static Name *wished_name(Namer *n) {
    Text text = {n->wish.at, n->wish.count};
    uint64_t hash = hash_text(text);
    Name *name = table_find_named(&n->names, hash, text);
    if (name) return name;
    name = NEW(n->arena, Name);
    *name = (Name){arena_text(n->arena, text), n->p->names.count};
    array_push(n->arena, &n->p->names, name->text);
    table_add(n->arena, &n->names, hash, name);
    return name;
}

static int take_name(Namer *n) {
    Name *name = wished_name(n);
    for (int length = n->wish.count; name->is_taken; name = wished_name(n)) {
        n->wish.count = length;
        put_char(&n->wish, '_');
        put_int(&n->wish, n->counters.conflicts++);
    }
    name->is_taken = true;
    array_push(n->arena, &n->taken, name);
    return name_code(NAME_TEXT, name->index);
}

// A value that had no name is not numbered, as the source may use that number for another.
static void ask_for_source_name(Namer *n, const Value *value) {
    n->wish.count = 0;
    put_text(&n->wish, name_in_source(n->p->ctx, value));
    bool is_in_group = value->op && value->index;
    if (!n->wish.count && !is_in_group) put_string(&n->wish, "unnamed");
}

static void ask_for_name(Namer *n, const Op *op, const Value *result) {
    if (n->p->uses_source_names) {
        ask_for_source_name(n, result);
        return;
    }
    n->wish.count = 0;
    if (n->p->options.generic) return;
    if (op->info->def->name_result) op->info->def->name_result(&n->wish, result);
    for (int i = 0; op_has(op, NAMED_RESULTS) && i < op->info->slots[SLOT_RESULT].count; i++) {
        const Slot *slot = &op->info->slots[SLOT_RESULT].at[i];
        Range range = slot_range(op, slot);
        if (range.count && range.first == result->index) put_text(&n->wish, slot->name);
    }
}

// Each result with a name starts a group, and so does the first.
static void name_results(Namer *n, const Op *op) {
    for (int i = 0, group = 0; i < op->result_count; i++) {
        Value *result = op_result(op, i);
        ask_for_name(n, op, result);
        if (n->wish.count) group = i;
        result->number = n->wish.count ? take_name(n)
                         : i           ? name_code(NAME_IN_GROUP, group)
                                       : name_code(NAME_NUMBER, n->counters.values++);
    }
}

static int name_argument(Namer *n, const Value *argument, bool is_of_entry) {
    if (n->p->uses_source_names) {
        ask_for_source_name(n, argument);
        return take_name(n);
    }
    if (is_of_entry) return name_code(NAME_ARGUMENT, n->counters.arguments++);
    return name_code(NAME_NUMBER, n->counters.values++);
}

static void add_regions(Namer *n, const Op *op) {
    for (int i = 0; i < op->region_count; i++)
        array_push(n->arena, &n->pending, (Pending){&op_regions(op)[i], n->counters, n->taken.count});
}

static void name_region(Namer *n, const Region *region, bool goes_deeper) {
    int first_pending = n->pending.count, block_count = 0;
    for_each_block (block, region) {
        block->number = block_count++;
        for (int i = 0; i < block->arguments.count; i++)
            block->arguments.at[i]->number = name_argument(n, block->arguments.at[i], block == region->first);
        for_each_op (op, block) {
            op_prefetch_later(op);
            name_results(n, op);
            if (goes_deeper) add_regions(n, op);
        }
    }
    for (int i = first_pending; i < n->pending.count; i++) {
        n->pending.at[i].counters = n->counters;
        n->pending.at[i].taken_count = n->taken.count;
    }
}

// The counters and the names that are taken stay as they were.
static void name_pending(Namer *n) {
    Pending outer = {NULL, n->counters, n->taken.count};
    for (bool more = true; more;) {
        more = n->pending.count;
        Pending next = more ? array_pop(&n->pending) : outer;
        if (!n->p->options.generic) n->counters = next.counters;
        while (n->taken.count > next.taken_count) array_pop(&n->taken)->is_taken = false;
        if (more) name_region(n, next.region, true);
    }
}

void name_top_level(Printer *p, const Op *module) {
    Arena *arena = &p->ctx->scratch;
    p->namer = COPY_ARRAY(arena, Namer, (&(Namer){p, arena, .wish.arena = arena}), 1);
    name_region(p->namer, op_regions(module), p->options.generic);
    name_pending(p->namer);
}

void name_inside(Printer *p, const Op *op) {
    if (p->options.generic) return;
    add_regions(p->namer, op);
    name_pending(p->namer);
}

static void print_own_name(Printer *p, const Value *value) {
    put_char(p->out, '%');
    if (form_of(value) == NAME_ARGUMENT) put_string(p->out, "arg");
    if (form_of(value) == NAME_TEXT)
        put_text(p->out, p->names.at[payload_of(value)]);
    else
        put_uint(p->out, (uint64_t)payload_of(value));
}

static bool group_goes_on(const Value *value) {
    return value->op && value->index + 1 < value->op->result_count && form_of(value + 1) == NAME_IN_GROUP;
}

void print_value(Printer *p, const Value *value) {
    if (p->is_rehearsal) return;
    const Value *head = form_of(value) == NAME_IN_GROUP ? op_result(value->op, payload_of(value)) : value;
    print_own_name(p, head);
    if (!group_goes_on(head)) return;
    put_char(p->out, '#');
    put_int(p->out, value - head);
}

void print_result_names(Printer *p, const Op *op) {
    for (int i = 0; i < op->result_count; i++) {
        int first = i;
        print_own_name(p, op_result(op, i));
        while (group_goes_on(op_result(op, i))) i++;
        if (i > first) {
            put_char(p->out, ':');
            put_int(p->out, i + 1 - first);
        }
        if (i + 1 < op->result_count)
            put_string(p->out, ", ");
        else
            put_string(p->out, " = ");
    }
}
