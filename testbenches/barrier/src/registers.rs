use uncore_barrier::{BarrierRegisters, CIRCUITS, Command};
use uncore_harness::{BlockBench, BlockRig, Design, Model, Params, Pin, Pins, Ports, Random};
use uncore_toolchain::prelude::Packed;

use crate::pe_model::{PeModel, WORDS};

pub fn registers() -> Design {
    let summary = "One PE's barrier, mask, mode and interrupt registers";
    Design::block("barrier-registers", "barrier", summary, RegistersBench)
        .parameter(crate::pes())
        .parameter(crate::radix())
        .corners(&["pes=1", "pes=2048"])
        .quick_proofs(&[""])
}

struct RegistersBench;

impl BlockBench for RegistersBench {
    fn rig(&self, params: &Params) -> BlockRig {
        let block = BarrierRegisters::new(crate::shape(params));
        let mut ports = Ports::new(block, |b| &mut b.clock, |b| &mut b.reset);
        let model = RegistersModel {
            command: ports.input("port_command", |b| &mut b.port.command),
            circuits: ports.input("port_circuits", |b| &mut b.port.circuits),
            down: ports.input("down", |b| &mut b.down),
            words: WORDS
                .map(|(name, word)| ports.output(format!("port_{name}"), move |b| word(&b.port))),
            interrupt: ports.output("port_interrupt", |b| &b.port.interrupt),
            up: ports.output("up", |b| &b.up),
            pe: PeModel::new(crate::settle_cycles(params)),
            sent: 0,
            heard: 0,
            setup_percent: 5,
        };
        ports.against(model)
    }

    fn scenario(&self, _params: &Params) -> String {
        let [idle, arrive, enable] =
            [Command::Idle, Command::Arrive, Command::Enable].map(|c| c as u8);
        format!(
            "# Enable the interrupt of circuit 2, and arrive there.
            bench set port_circuits 0b100
            bench set port_command {enable}
            bench tick
            bench set port_command {arrive}
            bench tick
            bench set port_command {idle}
            bench tick
            bench get port_barrier -> 0b100
            bench tick
            bench get up -> 0b100
            # The fanout delivers 1.
            bench set down 0b100
            bench tick
            bench get port_barrier -> 0
            bench get port_pending -> 0b100
            bench tick
            bench get port_interrupt -> 1"
        )
    }
}

#[derive(Clone)]
struct RegistersModel {
    command: Pin,
    circuits: Pin,
    down: Pin,
    words: [Pin; 7],
    interrupt: Pin,
    up: Pin,
    pe: PeModel,
    sent: u16,
    heard: u16,
    setup_percent: u64,
}

impl Model for RegistersModel {
    fn cycle(&mut self, pins: &mut Pins) {
        let status = self.pe.status;
        for (pin, word) in self.words.into_iter().zip(status.words()) {
            pins.set(pin, word);
        }
        pins.set(self.interrupt, status.interrupt);
        pins.set(self.up, std::mem::take(&mut self.sent));

        let (down, mut released) = (pins.get(self.down) as u16, 0);
        for bit in (0..CIRCUITS).map(|c| 1 << c) {
            let has = |word: u16| word & bit != 0;
            if has(status.mask) {
                self.sent |= bit;
            } else if !has(status.settling) {
                if has(status.barrier) || (has(status.firing) && !has(self.heard)) {
                    self.sent |= bit;
                }
                let edge = (has(self.heard), has(down));
                if edge
                    == if has(status.mode) {
                        (true, false)
                    } else {
                        (false, true)
                    }
                {
                    released |= bit;
                }
            }
        }
        self.heard = down;
        let command = Command::unpack(&[pins.get(self.command)], 0);
        self.pe
            .edge(command, pins.get(self.circuits) as u16, released);
    }

    fn stimulate(&mut self, random: &mut Random, pins: &mut Pins) {
        use Command::{
            Arm, Arrive, Disable, Enable, Fire, Idle, Join, Leave, Take, UseBarrier, UseEureka,
        };
        let command = if random.chance(self.setup_percent) {
            random.pick(&[Leave, Join, Join, UseBarrier, UseEureka])
        } else {
            random.pick(&[Idle, Arrive, Arm, Arm, Fire, Take, Enable, Disable, Disable])
        };
        pins.set(self.command, command as u8);
        pins.set(self.circuits, random.bits(CIRCUITS));
        let flips = random.bits(CIRCUITS) & random.bits(CIRCUITS);
        pins.set(self.down, pins.get(self.down) ^ flips);
    }

    fn new_batch(&mut self, random: &mut Random) {
        self.setup_percent = random.pick(&[2, 5, 15, 40]);
    }
}
