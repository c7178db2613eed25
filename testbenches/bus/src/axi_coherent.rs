use uncore_bus::{AxiCoherent, map};
use uncore_coherence::{Operation, Request, Response};
use uncore_harness::{BlockBench, BlockRig, Design, Params, Pin, Pins, Ports, Random};

use crate::axi::{AxiModel, Plan, Target, Transfer, read_scenario};
use crate::exchange::{Exchange, address_near, number, value};

const WINDOW: u64 = 0x1000_0000;
const HOME: u64 = 0x40_0000;
const OPERAND: u64 = 0x3000_0000;
const FENCE: u64 = 0x3000_0004;
const PAGE: u64 = 0x3000_0008;

pub fn axi_coherent() -> Design {
    let summary = "An AXI4-Lite port for a processor of a coherent machine";
    Design::block("axi-coherent", "bus", summary, CoherentBench)
        .register_map(map::coherent::ENTRIES)
        .quick_proofs(&[""])
}

struct CoherentBench;

impl BlockBench for CoherentBench {
    fn rig(&self, _params: &Params) -> BlockRig {
        let mut ports = Ports::new(AxiCoherent::default(), |b| &mut b.clock, |b| &mut b.reset);
        let open = ports.input("ready", |b| &mut b.ready);
        let machine = Exchange::new(
            ports.output("request_valid", |b| &b.request.valid),
            ports.input("request_ready", |b| &mut b.request.ready),
            ports.output("request_data", |b| &b.request.data),
        );
        let target = Memory {
            answered: ports.input("response_valid", |b| &mut b.response.valid),
            listens: ports.output("response_ready", |b| &b.response.ready),
            answer: ports.input("response_data", |b| &mut b.response.data),
            operand: 0,
            page: 0,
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
        let machine = [
            "bench get request_valid -> 1\nbench set request_ready 1",
            "bench set response_data 0xCAFE\nbench set response_valid 1",
            "bench set response_valid 0",
        ];
        read_scenario(2 * HOME + 0x40, machine, 0xCAFE)
    }
}

#[derive(Clone)]
struct Memory {
    answered: Pin,
    listens: Pin,
    answer: Pin,
    operand: u64,
    page: u64,
}

impl Target for Memory {
    fn plan(&mut self, transfer: Transfer, _pins: &Pins) -> Plan {
        let (address, mut data) = (transfer.address & !3, transfer.data);
        let operation = match (address / WINDOW, address, transfer.write) {
            (0, _, false) => Operation::Read,
            (0, _, true) => Operation::Write,
            (1, _, false) => {
                data = self.operand;
                Operation::Swap
            }
            (2, _, true) => Operation::Evict,
            (_, FENCE, true) => Operation::Fence,
            (_, OPERAND, true) => {
                self.operand = data;
                return Plan::End(Some(0));
            }
            (_, PAGE, true) => {
                self.page = data % 1024;
                return Plan::End(Some(0));
            }
            _ => return Plan::End(None),
        };
        let (home, offset) = (address % WINDOW / HOME, self.page * HOME + address % HOME);
        let word = number(Request {
            operation,
            address: ((home << 30) + offset / 4).into(),
            data: data.into(),
        });
        let has_answer = true;
        Plan::Ask { word, has_answer }
    }

    fn answer(&self, pins: &mut Pins) -> Option<Option<u64>> {
        pins.set(self.listens, true);
        let answer: Response = value(pins.wide(self.answer));
        (pins.is(self.answered)).then(|| (!answer.error).then(|| answer.data.to_u64()))
    }

    fn stimulate(&self, answers: bool, random: &mut Random, pins: &mut Pins) {
        pins.set(self.answered, answers);
        pins.set(self.answer, random.bits(33));
    }

    fn address(&self, random: &mut Random) -> u64 {
        let swap = WINDOW + random.bits(28);
        address_near(&[OPERAND, FENCE, PAGE, swap], 30, random)
    }
}
