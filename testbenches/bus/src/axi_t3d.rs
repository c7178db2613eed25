use uncore_bus::{AxiT3d, map};
use uncore_cells::prelude::Synth;
use uncore_coherence::variants;
use uncore_harness::{BlockBench, BlockRig, Design, Params, Pin, Pins, Ports, Random};
use uncore_node::{Access, Answer, Interrupts, Op, Register};

use crate::axi::{AxiModel, Plan, Target, Transfer, read_scenario};
use crate::exchange::{Exchange, address_near, number, value};

const PAGES: u64 = 0x2000_0000;
const PAGE: u64 = 0x400;
const ANNEX: u64 = 0x100_0000;

pub fn axi_t3d() -> Design {
    let summary = "An AXI4-Lite port for a PE of the T3D";
    Design::block("axi-t3d", "bus", summary, T3dBench)
        .register_map(map::t3d::ENTRIES)
        .quick_proofs(&[""])
}

struct T3dBench;

impl BlockBench for T3dBench {
    fn rig(&self, _params: &Params) -> BlockRig {
        let mut ports = Ports::new(AxiT3d::default(), |b| &mut b.clock, |b| &mut b.reset);
        let open = ports.input("ready", |b| &mut b.ready);
        let machine = Exchange::new(
            ports.output("processors_valid", |b| &b.processors.valid),
            ports.input("processors_ready", |b| &mut b.processors.ready),
            ports.output("processors_access", |b| &b.processors.access),
        );
        let target = Pe {
            answer: ports.input("processors_answer", |b| &mut b.processors.answer),
            interrupts: ports.input("processors_interrupts", |b| &mut b.processors.interrupts),
            irq: ports.output("irq", |b| &b.irq),
        };
        let model = AxiModel::new(
            &mut ports,
            |b| &mut b.axi,
            |b| &b.axi,
            open,
            machine,
            target,
        );
        ports.against(model)
    }

    fn scenario(&self, _params: &Params) -> String {
        let answer = number(Answer {
            done: true,
            failed: false,
            word: 0xCAFE.into(),
        });
        let machine = [
            "bench get processors_valid -> 1\nbench set processors_ready 1",
            &format!("bench set processors_answer {answer:#X}"),
            "bench set processors_answer 0",
        ];
        read_scenario(3 * ANNEX + 0x40, machine, 0xCAFE)
    }
}

#[derive(Clone)]
struct Pe {
    answer: Pin,
    interrupts: Pin,
    irq: Pin,
}

impl Target for Pe {
    fn plan(&mut self, transfer: Transfer, pins: &Pins) -> Plan {
        let (address, data) = (transfer.address, transfer.data);
        let (page, index) = (
            address.checked_sub(PAGES).map(|it| it / PAGE),
            address % PAGE / 32,
        );
        let is_register = index < variants::<Register>().len() as u64;
        let op = match (page, transfer.write) {
            (None, false) => Op::Read,
            (None, true) => Op::Write,
            (Some(0), false) if is_register => Op::Get,
            (Some(0), true) if is_register => Op::Set,
            (Some(1), true) => Op::SetAnnex,
            (Some(2), true) => Op::SetSwap,
            (Some(3), true) => Op::Buffer,
            (Some(4), true) => Op::Prefetch,
            (Some(5), true) => Op::Fence,
            (Some(6), true) => Op::Flush,
            (Some(7), false) => return Plan::End(Some(pins.get(self.interrupts))),
            _ => return Plan::End(None),
        };
        let place = match op {
            Op::Read | Op::Write => address,
            Op::Prefetch => data % PAGES,
            _ => index * ANNEX + address % 32,
        };
        let word = number(Access {
            op,
            annex: (place / ANNEX).into(),
            entry: value((data % 0x8000).into()),
            register: value(if is_register { index.into() } else { 0 }),
            address: (place % ANNEX / 8).into(),
            word: data.into(),
        });
        let has_answer = !matches!(op, Op::SetAnnex | Op::SetSwap | Op::Buffer);
        Plan::Ask { word, has_answer }
    }

    fn answer(&self, pins: &mut Pins) -> Option<Option<u64>> {
        pins.set(self.irq, pins.get(self.interrupts));
        let answer: Answer = value(pins.wide(self.answer));
        (answer.done).then(|| (!answer.failed).then(|| answer.word.to_u64()))
    }

    fn stimulate(&self, answers: bool, random: &mut Random, pins: &mut Pins) {
        let answer = Answer {
            done: answers,
            failed: random.chance(30),
            word: random.bits(64).into(),
        };
        pins.set(self.answer, number(answer));
        pins.set(self.interrupts, random.bits(Interrupts::BITS));
    }

    fn address(&self, random: &mut Random) -> u64 {
        let [register, any] = [PAGE, 8 * PAGE].map(|span| PAGES + random.below(span));
        address_near(&[register, any, any], 30, random)
    }
}
