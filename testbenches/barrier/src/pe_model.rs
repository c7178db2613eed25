//! What a PE's registers do, as a state machine for each circuit.

use uncore_barrier::{CIRCUITS, Command, PePort};
use uncore_toolchain::prelude::{Bits, Out, Signal};

use crate::circuits_in;

type Word = fn(&PePort) -> &Signal<Out, Bits<CIRCUITS>>;

/// The word-wide outputs of a PE's port, in the order of [`Status::words`].
pub const WORDS: [(&str, Word); 7] = [
    ("refused", |port| &port.refused),
    ("barrier", |port| &port.barrier),
    ("firing", |port| &port.firing),
    ("pending", |port| &port.pending),
    ("mask", |port| &port.mask),
    ("mode", |port| &port.mode),
    ("settling", |port| &port.settling),
];

/// The outputs of a PE's port.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Status {
    pub refused: u16,
    pub barrier: u16,
    pub firing: u16,
    pub pending: u16,
    pub mask: u16,
    pub mode: u16,
    pub settling: u16,
    pub interrupt: bool,
}

impl Status {
    pub fn new(words: [u16; 7], interrupt: bool) -> Self {
        let [refused, barrier, firing, pending, mask, mode, settling] = words;
        Self {
            refused,
            barrier,
            firing,
            pending,
            mask,
            mode,
            settling,
            interrupt,
        }
    }

    pub fn words(self) -> [u16; 7] {
        [
            self.refused,
            self.barrier,
            self.firing,
            self.pending,
            self.mask,
            self.mode,
            self.settling,
        ]
    }

    /// The circuits on which the PE is in a round.
    pub fn waiting(self) -> u16 {
        self.barrier | self.firing
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Round {
    #[default]
    None,
    Waiting,
    Firing,
    Over,
}

#[derive(Clone, Copy, Default)]
struct Circuit {
    round: Round,
    /// It has armed, and since then neither fired nor taken the interrupt.
    armed: bool,
    masked: bool,
    eureka: bool,
}

impl Circuit {
    /// Carries out `command`, and returns whether it was accepted.
    fn obey(&mut self, command: Command, released: bool) -> bool {
        let accepted = match command {
            Command::Arrive => !self.masked && !self.eureka,
            Command::Arm => !self.masked && self.eureka && self.round != Round::Firing,
            Command::Fire => self.armed,
            _ => true,
        };
        match (command, self.round) {
            _ if !accepted => {}
            (Command::Arrive | Command::Arm, _) => {
                (self.round, self.armed) = (Round::Waiting, self.eureka);
            }
            (Command::Fire, Round::Waiting) => (self.round, self.armed) = (Round::Firing, false),
            (Command::Fire, _) => self.armed = false,
            (Command::Take, Round::Over) => (self.round, self.armed) = (Round::None, false),
            _ => {}
        }
        if released {
            self.round = Round::Over;
        }
        let afresh = Self {
            masked: self.masked,
            eureka: self.eureka,
            ..Self::default()
        };
        match (command, self.eureka) {
            (Command::Join, _) => self.masked = false,
            (Command::Leave, _) => {
                *self = Self {
                    masked: true,
                    ..afresh
                }
            }
            (Command::UseBarrier, true) | (Command::UseEureka, false) => {
                *self = Self {
                    eureka: !self.eureka,
                    ..afresh
                };
            }
            _ => {}
        }
        accepted
    }
}

#[derive(Clone)]
pub struct PeModel {
    pub status: Status,
    circuits: [Circuit; CIRCUITS],
    enabled: u16,
    /// The command that the next edge carries out, and its circuits.
    held: (Command, u16),
    settle_cycles: u64,
    settling_for: u64,
}

impl PeModel {
    pub fn new(settle_cycles: u64) -> Self {
        Self {
            status: Status::default(),
            circuits: Default::default(),
            enabled: 0,
            held: (Command::Idle, 0),
            settle_cycles,
            settling_for: 0,
        }
    }

    /// Takes a clock edge, on which the circuits in `released` end their round.
    pub fn edge(&mut self, command: Command, named: u16, released: u16) {
        let (command, named) = std::mem::replace(&mut self.held, (command, named));
        let status = &mut self.status;
        status.interrupt = status.pending & self.enabled != 0;
        status.refused = 0;
        for c in circuits_in(named | released) {
            let (bit, circuit) = (1 << c, &mut self.circuits[c]);
            let command = if named & bit == 0 {
                Command::Idle
            } else {
                command
            };
            let accepted = circuit.obey(command, released & bit != 0);
            let round = circuit.round;
            for (word, value) in [
                (&mut status.refused, !accepted),
                (&mut status.barrier, round == Round::Waiting),
                (&mut status.firing, round == Round::Firing),
                (&mut status.pending, round == Round::Over),
                (&mut status.mask, circuit.masked),
                (&mut status.mode, circuit.eureka),
            ] {
                *word = if value { *word | bit } else { *word & !bit };
            }
        }
        self.settling_for = self.settling_for.saturating_sub(1);
        match command {
            Command::Enable => self.enabled |= named,
            Command::Disable => self.enabled &= !named,
            Command::Join | Command::UseBarrier | Command::UseEureka => {
                status.settling |= named;
                self.settling_for = self.settle_cycles;
            }
            _ => {}
        }
        if self.settling_for == 0 {
            status.settling = 0;
        }
    }

    /// Whether an edge without a command or a release would change nothing.
    pub fn is_still(&self) -> bool {
        let interrupt = self.status.pending & self.enabled != 0;
        self.held.0 == Command::Idle
            && self.settling_for == 0
            && self.status.refused == 0
            && self.status.interrupt == interrupt
    }
}
