// An array has the dimensions of a memref, and then those of its element: memref<?x3xvector<4xf32>> takes 5x3x4xf32.
#include "interp/user_data.h"

#include "interp/print.h"
#include "interp/user_array.h"
#include "text/spelling.h"

// Walking

// A memref's element, or any other type itself.
static const Type *item_of(const Type *type) { return type->kind == TYPE_MEMREF ? type->element : type; }

static Shape array_shape(Machine *m, Ints outer, const Type *item) {
    Shape shape = {0}, inner = shape_of(m, item);
    if (outer.count + inner.rank > MAX_RANK) refuse(m, "has an array of more than %d dimensions", MAX_RANK);
    for (int d = 0; d < outer.count; d++) shape.sizes[shape.rank++] = outer.at[d];
    for (int d = 0; d < inner.rank; d++) shape.sizes[shape.rank++] = inner.sizes[d];
    return shape;
}

static Shape shape_of_datum(Machine *m, Datum datum) {
    if (datum.type->kind != TYPE_MEMREF) return shape_of(m, datum.type);
    const View *view = (const View *)datum.lanes;
    require_usable(m, view->address, "its memref");
    int64_t sizes[MAX_RANK];
    for (int d = 0; d < view->rank; d++) sizes[d] = view->dims[d].size;
    return array_shape(m, (Ints){sizes, (int)view->rank}, datum.type->element);
}

typedef struct ArrayWalk {
    Machine *m;
    void (*visit)(struct ArrayWalk *walk, LaneValue *lane);
    bool changes_lanes;
    void *user;

    const Type *element;
    Shape shape;
    int64_t position[MAX_RANK];
} ArrayWalk;

// Visits the lanes of one scalar or vector. False if they were the last of the array.
static bool visit_item(ArrayWalk *walk, const Type *item, LaneValue *lanes) {
    bool has_more = false;
    for (int64_t i = 0; i < lane_count(walk->m, item); i++) {
        walk->visit(walk, &lanes[i]);
        has_more = next_position(&walk->shape, walk->position);
    }
    return has_more;
}

static void walk_lanes(ArrayWalk *walk, Datum datum) {
    Machine *m = walk->m;
    const Type *item = item_of(datum.type);
    walk->element = scalar_of(item);
    walk->shape = shape_of_datum(m, datum);
    if (!has_bits(walk->element)) refuse(m, "cannot print or save a value that is no number, vector or memref");
    for (int d = 0; d < walk->shape.rank; d++)
        if (!walk->shape.sizes[d]) return;
    if (datum.type->kind != TYPE_MEMREF) {
        visit_item(walk, item, datum.lanes);
        return;
    }

    const View *view = (const View *)datum.lanes;
    Elements elements = elements_at(m, view->address, item);
    LaneValue *lanes = spare_lanes(m, lane_count(m, item));
    for (bool has_more = true; has_more;) {
        uint64_t index = view_index(view, walk->position);
        if (!walk->changes_lanes) load_element(&elements, index, lanes);
        has_more = visit_item(walk, item, lanes);
        if (walk->changes_lanes) store_element(&elements, index, lanes);
    }
}

static const char *position_text(const ArrayWalk *walk) {
    return ints_text(walk->m, (Ints){walk->position, walk->shape.rank});
}

// Inputs

static bool element_fits(const UserArray *array, const Type *wanted) {
    const Type *given = array->element;
    if (!has_bits(wanted) || array->item_size != npy_item_size(wanted)) return false;
    bool is_float_bits = wanted->kind == TYPE_FLOAT && !is_numpy_float(wanted);
    if (array->is_raw) return is_float_bits || wanted->width < 8;
    if (given->kind == TYPE_FLOAT) return given == wanted;
    return wanted->kind != TYPE_FLOAT || (is_float_bits && given->signedness == UNSIGNED);
}

