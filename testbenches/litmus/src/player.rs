//! Drives some of a machine's processor ports, each with its own series of requests.

use uncore_coherence::{Operation, Request};
use uncore_coherence_bench::{BareMachine, PortWires};
use uncore_toolchain::Sim;

use crate::test::Flaw;

const RESET_CYCLES: u64 = 4;
/// The cycles without a response or a landed write after which the machine has hung.
const PATIENCE: u64 = 100_000;

/// Why a test's runs ended early.
#[derive(Clone, Debug)]
pub enum Stop {
    Flawed(Flaw),
    /// The machine did something wrong.
    Failed(String),
}

impl From<uncore_toolchain::Error> for Stop {
    fn from(error: uncore_toolchain::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

/// A request, and the cycles to wait before it; or the end of a series.
pub type Next = Result<Option<(u64, Request)>, Stop>;

#[derive(Clone, Copy)]
enum Phase {
    Pausing(u64, Request),
    Offering(Request),
    Waiting,
    Done,
}

struct Seat {
    wires: PortWires,
    phase: Phase,
    unfinished_writes: usize,
}

pub fn reset(machine: &mut BareMachine) -> Result<(), Stop> {
    let sim = &mut machine.sim;
    for port in &machine.ports {
        sim.set(port.offer, false);
        sim.set(port.take, true);
    }
    sim.set(machine.reset, true);
    sim.run(RESET_CYCLES)?;
    sim.set(machine.reset, false);
    for _ in 0..PATIENCE {
        if sim.get(machine.ready) {
            return Ok(());
        }
        sim.tick()?;
    }
    Err(Stop::Failed("the machine is never ready".to_owned()))
}

/// Plays until every series has ended and its writes have landed. `next` is given the place in
/// `processors`, and the word of the response before, if there was one.
pub fn play(
    machine: &mut BareMachine,
    processors: &[usize],
    mut next: impl FnMut(usize, Option<i32>) -> Next,
) -> Result<(), Stop> {
    let sim = &mut machine.sim;
    let mut seats = Vec::with_capacity(processors.len());
    for (place, &processor) in processors.iter().enumerate() {
        seats.push(Seat {
            wires: machine.ports[processor],
            phase: Phase::after(next(place, None)?, sim.cycle()),
            unfinished_writes: 0,
        });
    }
    let mut last_progress = sim.cycle();
    while let Some(wake) = seats.iter().filter_map(Seat::wake).min() {
        let now = sim.cycle();
        if wake > now {
            sim.run(wake - now)?;
            last_progress = wake;
            continue;
        }
        for seat in &mut seats {
            seat.drive(sim);
        }
        for (place, seat) in seats.iter_mut().enumerate() {
            let name = || machine.layout.name(processors[place]);
            if seat.unfinished_writes > 0 && sim.get(seat.wires.landed) {
                seat.unfinished_writes -= 1;
                last_progress = now;
            }
            match seat.phase {
                Phase::Offering(request) if sim.get(seat.wires.taken) => {
                    seat.unfinished_writes += usize::from(request.operation == Operation::Write);
                    seat.phase = Phase::Waiting;
                }
                Phase::Waiting if sim.get(seat.wires.answered) => {
                    let response = sim.get(seat.wires.response);
                    if response.error {
                        return Err(Stop::Failed(format!("{} refuses an address", name())));
                    }
                    let word = response.data.to_u32() as i32;
                    seat.phase = Phase::after(next(place, Some(word))?, now + 1);
                    last_progress = now;
                }
                _ if now - last_progress > PATIENCE && seat.wake() == Some(0) => {
                    let why = format!("{} has waited {PATIENCE} cycles for its access", name());
                    return Err(Stop::Failed(why));
                }
                _ => {}
            }
        }
        sim.tick()?;
    }
    Ok(())
}

impl Phase {
    fn after(next: Option<(u64, Request)>, now: u64) -> Self {
        next.map_or(Self::Done, |(pause, request)| {
            Self::Pausing(now + pause, request)
        })
    }
}

impl Seat {
    /// The first cycle in which it needs watching.
    fn wake(&self) -> Option<u64> {
        match self.phase {
            Phase::Pausing(until, _) if self.unfinished_writes == 0 => Some(until),
            Phase::Done if self.unfinished_writes == 0 => None,
            _ => Some(0),
        }
    }

    fn drive(&mut self, sim: &mut Sim) {
        match self.phase {
            Phase::Pausing(until, request) if until <= sim.cycle() => {
                sim.set(self.wires.request, request);
                sim.set(self.wires.offer, true);
                self.phase = Phase::Offering(request);
            }
            Phase::Waiting => sim.set(self.wires.offer, false),
            _ => {}
        }
    }
}
