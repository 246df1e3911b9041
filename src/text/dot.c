// The op graph for Graphviz. Ops and block arguments are nodes, and uses are edges. An op with regions stands in a box
// that also holds their blocks. Branches and yields are dashed, and the values that a loop carries are bold.
#include "text/printer.h"
#include "text/text.h"

typedef struct {
    Printer *p; // prints to the label that is being made
    Buffer *out;
    int op_count;
} Graph;

// Moves what has been printed into the graph, as a few short lines.
static void flush_label(Graph *g) {
    enum { LINE = 36, LONGEST_LINE = 56, LONGEST_LABEL = 360 };
    Buffer *label = g->p->out;
    for (int i = 0, column = 0; i < label->count && i < LONGEST_LABEL; i++, column++) {
        char c = label->at[i];
        if (column >= (c == ' ' ? LINE : LONGEST_LINE)) {
            put_string(g->out, "\\l ");
            column = 0;
        }
        if (c == '"' || c == '\\') put_char(g->out, '\\');
        if (c == '&')
            put_string(g->out, "&amp;");
        else
            put_char(g->out, c >= ' ' && c <= '~' ? c : '?');
    }
    put_string(g->out, label->count > LONGEST_LABEL ? "...\\l" : "\\l");
    label->count = 0;
}

// Its text, or if it has regions its name and its operands.
static void label_op(Graph *g, const Op *op) {
    print_result_names(g->p, op);
    if (op->region_count) {
        put_escaped(g->p->out, op_name(op));
        if (symbol_name(op).at) {
            print_string(g->p, " @");
            print_name(g->p, symbol_name(op));
        }
        if (op->operand_count) print_string(g->p, " ");
        print_values(g->p, op_all_operands(op));
    } else {
        print_op_inline(g->p, op);
    }
    flush_label(g);
}

static const char *colour_of(const Op *op) {
    if (op->region_count || op_has(op, TERMINATOR)) return "#fff2cc";
    return op_has(op, CONSTANT_LIKE) ? "#eeeeee" : op_has(op, PURE) ? "#dae8fc" : "#f8cecc";
}

// A block is known by its op and its place there.
static void put_block_id(Buffer *out, const Block *block) {
    const Op *op = block->region->op;
    put_format(out, "op%d_%d_%d", op->number, (int)(block->region - op_regions(op)), block->number);
}

static void put_source(Buffer *out, const Value *value) {
    if (value->op) {
        put_format(out, "op%d", value->op->number);
    } else {
        put_block_id(out, value_block(value));
        put_format(out, "_arg%d", value->index);
    }
}

// An op that no edge touches is only the title of its box.
static bool is_title(const Op *op) { return !op->operand_count && !op->result_count && !op->successor_count; }

static void draw_op(Graph *g, Op *op);

static void draw_block(Graph *g, const Block *block) {
    const Region *region = block->region;
    bool is_boxed = region->first != region->last || region->op->region_count > 1;
    if (is_boxed) {
        put_string(g->out, "subgraph cluster_");
        put_block_id(g->out, block);
        put_string(g->out, " {\nstyle=dashed\n");
        put_block_id(g->out, block);
        put_string(g->out, " [shape=plaintext, style=\"\", label=\"");
        if (region->op->region_count > 1) put_format(g->out, "region %d ", (int)(region - op_regions(region->op)));
        put_format(g->out, "^bb%d\"]\n", block->number);
    }
    for (int i = 0; i < block->arguments.count; i++) {
        put_source(g->out, block->arguments.at[i]);
        put_string(g->out, " [fillcolor=\"#d5e8d4\", label=\"");
        print_value(g->p, block->arguments.at[i]);
        put_string(g->p->out, ": ");
        print_type(g->p, block->arguments.at[i]->type);
        flush_label(g);
        put_string(g->out, "\"]\n");
    }
    for_each_op (op, block) draw_op(g, op);
    if (is_boxed) put_string(g->out, "}\n");
}