// For an unranked memref, `wanted` has only the last dimensions.
static bool shape_fits(const Shape *given, const Shape *wanted, bool is_unranked) {
    int extra = given->rank - wanted->rank;
    if (extra < 0 || (extra && !is_unranked)) return false;
    for (int d = 0; d < wanted->rank; d++)
        if (wanted->sizes[d] != DYNAMIC && wanted->sizes[d] != given->sizes[extra + d]) return false;
    return true;
}

static _Noreturn void reject_misfit(const InputSource *source, const UserArray *array) {
    Context *ctx = source->ctx;
    Buffer given = {&ctx->scratch};
    for (int d = 0; d < array->shape.rank; d++) put_format(&given, "%lldx", (long long)array->shape.sizes[d]);
    if (array->is_raw)
        put_format(&given, "V%d", array->item_size);
    else
        put_string(&given, type_text(ctx, array->element));
    reject_input(source, "is %s, which does not fit %%%.*s: %s", buffer_text(&given).at,
                 TEXT_ARG(name_in_source(ctx, source->argument)), type_text(ctx, source->argument->type));
}

typedef struct {
    const InputSource *source;
    const UserArray *array;
} Filling;

static void fill_lane(ArrayWalk *walk, LaneValue *lane) {
    const Filling *filling = walk->user;
    const UserArray *array = filling->array;
    const uint8_t *bytes = array->bytes;
    for (int d = 0; d < array->shape.rank; d++) bytes += walk->position[d] * array->strides[d];

    uint64_t bits = 0;
    for (int i = 0; i < array->item_size; i++)
        bits = bits << 8 | bytes[array->is_big_endian ? i : array->item_size - 1 - i];

    int width = walk->element->width;
    int64_t number = array->element->signedness == UNSIGNED ? (int64_t)bits : sign_extend(bits, 8 * array->item_size);
    if (!array->is_raw && !fits_width((uint64_t)number, width))
        reject_input(filling->source, "has %lld at %s, which is no %s", (long long)number, position_text(walk),
                     type_text(walk->m->ctx, walk->element));
    *lane = (LaneValue){zero_extend(bits, width)};
}

static UserArray read_input(const InputSource *source, const Input *input, Shape wanted) {
    if (input->file) return read_npy(source, input->file, input->file_size);
    const Type *type = source->argument->type;
    if (type->rank == UNRANKED) wanted.rank = UNRANKED;
    return read_array_text(source, input->text, &(UserArray){scalar_of(item_of(type)), .shape = wanted});
}

// The buffer is as aligned as the function may ask.
static void give_buffer(Machine *m, Datum datum, const Shape *shape) {
    View *view = (View *)datum.lanes;
    view->rank = shape->rank - shape_of(m, datum.type->element).rank;
    for (int d = 0; d < view->rank; d++) view->dims[d].size = shape->sizes[d];
    const Type *type = datum.type;
    if (type->rank == UNRANKED)
        type = memref_type(m->ctx, (Ints){shape->sizes, (int)view->rank}, type->element, NULL, NULL);
    allocate_view(m, view, type, (Ints){0}, 0, GREATEST_ALIGNMENT, ON_HEAP);
}

static Datum pass_input(Machine *m, const Value *argument, const Input *input) {
    enum { LONGEST_SHOWN = 60 };
    Context *ctx = m->ctx;
    InputSource source = {ctx, argument, input->text};
    if (!input->file && strlen(input->text) > LONGEST_SHOWN)
        source.name = arena_printf(&ctx->scratch, "%.*s...", LONGEST_SHOWN, input->text).at;

    Datum datum = {argument->type, lanes_of(m, argument)};
    Ints outer = datum.type->kind == TYPE_MEMREF ? type_shape(datum.type) : (Ints){0};
    Shape wanted = array_shape(m, outer, item_of(datum.type));
    UserArray array = read_input(&source, input, wanted);

    bool is_pointer = datum.type->kind == TYPE_POINTER;
    if (is_pointer) {
        datum.type = memref_type(ctx, (Ints){array.shape.sizes, array.shape.rank}, array.element, NULL, NULL);
        datum.lanes = NEW_ARRAY(&ctx->scratch, LaneValue, lane_count(m, datum.type));
    } else if (!element_fits(&array, scalar_of(item_of(datum.type))) ||
               !shape_fits(&array.shape, &wanted, datum.type->rank == UNRANKED)) {
        reject_misfit(&source, &array);
    }
    if (datum.type->kind == TYPE_MEMREF) give_buffer(m, datum, &array.shape);
    if (is_pointer) *lanes_of(m, argument) = ((const View *)datum.lanes)->address;
    walk_lanes(&(ArrayWalk){m, fill_lane, .changes_lanes = true, .user = &(Filling){&source, &array}}, datum);
    return datum;
}

