// The C interface through which the `verilator` engine loads a model.
#include "Vdesign.h"
#include "verilated.h"
#include "verilated_syms.h"

namespace {
struct Model {
    VerilatedContext context;
    std::unique_ptr<Vdesign> top;
    std::string stopped;
    Model() {
        context.threads(1);
        top = std::make_unique<Vdesign>(&context);
    }
};
}  // namespace

void vl_fatal(const char*, int line, const char*, const char* message) {
    throw std::string{message} + " at line " + std::to_string(line);
}

void vl_finish(const char* file, int line, const char* scope) {
    vl_fatal(file, line, scope, "Verilog $finish");
}

extern "C" {
Model* uncore_new() { return new Model; }

void uncore_delete(Model* model) {
    Verilated::threadContextp(&model->context);
    delete model;
}

// Null, or why the model has stopped for good.
const char* uncore_eval(Model* model) {
    try {
        if (model->stopped.empty()) model->top->eval();
    } catch (const std::string& reason) { model->stopped = reason; }
    return model->stopped.empty() ? nullptr : model->stopped.c_str();
}

// The storage of a signal and its width, or null.
void* uncore_find(Model* model, const char* scope_name, const char* name, size_t* width) {
    const VerilatedScope* scope = model->context.scopeFind(scope_name);
    const VerilatedVar* variable = scope ? scope->varFind(name) : nullptr;
    if (!variable || variable->udims() > 0) return nullptr;
    if (variable->vltype() < VLVT_UINT8 || variable->vltype() > VLVT_WDATA) return nullptr;
    *width = variable->entBits();
    return variable->datap();
}
}
