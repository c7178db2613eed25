//! The AXI4-Lite half of a port's model, and a random manager.

use uncore_bus::AxiLite;
use uncore_cells::prelude::Block;
use uncore_harness::{Model, Pin, Pins, Ports, Random};

use crate::exchange::{Exchange, Offer, strobes};

const SLVERR: u64 = 2;

#[derive(Clone, Copy, Default)]
pub struct Transfer {
    pub write: bool,
    pub address: u64,
    /// That of the latest write.
    pub data: u64,
}

pub enum Plan {
    Ask {
        word: u128,
        has_answer: bool,
    },
    /// The port does it alone: a word, or a failure.
    End(Option<u64>),
}

/// What lies behind the bus.
pub trait Target: Clone + 'static {
    /// Called in the cycle in which a request would first show.
    fn plan(&mut self, transfer: Transfer, pins: &Pins) -> Plan;

    /// Predicts the other outputs, and gives the machine's answer if there is one.
    fn answer(&self, pins: &mut Pins) -> Option<Option<u64>>;

    fn stimulate(&self, answers: bool, random: &mut Random, pins: &mut Pins);

    fn address(&self, random: &mut Random) -> u64;
}

/// A channel's `valid`, its `ready`, and what it carries.
#[derive(Clone, Copy)]
struct Channel<const N: usize>(Pin, Pin, [Pin; N]);

#[derive(Clone, Copy)]
enum Stage {
    Idle,
    Taking {
        write: bool,
    },
    /// Until this cycle.
    Decoding(u64),
    Asking,
    /// From this cycle.
    Responding(u64, Option<u64>),
}

#[derive(Clone)]
pub struct AxiModel<T> {
    aw: Channel<1>,
    w: Channel<2>,
    b: Channel<1>,
    ar: Channel<1>,
    r: Channel<2>,
    open: Pin,
    bytes: usize,
    target: T,
    machine: Exchange,
    now: u64,
    was_open: bool,
    stage: Stage,
    transfer: Transfer,
    /// The percent chances of offering on each channel, and of taking a response.
    rates: [u64; 4],
}

impl<T: Target> AxiModel<T> {
    pub fn new<B: Block + 'static, const D: usize, const S: usize>(
        ports: &mut Ports<B>,
        bus: fn(&mut B) -> &mut AxiLite<D, S>,
        seen: fn(&B) -> &AxiLite<D, S>,
        open: Pin,
        machine: Exchange,
        target: T,
    ) -> Self {
        macro_rules! pin {
            (in $name:ident) => {
                ports.input(concat!("axi_", stringify!($name)), move |b| {
                    &mut bus(b).$name
                })
            };
            (out $name:ident) => {
                ports.output(concat!("axi_", stringify!($name)), move |b| &seen(b).$name)
            };
        }
        Self {
            aw: Channel(pin!(in awvalid), pin!(out awready), [pin!(in awaddr)]),
            w: Channel(
                pin!(in wvalid),
                pin!(out wready),
                [pin!(in wdata), pin!(in wstrb)],
            ),
            b: Channel(pin!(out bvalid), pin!(in bready), [pin!(out bresp)]),
            ar: Channel(pin!(in arvalid), pin!(out arready), [pin!(in araddr)]),
            r: Channel(
                pin!(out rvalid),
                pin!(in rready),
                [pin!(out rresp), pin!(out rdata)],
            ),
            open,
            bytes: S,
            target,
            machine,
            now: 0,
            was_open: false,
            stage: Stage::Idle,
            transfer: Transfer::default(),
            rates: [50; 4],
        }
    }

    fn choose(&self, pins: &Pins) -> Stage {
        let offers = (pins.is(self.aw.0) && pins.is(self.w.0), pins.is(self.ar.0));
        let write = match offers {
            _ if !self.was_open => return Stage::Idle,
            (false, false) => return Stage::Idle,
            (true, true) => !self.transfer.write,
            (write, _) => write,
        };
        Stage::Taking { write }
    }

    fn take(&mut self, write: bool, pins: &mut Pins) -> Stage {
        let Channel(_, ready, [address]) = if write { self.aw } else { self.ar };
        pins.set(ready, true);
        (self.transfer.write, self.transfer.address) = (write, pins.get(address));
        if write {
            let Channel(_, ready, [data, strobes]) = self.w;
            pins.set(ready, true);
            self.transfer.data = pins.get(data);
            if pins.get(strobes).count_ones() as usize != self.bytes {
                return Stage::Responding(self.now + 2, None);
            }
        }
        Stage::Decoding(self.now + 3)
    }

    /// Whether the manager takes the response.
    fn respond(&self, word: Option<u64>, pins: &mut Pins) -> bool {
        let (valid, ready, response) = match self.transfer.write {
            true => (self.b.0, self.b.1, self.b.2[0]),
            false => (self.r.0, self.r.1, self.r.2[0]),
        };
        pins.set(valid, true);
        pins.set(response, word.map_or(SLVERR, |_| 0));
        if let (Some(word), false) = (word, self.transfer.write) {
            pins.set(self.r.2[1], word);
        }
        pins.is(ready)
    }
}