Datum *pass_inputs(Machine *m, const Op *function, Inputs inputs) {
    Context *ctx = m->ctx;
    const Block *entry = op_body(function, 0);
    int count = entry->arguments.count;
    if (inputs.count > count)
        diag_fail(&ctx->diag, function->loc, "@%.*s takes %d argument%s, so the input '%.60s' is one too many",
                  TEXT_ARG(symbol_name(function)), count, count == 1 ? "" : "s", inputs.at[count].text);
    if (inputs.count < count) {
        const Value *missing = entry->arguments.at[inputs.count];
        diag_fail(&ctx->diag, argument_loc(missing), "@%.*s takes arguments, and there is no --input for %%%.*s: %s",
                  TEXT_ARG(symbol_name(function)), TEXT_ARG(name_in_source(ctx, missing)),
                  type_text(ctx, missing->type));
    }
    Datum *data = NEW_ARRAY(&ctx->scratch, Datum, count);
    for (int i = 0; i < count; i++) data[i] = pass_input(m, entry->arguments.at[i], &inputs.at[i]);
    return data;
}

// Outputs

static void print_lane(ArrayWalk *walk, LaneValue *lane) {
    int last = walk->shape.rank - 1;
    Buffer *out = walk->m->out;
    if (last >= 0) put_string(out, walk->position[last] ? ", " : "( ");
    put_scalar(out, walk->element, *lane, false);
    if (last < 0)
        put_char(out, '\n');
    else if (walk->position[last] == walk->shape.sizes[last] - 1)
        put_string(out, " )\n");
}

void print_datum(Machine *m, Datum datum) { walk_lanes(&(ArrayWalk){m, print_lane}, datum); }

typedef struct {
    const char *name;
    Buffer file;
} Saving;

static void save_lane(ArrayWalk *walk, LaneValue *lane) {
    Saving *saving = walk->user;
    const Type *element = walk->element;
    if (lane->doubts & UNUSABLE)
        fault(walk->m, "leaves %s at %s of %s, which a file cannot hold",
              lane->doubts & POISON ? "poison" : "bits that were never written", position_text(walk), saving->name);
    if (saving->file.count > 2 * MAX_BUFFER_BYTES)
        refuse(walk->m, "cannot save %s: it takes more than %d MiB", saving->name, 2 * MAX_BUFFER_BYTES >> 20);

    bool is_signed = element->kind == TYPE_INTEGER && element->signedness != UNSIGNED && element->width > 1;
    uint64_t bits = is_signed ? (uint64_t)sign_extend(lane->bits, element->width) : lane->bits;
    for (int i = 0; i < npy_item_size(element); i++) put_char(&saving->file, (char)(bits >> 8 * i));
}

Text datum_as_npy(Machine *m, Datum datum, const char *name) {
    Saving saving = {name, {&m->ctx->scratch}};
    Shape shape = shape_of_datum(m, datum);
    put_npy_header(&saving.file, scalar_of(item_of(datum.type)), &shape);
    walk_lanes(&(ArrayWalk){m, save_lane, .user = &saving}, datum);
    return buffer_text(&saving.file);
}
