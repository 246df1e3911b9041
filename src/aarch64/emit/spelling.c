// Reading the language of instructions.h.
#include "aarch64/emit/spelling.h"

#include "aarch64/instructions.h"

typedef struct {
    Buffer *out;
    const LirInst *inst;
    Step step;
    int flags;
} Line;

static char size_letter(int bytes) { return "bhwd"[log2_floor((uint64_t)bytes)]; }

const char *condition_name(int condition) {
    static const char names[][3] = {"eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc",
                                    "hi", "ls", "ge", "lt", "gt", "le", "uo"};
    return names[condition];
}

static void put_name(Buffer *out, char file, Place place) {
    put_char(out, file);
    put_uint(out, (uint64_t)place % CLASS_SIZE);
}

static void put_lanes(Buffer *out, Place place, LirLane lane, int bits) {
    put_name(out, 'v', place);
    put_char(out, '.');
    put_uint(out, (uint64_t)(bits / lane_bits(lane)));
    put_char(out, lane_letter(lane));
}

static void put_unsized(Buffer *out, char file, Place place, LirLane lane) {
    put_name(out, file, place);
    put_char(out, '.');
    put_char(out, lane_letter(lane));
}

static void put_register(Buffer *out, Place place, LirForm form, LirLane lane) {
    if (form == FORM_VECTOR)
        put_lanes(out, place, lane, 128);
    else if (form != FORM_SCALAR)
        put_unsized(out, form == FORM_SCALABLE ? 'z' : 'p', place, lane);
    else
        put_name(out, lane_is_float(lane) ? lane_letter(lane) : lane == LANE_I64 ? 'x' : 'w', place);
}

static void put_element(const Line *line, Place place, LirLane lane) {
    put_unsized(line->out, line->inst->type.form == FORM_SCALABLE ? 'z' : 'v', place, lane);
    put_char(line->out, '[');
    put_int(line->out, line->inst->imm);
    put_char(line->out, ']');
}

static void put_moved(const Line *line, Place place) {
    LirForm form = line->inst->type.form;
    int size = line->inst->access.size;
    if (form >= FORM_SCALABLE)
        put_name(line->out, form == FORM_SCALABLE ? 'z' : 'p', place);
    else if (place < CLASS_SIZE)
        put_name(line->out, size == 8 ? 'x' : 'w', place);
    else
        put_name(line->out, "bhsdq"[log2_floor((uint64_t)size)], place);
}

static void put_comparison(const Line *line, int operand) {
    const LirInst *inst = line->inst;
    put_string(line->out, lane_is_float(inst->from) ? "fcmp " : inst->imm < 0 ? "cmn " : "cmp ");
    put_register(line->out, line->step.operands[operand], FORM_SCALAR, inst->from);
    put_string(line->out, ", ");
    if (operand + 1 < inst->count) {
        put_register(line->out, line->step.operands[operand + 1], FORM_SCALAR, inst->from);
        return;
    }
    put_char(line->out, '#');
    put_int(line->out, inst->imm < 0 ? -inst->imm : inst->imm);
    if (lane_is_float(inst->from)) put_string(line->out, ".0");
}

static void put_address(const Line *line) {
    const LirInst *inst = line->inst;
    int base = line->flags & LIR_WRITES ? 1 : 0, end = inst->count - (line->flags & GOVERNED ? 1 : 0);
    bool has_index = base + 1 < end;
    put_char(line->out, '[');
    put_name(line->out, 'x', line->step.operands[base]);
    if (has_index) {
        put_string(line->out, ", ");
        put_name(line->out, 'x', line->step.operands[base + 1]);
    }
    if (inst->imm || inst->access.scaled_offset) {
        put_string(line->out, has_index ? ", lsl #" : ", #");
        put_int(line->out, inst->imm + inst->access.scaled_offset);
    }
    put_string(line->out, inst->access.scaled_offset ? ", mul vl]" : "]");
}

static LirLane lane_for_logic(LirType type) {
    return type.form == FORM_SCALAR ? type.lane : type.form == FORM_SCALABLE ? LANE_I64 : LANE_I8;
}

// Gives whether `view` names a view, rather than being the text that follows a plain register.
static bool put_view(const Line *line, Place place, int operand, char view) {
    const LirInst *inst = line->inst;
    Buffer *out = line->out;
    LirType type = inst->type;
    switch (view) {
    case 'F': put_register(out, place, type.form, inst->from); break;
    case 'H': put_lanes(out, place, inst->from, inst->high ? 128 : 64); break;
    case 'N': put_lanes(out, place, type.lane, inst->high ? 128 : 64); break;
    case 'E': put_element(line, place, type.lane); break;
    case 'L': put_element(line, place, inst->from); break;
    case 'S': put_name(out, lane_letter(type.lane), place); break;
    case 'B': put_register(out, place, type.form, lane_for_logic(type)); break;
    case 'G': put_name(out, lane_bits(type.lane) == 64 ? 'x' : 'w', place); break;
    case 'Z': put_unsized(out, 'z', place, type.lane); break;
    case 'M': put_moved(line, place); break;
    case 'R': put_uint(out, (uint64_t)place % CLASS_SIZE); break;
    case 'T': put_comparison(line, operand); break;
    default: put_register(out, place, type.form, type.lane); return false;
    }
    return true;
}

// Gives the text after the directive.
static const char *put_directive(const Line *line, const char *text) {
    const LirInst *inst = line->inst;
    Buffer *out = line->out;
    int operand = *text == 'z' ? inst->count - 1 : *text - 'a';
    switch (*text++) {
    case 'd':
        text += put_view(line, line->step.to, 0, *text);
        if (!(line->flags & MERGES) || inst->type.form != FORM_SCALABLE) break;
        put_string(out, ", ");
        put_name(out, 'p', line->step.operands[inst->count - 1]);
        put_string(out, "/m");
        break;
    case 'i': put_int(out, inst->imm); break;
    case 'j': put_uint(out, inst->high); break;
    case 'h': put_uint(out, inst->high + 1); break;
    case '2': put_string(out, inst->high ? "2" : ""); break;
    case 'l': put_string(out, inst->high ? "hi" : "lo"); break;
    case 'k': put_string(out, condition_name((int)inst->high)); break;
    case 't': put_char(out, lane_letter(inst->type.lane)); break;
    case 'f': put_char(out, size_letter(lane_bits(inst->from) / 8)); break;
    case 'w': put_char(out, size_letter(inst->access.size)); break;
    case 's':
        if (lir_is_int_scalar(inst->type) && inst->access.size < 4) put_char(out, size_letter(inst->access.size));
        break;
    case 'm': put_address(line); break;
    default: text += put_view(line, line->step.operands[operand], operand, *text);
    }
    return text;
}

void put_instruction(Buffer *out, const LirInst *inst, Step step) {
    const Instruction *row = a64_instruction(inst->op);
    Line line = {out, inst, step, row->flags};
    put_char(out, '\t');
    for (const char *text = row->text; *text;) {
        char c = *text++;
        if (c == '%') {
            text = put_directive(&line, text);
        } else if (c == ';') {
            put_string(out, "\n\t");
            text++;
        } else {
            put_char(out, c);
        }
    }
    put_char(out, '\n');
}