impl<T: Target> Model for AxiModel<T> {
    fn cycle(&mut self, pins: &mut Pins) {
        let now = self.now;
        for pin in [self.aw.1, self.w.1, self.ar.1, self.b.0, self.r.0] {
            pins.set(pin, false);
        }
        self.stage = match self.stage {
            Stage::Idle => self.choose(pins),
            Stage::Taking { write } => self.take(write, pins),
            Stage::Decoding(until) if until == now => match self.target.plan(self.transfer, pins) {
                Plan::End(word) => Stage::Responding(now + 1, word),
                Plan::Ask { word, has_answer } => {
                    self.machine.offer = Some(Offer {
                        from: now,
                        word,
                        has_answer,
                    });
                    Stage::Asking
                }
            },
            Stage::Responding(from, word) if from <= now && self.respond(word, pins) => Stage::Idle,
            stage => stage,
        };
        let answer = self.target.answer(pins);
        if self.machine.cycle(now, pins, answer.is_some()) {
            self.stage = Stage::Responding(now + 2, answer.unwrap_or(Some(0)));
        }
        self.was_open = pins.is(self.open);
        self.now += 1;
    }

    fn stimulate(&mut self, random: &mut Random, pins: &mut Pins) {
        let [aw, w, ar, takes] = self.rates;
        for (Channel(valid, ready, [address]), rate) in [(self.aw, aw), (self.ar, ar)] {
            if !pins.is(valid) || pins.is(ready) {
                pins.set(valid, random.chance(rate));
                pins.set(address, self.target.address(random));
            }
        }
        let Channel(valid, ready, [data, lanes]) = self.w;
        if !pins.is(valid) || pins.is(ready) {
            pins.set(valid, random.chance(w));
            pins.set(data, random.bits(8 * self.bytes));
            pins.set(lanes, strobes(self.bytes, random));
        }
        pins.set(self.b.1, random.chance(takes));
        pins.set(self.r.1, random.chance(takes));
        pins.set(self.open, pins.is(self.open) || random.chance(20));
        let answers = self.machine.stimulate(self.now, random, pins);
        self.target.stimulate(answers, random, pins);
    }

    fn new_batch(&mut self, random: &mut Random) {
        self.rates = [(); 4].map(|()| random.pick(&[10, 50, 100, 100]));
        self.machine.rate = random.pick(&[30, 100, 100]);
    }
}

/// The lines of a read of `address` that ends in `word`. The machine takes the request at
/// `taken` and answers with `answer`, which `quiet` ends.
pub fn read_scenario(address: u64, [taken, answer, quiet]: [&str; 3], word: u64) -> String {
    format!(
        "bench set ready 1
        bench tick
        bench set axi_araddr {address:#X}
        bench set axi_arvalid 1
        bench tick
        bench get axi_arready -> 1
        bench tick
        bench set axi_arvalid 0
        {two}
        {taken}
        bench tick
        {answer}
        bench tick
        {quiet}
        bench tick
        bench get axi_rvalid -> 1
        bench get axi_rdata -> {word:#X}
        bench set axi_rready 1
        {two}",
        two = crate::ticks(2)
    )
}
