// Response files: `@FILE` on the command line stands for the words in FILE.
#pragma once

typedef struct Response Response;

// The words, followed by NULL. White space parts them, unless it stands in quotes or after a backslash.
// They last until the list, which starts as NULL, is freed.
char **read_response(Response **list, const char *name);
void free_responses(Response *list);
