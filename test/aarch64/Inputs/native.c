#include <stdio.h>

#include "aarch64/platforms.h"

int main(void) {
    static const char *const names[FEATURE_COUNT] = {"fp16", "fp16fml", "dotprod", "i8mm", "bf16", "sve"};
    A64Cpu cpu;
    if (!a64_host_cpu(&cpu) || !cpu.core) return 1;
    printf("features:");
    for (int bit = 0; bit < FEATURE_COUNT; bit++)
        if (cpu.features >> bit & 1) printf(" %s", names[bit]);
    printf("\n");
}
