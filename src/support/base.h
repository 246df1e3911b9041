// The vocabulary that every file shares: spans, text, and a few macros.
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

// Marks a case that earlier checks have ruled out. Reaching it is our bug, never the input's.
#define UNREACHABLE() (assert(!"unreachable"), __builtin_unreachable())

static inline int64_t min64(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t max64(int64_t a, int64_t b) { return a > b ? a : b; }

// A run of elements that someone else owns.
#define Span(T)    \
    struct {       \
        T *at;     \
        int count; \
    }

// A span over its arguments, which lives until the end of the enclosing block.
#define SPAN_OF(SpanType, T, ...) ((SpanType){(T[]){__VA_ARGS__}, (int)(sizeof((T[]){__VA_ARGS__}) / sizeof(T))})

typedef Span(const int64_t) Ints;
#define INTS(...) SPAN_OF(Ints, const int64_t, __VA_ARGS__)

// Bytes that need not end in a zero, and may hold one. Print with "%.*s", TEXT_ARG(text).
typedef Span(const char) Text;
#define TEXT_ARG(text) (text).count, (text).at

static inline Text text_of(const char *string) { return (Text){string, (int)strlen(string)}; }
static inline bool text_equal(Text a, Text b) {
    return a.count == b.count && (!a.count || !memcmp(a.at, b.at, (size_t)a.count));
}
static inline int text_compare(Text a, Text b) {
    int order = a.count && b.count ? memcmp(a.at, b.at, (size_t)min64(a.count, b.count)) : 0;
    return order ? order : a.count - b.count;
}
static inline bool text_is(Text text, const char *string) { return text_equal(text, text_of(string)); }
static inline bool text_starts_with(Text text, const char *prefix) {
    return text.count >= (int)strlen(prefix) && !memcmp(text.at, prefix, strlen(prefix));
}

static inline int hex_value(int digit) { return digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10; }

static inline bool ints_equal(Ints a, Ints b) {
    return a.count == b.count && (!a.count || !memcmp(a.at, b.at, (size_t)a.count * sizeof *a.at));
}

static inline bool is_power_of_two(uint64_t n) { return n && !(n & (n - 1)); }
static inline int log2_floor(uint64_t n) { return 63 - __builtin_clzll(n); }
static inline uint64_t next_power_of_two(uint64_t n) { return n <= 1 ? 1 : 2ULL << log2_floor(n - 1); }
static inline int64_t divide_up(int64_t n, int64_t by) { return (n + by - 1) / by; }
static inline int64_t round_up(int64_t n, int64_t multiple) { return divide_up(n, multiple) * multiple; }

// An integer of 1 to 64 bits is kept in a uint64_t with zeros above it.
static inline uint64_t low_mask(int width) { return width >= 64 ? UINT64_MAX : (1ULL << width) - 1; }
static inline uint64_t zero_extend(uint64_t bits, int width) { return bits & low_mask(width); }
static inline int64_t sign_extend(uint64_t bits, int width) { return (int64_t)(bits << (64 - width)) >> (64 - width); }
