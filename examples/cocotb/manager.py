"""Whole words over cocotbext-axi's manager, which stalls now and then on every channel."""

import itertools
import logging
import random
import warnings

from cocotb.handle import HierarchyObject
from cocotbext.axi import AxiLiteBus, AxiLiteMaster, AxiResp

# The bus model still uses calls of cocotb 1.
warnings.filterwarnings("ignore", category=DeprecationWarning, module="cocotbext")


class BusError(Exception):
    """The port answered SLVERR."""


class Manager:
    """A processor on the AXI4-Lite port of that number."""

    def __init__(self, dut: HierarchyObject, port: int) -> None:
        logging.getLogger(f"cocotb.soc.axi_{port}").setLevel(logging.WARNING)
        bus = AxiLiteBus.from_prefix(dut, f"axi_{port}")
        self.axi = AxiLiteMaster(bus, dut["clock"], dut["reset"])
        self.size: int = self.axi.write_if.byte_lanes
        writer, reader = self.axi.write_if, self.axi.read_if
        channels = [writer.aw_channel, writer.w_channel, writer.b_channel]
        for channel in [*channels, reader.ar_channel, reader.r_channel]:
            pauses = [random.random() < 0.3 for _ in range(30)]
            channel.set_pause_generator(itertools.cycle([*pauses, False]))

    async def read(self, address: int) -> int:
        reply = await self.axi.read(address, self.size)
        if reply.resp != AxiResp.OKAY:
            raise BusError(f"read of {address:#x}")
        return int.from_bytes(reply.data, "little")

    async def write(self, address: int, word: int = 0, size: int | None = None) -> None:
        reply = await self.axi.write(address, word.to_bytes(size or self.size, "little"))
        if reply.resp != AxiResp.OKAY:
            raise BusError(f"write to {address:#x}")
