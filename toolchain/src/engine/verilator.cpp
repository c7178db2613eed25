// The C interface through which the `verilator` engine loads a model.
#include "Vdesign.h"
#include "verilated.h"
#include "verilated_syms.h"

namespace {
struct Model {
    VerilatedContext context;
    std::unique_ptr<Vdesign> top;
    Model() {
        context.threads(1);
        top = std::make_unique<Vdesign>(&context);
    }
};
}  // namespace

extern "C" {
Model* uncore_new() { return new Model; }

void uncore_delete(Model* model) {
    Verilated::threadContextp(&model->context);
    delete model;
}

void uncore_eval(Model* model) { model->top->eval(); }

// The storage of a signal, or null.
void* uncore_find(Model* model, const char* scope_name, const char* name) {
    const VerilatedScope* scope = model->context.scopeFind(scope_name);
    const VerilatedVar* variable = scope ? scope->varFind(name) : nullptr;
    return variable ? variable->datap() : nullptr;
}
}
