// Gives a soak design argv[1] rising edges, the first four in reset, and prints the
// nanoseconds that took and its outputs.
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>

#include "Vdesign.h"
#include "verilated.h"

int main(int, char** argv) {
    const uint64_t cycles = std::strtoull(argv[1], nullptr, 10);
    VerilatedContext context;
    context.threads(THREADS);
    Vdesign top{&context};
    const auto start = std::chrono::steady_clock::now();
    for (uint64_t cycle = 0; cycle < cycles; ++cycle) {
        top.reset = cycle < 4;
        top.clock = 0;
        top.eval();
        top.clock = 1;
        top.eval();
    }
    const std::chrono::nanoseconds time = std::chrono::steady_clock::now() - start;
    std::printf("%" PRId64 " %u %u %u\n", int64_t{time.count()}, top.completed, top.errors,
                top.signature);
}
