// The nearest name is the one with the least edit distance, if that is small for the length of the word.
#include "support/suggest.h"

enum { LONGEST_WORD = 100 };

static int lower_case(char byte) { return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte; }

// The fewest bytes to insert, remove or replace, one row of the usual table at a time. Case is ignored.
static int edit_distance(Text word, const char *candidate) {
    int row[LONGEST_WORD + 1];
    for (int i = 0; i <= word.count; i++) row[i] = i;
    for (; *candidate; candidate++) {
        int diagonal = row[0]++;
        for (int i = 1; i <= word.count; i++) {
            int replaced = diagonal + (lower_case(word.at[i - 1]) != lower_case(*candidate));
            diagonal = row[i];
            row[i] = (int)min64(replaced, min64(row[i], row[i - 1]) + 1);
        }
    }
    return row[word.count];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate) {
    if (suggestion->word.count > LONGEST_WORD) return;
    int distance = edit_distance(suggestion->word, candidate);
    if (distance > (suggestion->word.count + 3) / 4 + 1 || distance >= suggestion->word.count) return;
    if (suggestion->best && distance >= suggestion->distance) return;
    suggestion->best = candidate;
    suggestion->distance = distance;
}
