"""What the tests learn from the export's companions, and how they start a machine."""

import os
import re
from pathlib import Path

from cocotb.clock import Clock
from cocotb.handle import HierarchyObject, LogicObject, PackedObject
from cocotb.triggers import ClockCycles, RisingEdge

FOLDER = Path(os.environ["EXPORT_FOLDER"])

#: The C header's constants, without their prefix.
MAP = {
    name: int(value, 0)
    for name, value in re.findall(r"#define SOC_(\w+) (\w+)u", (FOLDER / "soc.h").read_text())
}


def pin(dut: HierarchyObject, name: str) -> LogicObject:
    """The one-bit port of that name."""
    port = dut[name]
    assert isinstance(port, LogicObject), name
    return port


async def until(dut: HierarchyObject, name: str) -> None:
    """Waits for a rising edge at which that one-bit port is high."""
    await RisingEdge(pin(dut, "clock"))
    while not pin(dut, name).value:
        await RisingEdge(pin(dut, "clock"))


async def start(dut: HierarchyObject) -> None:
    """Ties every input low, starts a 250 MHz clock, and resets the machine."""
    for name in re.findall(r"(\w+); // input", (FOLDER / "soc.veo").read_text()):
        port = dut[name]
        assert isinstance(port, LogicObject | PackedObject), name
        port.value = 0
    pin(dut, "reset").value = 1
    Clock(pin(dut, "clock"), 4, "ns").start(start_high=False)
    await ClockCycles(pin(dut, "clock"), 4)
    pin(dut, "reset").value = 0
