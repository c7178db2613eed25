"""Two clusters of two processors, each behind an APB port."""

import cocotb
from cocotbext.apb import ApbBus, ApbHost

from export import MAP, start, until

MAILBOX, TAKE = MAP["APB_MAILBOX"], MAP["APB_TAKE"]
PENDING, SENDING, FAILED = (
    1 << MAP[f"APB_MAILBOX_{flag}_BIT"] for flag in ("PENDING", "SENDING", "FAILED")
)
#: The last node of each cluster is its switch.
NODES = 3

test = cocotb.test(timeout_time=20, timeout_unit="us")


def register(address, window="APB_REGISTERS"):
    return MAP[window] + 4 * address


def send(cluster, node, vector):
    target = cluster << 5 | node
    return MAP["APB_SEND"] + (target << MAP["APB_SEND_TARGET_SHIFT"]) + 4 * vector


async def nodes(dut):
    await start(dut)
    buses = (ApbBus.from_prefix(dut, f"apb_{node}") for node in range(2 * NODES))
    hosts = [ApbHost(bus, dut.clock) for bus in buses]
    for host in hosts:
        host.return_int = True
    return hosts


async def sent(host):
    """Waits for the host's interrupt to end, and gives its mailbox."""
    while (mailbox := await host.read(MAILBOX)) & SENDING:
        pass
    return mailbox


async def take(host):
    while not (mailbox := await host.read(MAILBOX)) & PENDING:
        pass
    return mailbox & 0xFF, await host.read(TAKE)


@test
async def a_write_reaches_its_cluster_and_the_copies(dut):
    cpu0, cpu1, switch, far, *_ = await nodes(dut)
    await cpu0.write(register(MAP["MEMORY_BASE"] + 1), 0x8000_0000)
    assert await switch.read(register(MAP["MEMORY_BASE"] + 1)) == 0x8000_0000
    copy = register(MAP["MEMORY_BASE"] + 1, "APB_COPIES")
    assert await cpu1.read(copy) == 0x8000_0000
    assert dut.memory_base_1.value == 0x8000_0000
    assert await far.read(register(MAP["MEMORY_BASE"] + 1)) == 0


@test
async def mistakes_give_pslverr_and_change_nothing(dut):
    cpu0, *_ = await nodes(dut)
    scratch = register(MAP["SCRATCH"])
    await cpu0.write(scratch, 0xCAFE, strb=0b0011, error_expected=True)
    await cpu0.write(register(MAP["SCRATCH"], "APB_COPIES"), 1, error_expected=True)
    await cpu0.read(register(0x1234), error_expected=True)
    await cpu0.read(TAKE, error_expected=True)
    assert await cpu0.read(scratch) == 0
    assert await cpu0.read(register(MAP["UNMAPPED_READS"])) == 1
    await cpu0.write(send(0, NODES - 1, 7), 0)
    assert await sent(cpu0) & FAILED


@test
async def an_interrupt_crosses_to_the_other_cluster(dut):
    hosts = await nodes(dut)
    await hosts[0].write(send(1, 1, 0x42), 0x1234_5678)
    await until(dut, f"irq_{NODES + 1}")
    assert await take(hosts[NODES + 1]) == (0x42, 0x1234_5678)
    assert not await hosts[NODES + 1].read(MAILBOX) & PENDING
    assert not await sent(hosts[0]) & FAILED


@test
async def processors_with_full_mailboxes_can_interrupt_each_other(dut):
    pair = (await nodes(dut))[:2]
    for vector in (1, 2):
        for node, host in enumerate(pair):
            await host.write(send(0, 1 - node, vector), 100 * node + vector)
    for vector in (1, 2):
        for node, host in enumerate(pair):
            assert await take(host) == (vector, 100 * (1 - node) + vector)
