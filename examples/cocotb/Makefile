# Exports a small machine with its bus ports, and tests it with cocotb in Icarus:
#
#     make MACHINE=ring        # or t3d, numaq or dash
MACHINE ?= ring
UNCORE ?= uncore
OUT ?= build/$(MACHINE)

ifeq ($(MACHINE),ring)
    PARAMETERS = -p cpus=2 -p clusters=2
    COCOTB_TEST_MODULES = test_ring
else ifeq ($(MACHINE),t3d)
    PARAMETERS = -p x=2 -p y=1 -p z=1 -p spares=0
    COCOTB_TEST_MODULES = test_t3d
    CUSTOM_SIM_DEPS = $(OUT)/routes.json
else
    PARAMETERS = -p nodes=2 -p cpus=2 -p consistency=release
    COCOTB_TEST_MODULES = test_coherent
endif

SIM ?= icarus
SIM_BUILD = $(OUT)
COCOTB_TOPLEVEL = soc
COCOTB_RESULTS_FILE = $(OUT)/results.xml
VERILOG_SOURCES = $(OUT)/soc.v
export EXPORT_FOLDER = $(OUT)

include $(shell cocotb-config --makefiles)/Makefile.sim

$(OUT)/soc.v: FORCE
	$(UNCORE) export $(MACHINE) $(PARAMETERS) --bus --name soc -o $(OUT)

$(OUT)/routes.json: $(OUT)/soc.v
	$(UNCORE) routes $(PARAMETERS) --json > $@

.PHONY: FORCE
