// A carried value takes its producer's layout.
//
// Lowering gives every block parameter row-major lanes, so a loop of MMLAs would shuffle its accumulators into tiles
// and back on every trip. Where an edge only permutes such tiles, the block takes the tiles instead: its old parameters
// become shuffles of the new, and its other edges get the inverse. Inner loops go first, so nests need nothing more.
//
// What is added to the rows after that shuffle, as for a zero point, is shuffled into tiles and added to those.
#include "lir/builder.h"
#include "lir/passes/passes.h"

enum { MAX_TERMS = 2 }; // one for the zero point of each factor
#define SUMS LIR_TYPE(FORM_VECTOR, LANE_I32)

// A byte of an old parameter.
typedef struct {
    int position, byte; // NO_POSITION if the tile's byte goes nowhere
} Origin;
enum { NO_POSITION = -1 };

// A register that the model edge shuffles, and that becomes a parameter.
typedef struct {
    LirValue source, param;
    Origin origins[MAX_VECTOR_BYTES];
} CarriedTile;

typedef struct {
    LirBuilder builder;
    const ByteSet *needed;
    int first_new_value; // parameters from this one on carry tiles

    // Of the block at hand
    int block;
    LirEdge *model;
    Table tile_of_source;
    Array(CarriedTile *) tiles;
    LirList redefined;          // its old parameters that are now instructions
    LirValue *terms[MAX_TERMS]; // for each argument, what was added to it after the shuffle, the last first; or NULL
} Carry;

static bool is_tile(const Carry *c, LirValue value, LirForm form) {
    const LirInst *inst = lir_inst(c->builder.fn, value);
    bool is_product = lir_op_is(inst->op, LIR_MAKES_TILE);
    return inst->type.form == form && (is_product || (inst->op == LIR_PARAM && value >= c->first_new_value));
}

static bool has_source(const void *tile, const void *source) {
    return ((const CarriedTile *)tile)->source == *(const LirValue *)source;
}

static CarriedTile *find_tile(const Carry *c, LirValue source) {
    return table_find(&c->tile_of_source, hash_word(0, (uint64_t)source), has_source, &source);
}

static CarriedTile *tile_for(Carry *c, LirValue source) {
    LirFunction *fn = c->builder.fn;
    CarriedTile *tile = find_tile(c, source);
    if (tile) return tile;
    tile = NEW(fn->arena, CarriedTile);
    tile->source = source;
    tile->param = lir_new_param(fn, c->block, lir_type(fn, source));
    for (int i = 0; i < MAX_VECTOR_BYTES; i++) tile->origins[i].position = NO_POSITION;
    table_add(fn->arena, &c->tile_of_source, hash_word(0, (uint64_t)source), tile);
    array_push(fn->arena, &c->tiles, tile);
    return tile;
}

static void redefine(Carry *c, int position, LirInst inst) {
    array_push(c->builder.fn->arena, &c->redefined, lir_replace_param(c->builder.fn, c->block, position, inst));
}

// The bytes of a tile that earlier parameters have taken, or the first `count` bytes of the one at hand.
static unsigned claimed_bytes(const Carry *c, LirValue source, const LirByte *earlier, int count) {
    const CarriedTile *tile = find_tile(c, source);
    unsigned claimed = 0;
    for (int i = 0; tile && i < MAX_VECTOR_BYTES; i++)
        if (tile->origins[i].position != NO_POSITION) claimed |= 1U << i;
    for (int i = 0; i < count; i++)
        if (earlier[i].value == source) claimed |= 1U << earlier[i].byte;
    return claimed;
}

// Whether each needed byte of an argument is a byte of a tile that no other has claimed.
static bool permutes_tiles(const Carry *c, LirValue arg, unsigned needed, LirByte *bytes) {
    LirValue source = 0;
    unsigned claimed = 0; // of its bytes
    for (int i = 0; i < MAX_VECTOR_BYTES; i++) {
        bytes[i] = (LirByte){0};
        if (!(needed >> i & 1)) continue;
        LirByte byte = lir_byte_source(c->builder.fn, arg, i);
        if (!source || byte.value != source) {
            if (!is_tile(c, byte.value, FORM_VECTOR)) return false;
            source = byte.value;
            claimed = claimed_bytes(c, source, bytes, i);
        }
        if (claimed >> byte.byte & 1) return false;
        claimed |= 1U << byte.byte;
        bytes[i] = byte;
    }
    return needed;
}

