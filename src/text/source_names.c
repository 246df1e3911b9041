// The names that the source gave to values. The IR does not keep them, so they are read again, beside a value's place.
#include <stdlib.h>

#include "text/parser.h"
#include "text/spelling.h"

static Text name_at(Text source, Loc sigil) {
    if (sigil >= (Loc)source.count || source.at[sigil] != '%') return (Text){0};
    Text name = {source.at + sigil + 1, 0};
    while (is_name_char(name.at[name.count])) name.count++;
    return name;
}

// Whether `mark` stands before `*at`, apart from white space. If so, `*at` moves there.
static bool step_back_to(Text source, int *at, char mark) {
    int end = *at;
    while (end && strchr(" \t\r\n", source.at[end - 1])) end--;
    if (mark != '=' && mark != ',')
        while (end && is_name_char(source.at[end - 1])) end--;
    if (!end || source.at[end - 1] != mark) return false;
    *at = end - 1;
    return true;
}

// From the op's name back over `%a, %b:2 =`.
static Text name_of_result(Text source, const Value *result) {
    if (result->op->loc >= (Loc)source.count) return (Text){0};
    int at = (int)result->op->loc;
    int64_t first = result->op->result_count; // of the results that the last name read stands for
    for (char mark = '='; first > result->index; mark = ',') {
        if (!step_back_to(source, &at, mark)) return (Text){0};
        first -= step_back_to(source, &at, ':') ? strtol(source.at + at + 1, NULL, 10) : 1;
        if (!step_back_to(source, &at, '%')) return (Text){0};
    }
    return first == result->index ? name_at(source, (Loc)at) : (Text){0};
}

Text name_in_source(const Context *ctx, const Value *value) {
    return value->op ? name_of_result(ctx->diag.source, value) : name_at(ctx->diag.source, argument_loc(value));
}