static void draw_op(Graph *g, Op *op) {
    op->number = g->op_count++;
    bool has_blocks = false;
    for (int i = 0; i < op->region_count; i++) has_blocks |= op_body(op, i) && op_body(op, i)->first;
    if (has_blocks) put_format(g->out, "subgraph cluster_op%d {\nstyle=rounded\nlabel=\"", op->number);
    if (has_blocks && is_title(op)) label_op(g, op);
    if (has_blocks) put_string(g->out, "\"\n");
    if (!has_blocks || !is_title(op)) {
        put_format(g->out, "op%d [fillcolor=\"%s\", label=\"", op->number, colour_of(op));
        label_op(g, op);
        put_string(g->out, "\"]\n");
    }
    for (int i = 0; i < op->region_count; i++)
        for_each_block (block, &op_regions(op)[i]) draw_block(g, block);
    if (has_blocks) put_string(g->out, "}\n");
}

// The block whose last arguments the op's last operands become, on the way into a loop or round it; or NULL.
static const Block *carried_into(const Op *op) {
    const Op *loop = op_has(op, TERMINATOR) ? op_parent(op) : op;
    Text name = op_name(loop);
    if (text_is(name, "scf.for") || text_is(name, "affine.for")) return op_body(loop, 0);
    if (text_is(name, "scf.while")) return op_body(loop, text_is(op_name(op), "scf.condition"));
    return NULL;
}

// An edge that leads back must not decide what is drawn above what.
static void draw_carried(Buffer *out, const Value *from, const Value *to, bool may_lead_back) {
    put_source(out, from);
    put_string(out, " -> ");
    put_source(out, to);
    put_format(out, " [color=\"#2e7d32\", style=bold%s]\n", may_lead_back ? ", constraint=false" : "");
}

static void draw_carried_by_loop(Buffer *out, const Op *op) {
    const Block *block = carried_into(op);
    if (!block) return;
    bool has_counter = block->region->op->region_count == 1;
    int count = block->arguments.count - has_counter;
    for (int i = 1; i <= count; i++)
        draw_carried(out, op_operand(op, op->operand_count - i), block->arguments.at[block->arguments.count - i],
                     op_has(op, TERMINATOR));
}

static void draw_carried_by_branch(Buffer *out, const Op *op, int successor) {
    const Block *block = op_successors(op)[successor];
    Uses passed = op->kind ? op_successor_operands(op, successor) : (Uses){0};
    for (int i = 0; i < passed.count; i++)
        draw_carried(out, passed.at[i].value, block->arguments.at[i], block->number <= op->block->number);
}

// Edges stand outside all boxes, or Graphviz would move their ends into one.
static void draw_edges(void *out, Op *op) {
    for (int i = 0; i < op->operand_count; i++) {
        put_source(out, op_operand(op, i));
        put_format(out, " -> op%d", op->number);
        put_string(out, value_constant(op_operand(op, i)) ? " [color=gray80]\n" : "\n");
    }
    const Op *parent = op_parent(op);
    if (op_has(op, TERMINATOR) && !op->successor_count && op->operand_count && parent->result_count)
        put_format(out, "op%d -> op%d [style=dashed]\n", op->number, parent->number);
    draw_carried_by_loop(out, op);
    for (int i = 0; i < op->successor_count; i++) {
        draw_carried_by_branch(out, op, i);
        put_format(out, "op%d -> ", op->number);
        put_block_id(out, op_successors(op)[i]);
        put_string(out, " [style=dashed]\n");
    }
}

void print_dot(Context *ctx, Op *module, Buffer *out) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    Printer p = {ctx, &(Buffer){&ctx->scratch}, .uses_source_names = true};
    name_top_level(&p, module);
    for_each_op (op, op_body(module, 0)) name_inside(&p, op);
    put_string(out, "digraph module {\n"
                    "graph [fontname=monospace, fontsize=10, labeljust=l, color=gray50, newrank=true, ranksep=0.5]\n"
                    "node [fontname=monospace, fontsize=10, shape=box, style=\"rounded,filled\", height=0]\n"
                    "edge [color=gray30, arrowsize=0.6]\n");
    draw_op(&(Graph){&p, out}, module);
    op_walk(module, draw_edges, out);
    put_string(out, "}\n");
    arena_release(&ctx->scratch, mark);
}