static bool keeps_lanes_whole(const LirByte *bytes) {
    for (int i = 0; i < MAX_VECTOR_BYTES; i++) {
        LirByte first = bytes[i - i % 4];
        if (bytes[i].value != first.value) return false;
        bool is_in_its_lane = first.byte % 4 == 0 && bytes[i].byte == first.byte + i % 4;
        if (first.value && !is_in_its_lane) return false;
    }
    return true;
}

static void note_term(Carry *c, int level, int position, LirValue term) {
    if (!c->terms[level]) {
        LirValue zero = lir_constant(&c->builder, SUMS, 0);
        c->terms[level] = NEW_ARRAY(c->builder.fn->arena, LirValue, c->model->args.count);
        for (int i = 0; i < c->model->args.count; i++) c->terms[level][i] = zero;
    }
    c->terms[level][position] = term;
}

// Whether the model's argument permutes tiles, but for some terms that are added to that.
static bool find_tiles(Carry *c, int position, unsigned needed, LirByte *bytes) {
    const LirFunction *fn = c->builder.fn;
    LirValue arg = c->model->args.at[position];
    LirValue terms[MAX_TERMS];
    int count = 0;
    for (; count < MAX_TERMS && lir_inst(fn, arg)->op == LIR_ADD && lir_same_type(lir_type(fn, arg), SUMS); count++) {
        terms[count] = lir_inst(fn, arg)->args[1];
        arg = lir_inst(fn, arg)->args[0];
    }
    if (lir_inst(fn, arg)->op != LIR_LANES || !permutes_tiles(c, arg, needed, bytes)) return false;
    if (count && !keeps_lanes_whole(bytes)) return false;
    for (int level = 0; level < count; level++) note_term(c, level, position, terms[level]);
    return true;
}

static void carry_vector(Carry *c, int position, LirValue param) {
    LirByte bytes[MAX_VECTOR_BYTES];
    if (!find_tiles(c, position, c->needed[param], bytes)) return;
    LirValue args[MAX_VECTOR_BYTES];
    LirPick picks[MAX_VECTOR_BYTES];
    LirInst inst = {LIR_LANES, lir_type(c->builder.fn, param), .args = args, .picks = picks};
    CarriedTile *tile = NULL;
    for (int i = 0; i < MAX_VECTOR_BYTES; i++) {
        picks[i] = (LirPick){PICK_UNDEFINED};
        if (!bytes[i].value) continue;
        if (!tile || tile->source != bytes[i].value) tile = tile_for(c, bytes[i].value);
        tile->origins[bytes[i].byte] = (Origin){position, i};
        if (!inst.count || args[inst.count - 1] != tile->param) args[inst.count++] = tile->param;
        picks[i] = (LirPick){(uint8_t)(inst.count - 1), (uint8_t)bytes[i].byte};
    }
    redefine(c, position, inst);
}

static int find_odd_half(const Carry *c, const LirInst *even, int param_count) {
    for (int position = 0; position < param_count; position++) {
        const LirInst *odd = lir_inst(c->builder.fn, c->model->args.at[position]);
        if (odd->op == LIR_UNZIP && odd->imm && lir_same_type(odd->type, even->type) && odd->args[0] == even->args[0] &&
            odd->args[1] == even->args[1])
            return position;
    }
    return NO_POSITION;
}

