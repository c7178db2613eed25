// Gives a soak design argv[1] rising edges, the first four in reset, and prints the
// nanoseconds that took and its outputs. A model built for tracing writes a wave to argv[2].
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>

#include "Vdesign.h"
#include "verilated.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

int main(int, char** argv) {
    const uint64_t cycles = std::strtoull(argv[1], nullptr, 10);
    VerilatedContext context;
    context.threads(THREADS);
    Vdesign top{&context};
#if VM_TRACE
    context.traceEverOn(true);
    VerilatedVcdC wave;
    top.trace(&wave, 99);
    wave.open(argv[2]);
    const auto dump = [&](uint64_t time) { wave.dump(time); };
#else
    const auto dump = [](uint64_t) {};
#endif
    const auto start = std::chrono::steady_clock::now();
    for (uint64_t cycle = 0; cycle < cycles; ++cycle) {
        top.reset = cycle < 4;
        top.clock = 0;
        top.eval();
        dump(4 * cycle + 2);
        top.clock = 1;
        top.eval();
        dump(4 * cycle + 4);
    }
#if VM_TRACE
    wave.close();
#endif
    const std::chrono::nanoseconds time = std::chrono::steady_clock::now() - start;
    std::printf("%" PRId64 " %u %u %u\n", int64_t{time.count()}, top.completed, top.errors,
                top.signature);
}
