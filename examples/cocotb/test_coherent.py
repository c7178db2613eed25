"""Two nodes of two processors under release consistency, each behind an AXI4-Lite port."""

import random

import cocotb
import pytest
from cocotb.triggers import gather

from export import MAP, start, until
from manager import BusError, Manager

test = cocotb.test(timeout_time=200, timeout_unit="us")


def at(home, offset, window="AXI_MEMORY"):
    return MAP[window] + (home << MAP["AXI_HOME_SHIFT"]) + offset


async def processors(dut):
    await start(dut)
    return [Manager(dut, port) for port in range(4)]


@test
async def every_processor_reads_the_latest_write(dut):
    cpus = await processors(dut)
    memory = dict.fromkeys([(1, 0x40), (1, 0x44), (1, 0x1040), (1, 0x80)], 0)
    for _ in range(24):
        cpu, place = random.choice(cpus), random.choice(list(memory))
        assert await cpu.read(at(*place)) == memory[place]
        memory[place] = random.getrandbits(32)
        await cpu.write(at(*place), memory[place])
        await cpu.write(random.choice([MAP["AXI_FENCE"], at(*place, "AXI_EVICT")]))


@test
async def a_lock_made_of_swaps_guards_a_counter(dut):
    cpus = await processors(dut)

    async def count(cpu):
        await cpu.write(MAP["AXI_OPERAND"], 1)
        for _ in range(2):
            while await cpu.read(at(1, 0, "AXI_SWAP")):
                pass
            await cpu.write(at(1, 0x100), await cpu.read(at(1, 0x100)) + 1)
            await cpu.write(at(1, 0), 0)

    await gather(*map(count, cpus))
    await gather(*(cpu.write(MAP["AXI_FENCE"]) for cpu in cpus))
    assert await cpus[0].read(at(1, 0x100)) == 2 * len(cpus)


@test
async def mistakes_give_slverr_and_change_nothing(dut):
    cpu, *_ = await processors(dut)
    await until(dut, "ready")
    with pytest.raises(BusError):
        await cpu.write(at(1, 0), 0xFF, size=1)
    with pytest.raises(BusError):
        await cpu.read(at(9, 0))
    with pytest.raises(BusError):
        await cpu.read(MAP["AXI_FENCE"])
    await cpu.write(MAP["AXI_PAGE"], 1)
    with pytest.raises(BusError):
        await cpu.write(at(1, 0), 1)
    await cpu.write(MAP["AXI_PAGE"], 0)
    assert await cpu.read(at(1, 0)) == 0
