"""Two nodes of two PEs, each behind a 64-bit AXI4-Lite port."""

import json

import cocotb
import pytest

from export import FOLDER, MAP, start, until
from manager import BusError, Manager

MESSAGE, BLT = (1 << MAP[f"IRQ_{name}_SHIFT"] for name in ("MESSAGE", "BLT"))

test = cocotb.test(timeout_time=200, timeout_unit="us")


def control(order, **fields):
    """A word for a node's control port. A nested field is named as in the header."""
    fields["order"] = MAP[f"ORDER_{order}"]
    shift = {name: MAP[f"CONTROLS_DATA_{name.upper()}_SHIFT"] for name in fields}
    return sum(value << shift[name] for name, value in fields.items())


async def boot(dut):
    """Gives each node its number and its routing table, as an operating system would."""
    await start(dut)
    await until(dut, "ready")
    for table in json.loads((FOLDER / "routes.json").read_text())["tables"]:
        port = f"controls_{table['physical']}"
        words = [control("IDENTIFY", identity_present=1, identity_node=table["logical"])]
        # A table's word starts with its first field.
        words += [
            control("LOAD_ROUTE", node=it["logical"], route_tag_x_hops=it["word"])
            for it in table["entries"]
        ]
        for word in words:
            dut[f"{port}_data"].value = word
            dut[f"{port}_valid"].value = 1
            await until(dut, f"{port}_ready")
        dut[f"{port}_valid"].value = 0
    return [Manager(dut, pe) for pe in range(4)]


async def window(cpu, entry, pe, function):
    """Loads an annex entry, and gives the address of word 0 through it."""
    word = MAP[f"FUNCTION_{function}"] << MAP["AXI_ANNEX_FUNCTION_SHIFT"] | pe
    await cpu.write(MAP["AXI_ANNEX"] + (entry << MAP["AXI_INDEX_SHIFT"]), word)
    return MAP["AXI_MEMORY"] + (entry << MAP["AXI_MEMORY_ANNEX_SHIFT"])


def register(name):
    return MAP["AXI_REGISTERS"] + (MAP[f"REGISTER_{name}"] << MAP["AXI_INDEX_SHIFT"])


async def interrupt(cpu, bit):
    while not await cpu.read(MAP["AXI_INTERRUPTS"]) & bit:
        pass


@test
async def a_pe_reaches_the_other_node_by_every_kind_of_access(dut):
    pe0, _, _, pe3 = await boot(dut)
    remote = await window(pe0, 1, 3, "UNCACHED")
    await pe0.write(MAP["AXI_BUFFER"], 0x1111_2222_3333_4444)
    await pe0.write(remote + 8 * 4, 55)
    await pe0.write(MAP["AXI_FENCE"])
    own = await window(pe3, 31, 3, "UNCACHED")
    assert await pe3.read(own + 8 * 4) == 0x1111_2222_3333_4444

    await pe0.write(MAP["AXI_PREFETCH"], remote + 8 * 5)
    assert await pe0.read(register("PREFETCHED")) == 55

    cached = await window(pe0, 2, 3, "CACHED")
    assert await pe0.read(cached + 8 * 5) == 55
    await pe3.write(MAP["AXI_SWAP"], 66)
    assert await pe3.read(await window(pe3, 0, 3, "SWAP") + 8 * 5) == 55
    assert await pe0.read(cached + 8 * 5) == 55
    await pe0.write(MAP["AXI_FLUSH"])
    assert await pe0.read(cached + 8 * 5) == 66

    counter = await window(pe0, 3, 2, "COUNTER")
    assert [await pe0.read(counter) for _ in range(3)] == [0, 1, 2]

    with pytest.raises(BusError):
        await pe0.read(await window(pe0, 4, 9, "UNCACHED"))
    with pytest.raises(BusError):
        await pe0.write(remote + 8 * 5, 1, size=4)
    assert await pe0.read(remote + 8 * 5) == 66


@test
async def a_message_announces_a_block_transfer(dut):
    _, pe1, pe2, _ = await boot(dut)
    source = await window(pe1, 0, 1, "UNCACHED")
    for word in range(4):
        await pe1.write(source + 8 * (16 + word), 100 + word)
    await pe1.write(MAP["AXI_FENCE"])
    for word in (1, 16, 4):
        await pe1.write(MAP["AXI_BUFFER"], word)
    await pe1.write(await window(pe1, 1, 2, "MESSAGE"), 0xC0FFEE)

    await interrupt(pe2, MESSAGE)
    assert int(dut.irq_2.value) == MESSAGE
    message = [await pe2.read(register("MESSAGE") + 8 * word) for word in range(4)]
    await pe2.read(register("RELEASE"))
    assert message == [1, 16, 4, 0xC0FFEE]

    await pe2.write(register("BLT_REQUEST"))
    await interrupt(pe2, BLT)
    pe, address, packets, _ = message
    settings = {"PE": pe, "REMOTE": address, "STEP": 1, "PACKETS": packets}
    for name, value in {**settings, "LOCAL": 64, "LOCAL_STRIDE": 2, "START": 0}.items():
        await pe2.write(register(f"BLT_{name}"), value)
    await interrupt(pe2, BLT)
    await pe2.read(register("BLT_RESULT"))
    copy = await window(pe2, 0, 2, "UNCACHED") + 8 * 64
    assert [await pe2.read(copy + 16 * word) for word in range(4)] == [100, 101, 102, 103]
