// A block takes no parameter for what did not change on the way to it.
//
//   branch ^then, ^join(%a)               ^join:
//   ^then:  jump ^join(%a)         =>       use %a
//   ^join(%p):  use %p
//
// Dropping one may show that another is idle too, as in a nest that only passes a value round.
#include "lir/builder.h"
#include "lir/passes/passes.h"

// A list of the parameters that are given some parameter.
typedef struct Receiver {
    LirValue param;
    struct Receiver *next;
} Receiver;

typedef struct {
    int position;
    Receiver *first, *last;
} ParamLinks;

typedef struct {
    LirFunction *fn;
    LirValue *replacement;
    ParamLinks **links; // of each parameter
    LirList pending;
} IdleSearch;

static LirValue argument(IdleSearch *search, LirValue param, int predecessor) {
    const LirEdge *edge = lir_incoming_edge(search->fn, lir_inst(search->fn, param)->block, predecessor);
    return lir_replaced(search->replacement, edge->args.at[search->links[param]->position]);
}

// A value that a loop made leaves it as a parameter, so that it is never spilled inside for the sake of a use outside.
static bool leaves_loop(const LirFunction *fn, LirValue value, int to) {
    int block = lir_inst(fn, value)->block;
    int loop = block == NO_BLOCK ? NO_BLOCK : fn->blocks.at[block].loop;
    return loop != NO_BLOCK && to > fn->blocks.at[loop].loop_end;
}

// The one value, but for itself, that a parameter is given; or 0.
static LirValue only_argument(IdleSearch *search, LirValue param) {
    int block = lir_inst(search->fn, param)->block;
    LirValue only = 0;
    for (int i = 0; i < search->fn->blocks.at[block].predecessors.count; i++) {
        LirValue given = argument(search, param, i);
        if (given == param || given == only) continue;
        if (only) return 0;
        only = given;
    }
    return leaves_loop(search->fn, only, block) ? 0 : only;
}

static void add_receivers(ParamLinks *links, Receiver *first, Receiver *last) {
    if (!links || !first) return;
    last->next = links->first;
    links->first = first;
    if (!links->last) links->last = last;
}

static void link_parameters(IdleSearch *search) {
    LirFunction *fn = search->fn;
    for (int b = fn->blocks.count - 1; b > 0; b--) {
        const LirList *params = &fn->blocks.at[b].params;
        for (int i = 0; i < params->count; i++) {
            search->links[params->at[i]] = COPY_ARRAY(fn->arena, ParamLinks, &(ParamLinks){i}, 1);
            array_push(fn->arena, &search->pending, params->at[i]);
        }
    }
    for (int i = 0; i < search->pending.count; i++) {
        LirValue param = search->pending.at[i];
        for (int from = 0; from < fn->blocks.at[lir_inst(fn, param)->block].predecessors.count; from++) {
            ParamLinks *giver = search->links[argument(search, param, from)];
            Receiver *receiver = giver ? COPY_ARRAY(fn->arena, Receiver, &(Receiver){param}, 1) : NULL;
            add_receivers(giver, receiver, receiver);
        }
    }
}

// The parameters are left without uses, for the next sweep.
void lir_drop_idle_parameters(LirFunction *fn) {
    if (fn->blocks.count == 1) return;
    ArenaMark mark = arena_mark(fn->arena);
    IdleSearch search = {fn, NEW_ARRAY(fn->arena, LirValue, fn->insts.count),
                         NEW_ARRAY(fn->arena, ParamLinks *, fn->insts.count)};
    link_parameters(&search);

    bool has_dropped = false;
    while (search.pending.count) {
        LirValue param = array_pop(&search.pending);
        LirValue only = search.replacement[param] ? 0 : only_argument(&search, param);
        if (!only) continue;
        search.replacement[param] = only;
        has_dropped = true;
        ParamLinks *links = search.links[param];
        for (const Receiver *receiver = links->first; receiver; receiver = receiver->next)
            array_push(fn->arena, &search.pending, receiver->param);
        add_receivers(search.links[only], links->first, links->last);
    }
    if (has_dropped) lir_substitute(fn, search.replacement, fn->insts.count);
    arena_release(fn->arena, mark);
}
