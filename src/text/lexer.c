// Tokens: space and comments, punctuation, names, strings and numbers; and the parser's errors.
#include <stdio.h>

#include "text/parser.h"

// clang-format off
const char byte_roles[256] =
    "                                "
//    !"#$%&'()*+,-./0123456789:;<=>?
    "    k        nk kkkkkkkkkk      "
//   @ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_
    " kkkkkkkkkkkkkkkkkkkkkkkkkk    k"
//   `abcdefghijklmnopqrstuvwxyz{|}~
    " kkkkkkkkkkkkkkkkkkkkkkkkkk     ";
// clang-format on

Context *parser_context(Parser *p) { return p->ctx; }
Arena *parser_arena(Parser *p) { return scratch(p); }
Loc parser_loc(Parser *p) { return here(p); }
Loc parser_op_loc(Parser *p) { return p->draft->loc; }

void parse_error(Parser *p, Loc loc, const char *format, ...) {
    va_list args;
    va_start(args, format);
    diag_vreport(&p->ctx->diag, SEVERITY_ERROR, loc, format, args);
    va_end(args);
    diag_give_up(&p->ctx->diag);
}

// If the next token is on a later line, it is likelier that something is missing from this one.
void expected(Parser *p, const char *what) {
    enum { LONGEST_QUOTE = 40 };
    bool is_far = p->at == p->end || memchr(p->previous_end, '\n', (size_t)(p->at - p->previous_end));
    Loc loc = loc_at(p, is_far && loc_at(p, p->previous_end) ? p->previous_end : p->at);
    if (p->at == p->end) parse_error(p, loc, "expected %s, found the end of the input", what);
    unsigned char first = (unsigned char)*p->at;
    if (first >= 0x80)
        parse_error(p, here(p), "expected %s, found a character that is not ASCII (byte 0x%02X)", what, first);
    if (first == 0x1b) parse_error(p, here(p), "expected %s, found a terminal's colour code", what);
    if (first < ' ' || first == 0x7f) parse_error(p, here(p), "expected %s, found the byte 0x%02X", what, first);
    const char *end = p->at + 1;
    if (is_keyword_char(first) || strchr("%^@#!", first))
        while (is_keyword_char(*end) && end - p->at < LONGEST_QUOTE) end++;
    parse_error(p, loc, "expected %s, found '%.*s'", what, (int)(end - p->at), p->at);
}

void skip_space(Parser *p) {
    const char *at = p->at;
    for (;;) {
        char c = *at;
        if (c == ' ' || c == '\n' || c == '\t' || c == '\r')
            at++;
        else if (c == '/' && at[1] == '/')
            while (at < p->end && *at != '\n' && *at != '\r') at++;
        else
            break;
    }
    p->at = at;
}

// Where `token` ends, or NULL if it is not next.
static inline const char *end_of_token(const Parser *p, const char *token) {
    const char *at = p->at;
    for (const char *wanted = token; *wanted; wanted++)
        if (*at++ != *wanted) return NULL;
    return starts_keyword(*token) && is_keyword_char(*at) ? NULL : at;
}

bool next_is(Parser *p, const char *token) {
    if (token[0] == '0' && !token[1]) return is_digit(p->at[peek(p) == '-']);
    if (token[0] == '{' && !token[1]) return next_is_brace(p);
    return end_of_token(p, token);
}

bool accept(Parser *p, const char *token) {
    const char *end = end_of_token(p, token);
    if (end) advance_to(p, end);
    return end;
}

void expect(Parser *p, const char *token) {
    if (!accept(p, token)) expected(p, arena_printf(scratch(p), "'%s'", token).at);
}

bool list_goes_on(Parser *p, char close) {
    if (accept_char(p, ',')) return true;
    if (!accept_char(p, close)) expected(p, arena_printf(scratch(p), "',' or '%c'", close).at);
    return false;
}

Text parse_keyword(Parser *p) {
    Text keyword = peek_keyword(p);
    if (!keyword.count) expected(p, "a name");
    advance_to(p, keyword.at + keyword.count);
    return keyword;
}

Text parse_sigil_name(Parser *p) {
    const char *start = p->at, *end = start + 1;
    if (is_digit(*end))
        while (is_digit(*end)) end++;
    else
        while (is_name_char(*end)) end++;
    if (end == start + 1) parse_error(p, here(p), "expected a name after '%c'", *start);
    advance_to(p, end);
    return (Text){start, (int)(end - start)};
}

