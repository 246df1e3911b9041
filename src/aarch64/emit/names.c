// Keeping users' names and strings from meaning anything to the assembler or the C compiler.
#include "aarch64/emit/names.h"

#include <fnmatch.h>

enum { LONGEST_KEYWORD = 6 };

static char to_lower(char letter) { return (char)(letter | 0x20); }
static bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }
static bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_c_identifier(Text name) {
    for (int i = 0; i < name.count; i++)
        if (!is_letter(name.at[i]) && name.at[i] != '_' && !(i && is_digit(name.at[i]))) return false;
    return name.count > 0;
}

// Words of C, C++ and the headers that ours includes, each between spaces.
static const char reserved[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl concept const "
    "consteval constexpr constinit const_cast continue co_await co_return co_yield decltype default delete do "
    "double dynamic_cast else enum explicit export extern false float for friend goto if inline int linux long "
    "mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct switch "
    "template this thread_local throw true try typedef typeid typename typeof union unix unsigned using virtual "
    "void volatile wchar_t while xor xor_eq char8_t char16_t char32_t NULL _Alignas _Alignof "
    "_Atomic _Bool _Complex _Generic _Imaginary _Noreturn _Pragma _Static_assert _Thread_local typeof_unqual std "
    "size_t ptrdiff_t intptr_t uintptr_t intmax_t uintmax_t SIZE_MAX SIZE_WIDTH vrw_unranked_memref ";

// The same for families of names: the compiler's own, and the types and macros of those headers and of ours.
// clang-format off
static const char *const reserved_patterns[] = {
    "__*__", "__*_t", "__builtin_*", "vrw_memref_*", "int[0-9]*_t", "uint[0-9]*_t", "int_[lf]*[0-9]_t",
    "uint_[lf]*[0-9]_t", "float[0-9]*_t", "bfloat16*_t", "poly[0-9]*_t", "sv*[0-9]_t", "svbool_t",
    "INT*_MIN", "INT*_MAX", "INT*_WIDTH", "INT*_C", "UINT*_MAX", "UINT*_WIDTH", "UINT*_C",
    "PTRDIFF_*", "SIG_ATOMIC_*", "WCHAR_*", "WINT_*",
};
// clang-format on

bool is_reserved_in_c(Arena *arena, const char *name) {
    for (int i = 0; i < COUNT_OF(reserved_patterns); i++)
        if (!fnmatch(reserved_patterns[i], name, 0)) return true;
    return strstr(reserved, arena_printf(arena, " %s ", name).at);
}

bool is_unfit_for_parameter(Arena *arena, const char *name) {
    static const char macros[] = " I EOF NAN INFINITY errno complex imaginary noreturn stdin stdout stderr ";
    bool is_the_compilers = name[0] == '_' && (name[1] == '_' || (name[1] >= 'A' && name[1] <= 'Z'));
    return is_the_compilers || is_reserved_in_c(arena, name) || strstr(macros, arena_printf(arena, " %s ", name).at);
}

static bool has_control_or_any_of(Text name, const char *others) {
    for (int i = 0; i < name.count; i++)
        if ((uint8_t)name.at[i] < ' ' || name.at[i] == '\x7f' || strchr(others, name.at[i])) return true;
    return false;
}

// "__TEXT,__hot". Mach-O has room for 16 characters of each.
static bool names_segment_and_section(Text name) {
    enum { LONGEST = 16 };
    const char *comma = memchr(name.at, ',', (size_t)name.count);
    if (!comma) return false;
    Text segment = {name.at, (int)(comma - name.at)};
    Text section = {comma + 1, name.count - segment.count - 1};
    return is_c_identifier(segment) && is_c_identifier(section) && max64(segment.count, section.count) <= LONGEST;
}

// Assemblers disagree on escapes in a name. A leading dot is for labels and sections, and '@' for versions.
void check_symbol(Diag *diag, const A64Platform *platform, const LirSymbol *symbol) {
    if (!symbol->name.count || symbol->name.at[0] == '.' || has_control_or_any_of(symbol->name, "\"\\@"))
        diag_fail(diag, symbol->loc,
                  "assembly cannot spell this name: it may not be empty, start with '.', or hold '\"', '\\', '@' or a "
                  "control character");
    if (has_control_or_any_of(symbol->section, "\"\\"))
        diag_fail(diag, symbol->loc, "a section's name may not hold '\"', '\\' or a control character");
    if (platform->has_segments && symbol->section.count && !names_segment_and_section(symbol->section))
        diag_fail(diag, symbol->loc, "on this target a section is named with its segment, as in \"__TEXT,__hot\"");
    if (platform->max_alignment && symbol->alignment > platform->max_alignment)
        diag_fail(diag, symbol->loc, "this target cannot align a symbol to more than %d bytes",
                  (int)platform->max_alignment);
}

// x0, pn10, zaq15, w0_hi, or one of the words.
bool may_be_a_keyword(Text name) {
    static const char words[] = " sp fp lr za xzr wzr wsp ffr vg nzcv fpcr fpsr fpmr lsl lsr asr ror msl mul ";
    if (name.count > LONGEST_KEYWORD) return false;
    char word[LONGEST_KEYWORD + 3] = " ";
    for (int i = 0; i < name.count; i++) word[i + 1] = is_letter(name.at[i]) ? to_lower(name.at[i]) : name.at[i];
    word[name.count + 1] = ' ';
    return is_digit(name.at[name.count - 1]) || strstr(word, "_hi ") || strstr(words, word);
}

void put_quoted_bytes(Buffer *out, Text bytes) {
    put_char(out, '"');
    for (int i = 0; i < bytes.count; i++) {
        uint8_t c = (uint8_t)bytes.at[i];
        if (c >= ' ' && c <= '~' && c != '"' && c != '\\') {
            put_char(out, (char)c);
            continue;
        }
        put_char(out, '\\');
        for (int shift = 6; shift >= 0; shift -= 3) put_char(out, (char)('0' + (c >> shift & 7)));
    }
    put_char(out, '"');
}
