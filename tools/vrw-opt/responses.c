#include "responses.h"

#include <stdlib.h>

#include "files.h"
#include "report.h"
#include "support/byte_order_mark.h"

struct Response {
    Response *next;
    char *text;
    char *words[];
};

static const char spaces[] = " \t\r\n";

// Unquotes the word at `*rest` in place, and moves past it.
static char *take_word(char **rest, const char *file_name) {
    char *word = *rest, *from = word, *to = word, quote = 0;
    for (; *from && (quote || !strchr(spaces, *from)); from++) {
        if (*from == '\\' && from[1])
            *to++ = *++from;
        else if (*from == quote)
            quote = 0;
        else if (!quote && (*from == '"' || *from == '\''))
            quote = *from;
        else
            *to++ = *from;
    }
    if (quote) quit(VRW_MISUSE, "a %c in '%s' is never closed", quote, file_name);
    *rest = from + (*from != 0);
    *to = 0;
    return word;
}

char **read_response(Response **list, const char *name) {
    Text text = read_input(name);
    size_t most_words = (size_t)text.count / 2 + 1;
    Response *response = allocated(calloc(1, sizeof *response + (most_words + 1) * sizeof(char *)));
    response->next = *list;
    response->text = (char *)text.at;
    *list = response;
    if (memchr(text.at, 0, (size_t)text.count)) quit(VRW_MISUSE, "'%s' has a zero byte; save it as UTF-8", name);

    char *rest = (char *)without_byte_order_mark(text).at;
    for (char **word = response->words; *(rest += strspn(rest, spaces));) *word++ = take_word(&rest, name);
    return response->words;
}

void free_responses(Response *list) {
    for (Response *next; list; list = next) {
        next = list->next;
        free(list->text);
        free(list);
    }
}
