// A switch is a binary search among its cases, so a thousand of them take a dozen comparisons.
//
//   cases 1 2 5 7 9 12      flag < 7 ?   then 1, 2 and 5 in turn   :   7, 9 and 12 in turn
#include <stdlib.h>

#include "lower/flow/control.h"
#include "lower/values/registers.h"

// Halving so few would save no comparison on average.
enum { MAX_TRIED_IN_TURN = 3 };

static int compare_cases(const void *first, const void *second) {
    const SwitchCase *a = first;
    const SwitchCase *b = second;
    if (a->number != b->number) return a->number < b->number ? -1 : 1;
    return a->position - b->position; // the first of two equal cases wins
}

// Equal cases stay together. Gives 0 if they are all equal.
static int lower_half(const SwitchCase *cases, int count) {
    int half = count / 2;
    while (half < count && cases[half].number == cases[half - 1].number) half++;
    if (half < count) return half;
    while (half && cases[half - 1].number == cases[count - 1].number) half--;
    return half;
}

static void search(Lowering *l, LirValue flag, const SwitchCase *cases, int count, const SwitchCase *otherwise) {
    int half = count > MAX_TRIED_IN_TURN ? lower_half(cases, count) : 0;
    if (!half) {
        for (const SwitchCase *tried = cases; tried < cases + count; tried++) {
            Label next = {0};
            branch(l, word_compare(l, LIR_EQ, flag, word(l, tried->number)), tried->label, tried->vals, &next,
                   (Vals){0});
            enter(l, &next);
        }
        jump(l, otherwise->label, otherwise->vals);
        return;
    }
    Label low = {0};
    Label high = {0};
    branch(l, word_compare(l, LIR_SLT, flag, word(l, cases[half].number)), &low, (Vals){0}, &high, (Vals){0});
    enter(l, &low);
    search(l, flag, cases, half, otherwise);
    enter(l, &high);
    search(l, flag, cases + half, count - half, otherwise);
}

void switch_on(Lowering *l, Val flag, SwitchCase *cases, int count, const SwitchCase *otherwise) {
    for (int i = 0; i < count; i++) {
        cases[i].number = sign_extend((uint64_t)cases[i].number, width_of(flag.type));
        cases[i].position = i;
    }
    qsort(cases, (size_t)count, sizeof *cases, compare_cases);
    search(l, word_of(l, flag, EXTEND_SIGN), cases, count, otherwise);
}