// A scalable parameter that is the even lanes of two tiles, and perhaps another that is the odd ones.
// Each tile's first two origins name them.
static void carry_scalable_pair(Carry *c, int even_position, int param_count) {
    LirInst even = *lir_inst(c->builder.fn, c->model->args.at[even_position]);
    if (even.op != LIR_UNZIP || even.imm || even.args[0] == even.args[1]) return;
    for (int i = 0; i < 2; i++)
        if (!is_tile(c, even.args[i], FORM_SCALABLE) || find_tile(c, even.args[i])) return;
    int positions[] = {even_position, find_odd_half(c, &even, param_count)};
    CarriedTile *pair[] = {tile_for(c, even.args[0]), tile_for(c, even.args[1])};
    for (int half = 0; half < 2; half++) {
        for (int parity = 0; parity < 2; parity++) pair[half]->origins[parity] = (Origin){positions[parity], half};
        if (positions[half] != NO_POSITION)
            redefine(c, positions[half],
                     (LirInst){LIR_UNZIP, even.type, LIR_ARGS(pair[0]->param, pair[1]->param), .imm = half});
    }
}

static LirValue tile_from(Carry *c, const CarriedTile *tile, const LirValue *args) {
    const LirFunction *fn = c->builder.fn;
    const Origin *origins = tile->origins;
    if (lir_type(fn, tile->source).form == FORM_SCALABLE) {
        LirType type = lir_type(fn, c->model->args.at[origins[0].position]);
        bool has_odd = origins[1].position != NO_POSITION;
        LirValue even = args[origins[0].position];
        LirValue odd = has_odd ? args[origins[1].position] : lir_undefined(&c->builder, type);
        return lir_emit(&c->builder, (LirInst){LIR_ZIP, type, LIR_ARGS(even, odd), .imm = origins[0].byte});
    }
    LirByte bytes[MAX_VECTOR_BYTES] = {0};
    for (int i = 0; i < MAX_VECTOR_BYTES; i++)
        if (origins[i].position != NO_POSITION) bytes[i] = (LirByte){args[origins[i].position], origins[i].byte};
    return lir_lanes(&c->builder, lir_type(fn, tile->source), bytes);
}

static LirValue tile_of_model(Carry *c, const CarriedTile *tile) {
    LirValue sum = tile->source;
    for (int level = MAX_TERMS - 1; level >= 0 && lir_type(c->builder.fn, sum).form == FORM_VECTOR; level--)
        if (c->terms[level]) sum = lir_binary(&c->builder, LIR_ADD, SUMS, sum, tile_from(c, tile, c->terms[level]));
    return sum;
}

static bool carry_tiles_of_edge(Carry *c, int number, int model) {
    LirFunction *fn = c->builder.fn;
    LirBlock *block = &fn->blocks.at[number];
    *c = (Carry){c->builder, c->needed, c->first_new_value, number, lir_incoming_edge(fn, number, model)};
    for (int i = 0, count = block->params.count; i < count; i++) {
        LirValue param = block->params.at[i];
        if (lir_type(fn, param).form == FORM_VECTOR) carry_vector(c, i, param);
        if (lir_type(fn, param).form == FORM_SCALABLE) carry_scalable_pair(c, i, count);
    }
    if (!c->tiles.count) return false;

    lir_prepend(fn, number, c->redefined);
    for (int from = 0; from < block->predecessors.count; from++) {
        LirEdge *edge = lir_incoming_edge(fn, number, from);
        c->builder.block = block->predecessors.at[from];
        c->builder.loc = lir_inst(fn, fn->blocks.at[c->builder.block].exit)->loc;
        for (int i = 0; i < c->tiles.count; i++) {
            const CarriedTile *tile = c->tiles.at[i];
            LirValue arg = edge == c->model ? tile_of_model(c, tile) : tile_from(c, tile, edge->args.at);
            array_push(fn->arena, &edge->args, arg);
        }
    }
    return true;
}

bool lir_carry_tiles(LirFunction *fn, const ByteSet *needed) {
    Carry c = {{fn}, needed, fn->insts.count};
    for (int b = 1; b < fn->blocks.count; b++) {
        const LirBlock *block = &fn->blocks.at[b];
        for (int from = block->predecessors.count - 1; from >= 0 && block->loop != b; from--)
            if (carry_tiles_of_edge(&c, b, from)) break;
        for (int loop = block->loop; loop != NO_BLOCK && fn->blocks.at[loop].loop_end == b;
             loop = fn->blocks.at[loop].outer_loop)
            carry_tiles_of_edge(&c, loop, fn->blocks.at[loop].predecessors.count - 1);
    }
    return fn->insts.count > c.first_new_value;
}
