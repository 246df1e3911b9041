// Prints an address inside the version of `where` that runs.
#include <assert.h>
#include <pthread.h>
#include <stdio.h>

#include "k.h"

extern int32_t calls;

static void *call_where(void *address) {
    *(int64_t *)address = where();
    return NULL;
}

int main(void) {
    for (int call = 0; call < 2; call++)
        assert(sum(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, (float64x2_t){17, 18}) == 171);

    static const uint16_t ones[8] = {0x3f80, 0x3f80, 0x3f80, 0x3f80, 0x3f80, 0x3f80, 0x3f80, 0x3f80};
    float squares[4];
    product((const void *)ones, squares);
    assert(squares[0] == 4 && squares[3] == 4);

    enum { THREADS = 8 };
    pthread_t threads[THREADS];
    int64_t addresses[THREADS];
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, call_where, &addresses[i]);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < THREADS; i++) assert(addresses[i] == addresses[0]);
    assert(calls == 5 + THREADS);
    assert(address_of_where() == (void *)where);
    printf("%#llx\n", (long long)addresses[0]);
}