static Text unescape(Parser *p, Text text) {
    char *bytes = arena_take(scratch(p), (size_t)text.count);
    int count = 0;
    for (const char *at = text.at; at < text.at + text.count; at++) {
        char c = *at;
        if (c == '\\' && is_hex_digit(at[1]) && is_hex_digit(at[2])) {
            c = (char)(hex_value(at[1]) << 4 | hex_value(at[2]));
            at += 2;
        } else if (c == '\\') {
            c = *++at;
            if (c != '\\' && c != '"' && c != 'n' && c != 't')
                parse_error(p, loc_at(p, at - 1),
                            "unknown escape: a string has \\\\, \\\", \\n, \\t and two hex digits");
            if (c == 'n' || c == 't') c = c == 'n' ? '\n' : '\t';
        }
        bytes[count++] = c;
    }
    return (Text){bytes, count};
}

Text parse_string(Parser *p) {
    if (peek(p) != '"') expected(p, "a string");
    const char *start = p->at + 1, *end = start;
    bool has_escapes = false;
    for (; *end != '"'; end++) {
        if (*end == '\\') has_escapes = true, end++;
        if (end >= p->end || *end == '\n' || *end == '\v' || *end == '\f')
            parse_error(p, here(p), "this string does not end on its line");
    }
    advance_to(p, end + 1);
    Text text = {start, (int)(end - start)};
    return has_escapes ? unescape(p, text) : text;
}

Text parse_symbol_name(Parser *p) {
    if (peek(p) != '@') expected(p, "a symbol, such as @name");
    p->previous_end = ++p->at;
    return peek(p) == '"' ? parse_string(p) : parse_keyword(p);
}

static const char *skip_digits(const char *at) {
    while (is_digit(*at)) at++;
    return at;
}

Number parse_number(Parser *p) {
    Number number = {.spelling.at = p->at};
    number.is_negative = accept_char(p, '-');
    if (!is_digit(peek(p))) expected(p, "a number");
    const char *start = p->at, *end = skip_digits(start);
    number.is_hex = *start == '0' && start[1] == 'x' && is_hex_digit(start[2]);
    number.is_float = *end == '.';
    if (number.is_hex)
        for (end = start += 2; is_hex_digit(*end);) end++;
    if (number.is_float) {
        end = skip_digits(end + 1);
        if ((*end | 0x20) == 'e') {
            const char *exponent = end + 1 + (end[1] == '-' || end[1] == '+');
            if (is_digit(*exponent)) end = skip_digits(exponent);
        }
    }
    advance_to(p, end);
    number.digits = text_since(p, start);
    number.spelling = text_since(p, number.spelling.at);
    return number;
}

Text text_through(const Parser *p, char last) {
    enum { LONGEST_MEMO = 64 };
    const char *end = memchr(p->at, last, (size_t)min64(p->end - p->at, LONGEST_MEMO));
    return (Text){p->at, end ? (int)(end + 1 - p->at) : 0};
}

Memo recall(Parser *p, Text spelling) {
    const Memo *known = table_find_named(&p->memos, hash_text(spelling), spelling);
    if (!known) return (Memo){spelling, NULL, p->alias_bytes};
    p->alias_bytes += known->alias_bytes;
    advance_to(p, p->at + spelling.count);
    return *known;
}

const void *remember(Parser *p, Memo memo, const void *meaning) {
    enum { MOST_MEMOS = 3000 }; // a file with more seldom repeats itself
    if (p->previous_end != memo.spelling.at + memo.spelling.count || p->memos.count == MOST_MEMOS) return meaning;
    memo = (Memo){memo.spelling, meaning, p->alias_bytes - memo.alias_bytes};
    table_add(&p->ctx->arena, &p->memos, hash_text(memo.spelling), COPY_ARRAY(&p->ctx->arena, Memo, &memo, 1));
    return meaning;
}

// What is in quotes is skipped, and `->` closes nothing.
void skip_angled_text(Parser *p) {
    const char *start = p->at;
    if (peek(p) != '<') expected(p, "'<'");
    Array(char) closers = {0};
    do {
        char c = peek(p);
        if (p->at == p->end) parse_error(p, loc_at(p, start), "this '<' is never closed");
        if (!c) parse_error(p, here(p), "found a zero byte between '<' and '>'");
        if (c == '"') {
            parse_string(p);
            continue;
        }
        if (strchr("<([{", c))
            array_push(scratch(p), &closers, (char)(c == '(' ? ')' : c + 2));
        else if (strchr(">)]}", c) && array_pop(&closers) != c)
            parse_error(p, here(p), "expected '%c', found '%c'", closers.at[closers.count], c);
        p->at += c == '-' && p->at[1] == '>' ? 2 : 1;
    } while (closers.count);
    advance_to(p, p->at);
}
