use uncore_toolchain::Error;
use uncore_toolchain::netlist::PropertyKind;
use uncore_toolchain::prelude::*;

use crate::on_engines;

on_engines!(a_failed_property_names_its_cycle_and_instance);

#[derive(Clone, Copy, Debug, PartialEq, LogicState, Packed)]
pub enum Phase {
    Idle,
    Busy,
    Stuck,
}

/// Counts the cycles with `step` high.
///
/// verilator lint_off is only text here, as are */ and `endif.
/// synthesis translate_off
#[derive(LogicBlock, Contract, Default)]
pub struct Tally {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub step: Signal<In, Bit>,
    pub jam: Signal<In, Bit>,
    pub count: Signal<Out, Bits<4>>,
    pub history: Signal<Out, Bit>,
    pub phase: Reg<Phase>,
    total: Reg<Bits<4>>,
    was_stepping: Reg<Bit>,
    count_stays_small: Assert,
    never_jammed: Assume,
    steps_twice: Cover,
    _limit: u64,
}

impl Logic for Tally {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, phase, total, was_stepping);
        match self.phase.q.val() {
            Phase::Idle => {
                if self.step.val() {
                    self.phase.d.next = Phase::Busy;
                }
            }
            Phase::Busy => {
                self.total.d.next = self.total.q.val() + 1;
                if self.jam.val() {
                    self.phase.d.next = Phase::Stuck;
                } else if !self.step.val() {
                    self.phase.d.next = Phase::Idle;
                }
            }
            Phase::Stuck => {}
        }
        self.count.next = self.total.q.val();

        self.was_stepping.d.next = self.step.val();
        self.history.next = self.was_stepping.q.val();
        self.count_stays_small.holds.next = self.total.q.val() < self._limit;
        self.never_jammed.holds.next = !self.jam.val();
        self.steps_twice.holds.next = self.step.val() & self.was_stepping.q.val();
    }
}

#[derive(LogicBlock, Default)]
struct Rules {
    jam: Signal<In, Bit>,
    jam_is_low: Assume,
}

impl Logic for Rules {
    #[hdl_gen]
    fn update(&mut self) {
        self.jam_is_low.holds.next = !self.jam.val();
    }
}

#[derive(LogicBlock, Default)]
pub struct Pair {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub step: Signal<In, Bit>,
    pub jam: Signal<In, Bit>,
    pub sum: Signal<Out, Bits<4>>,
    pub tallies: [Tally; 2],
    rules: Rules,
    histories_agree: Assert,
}

impl Pair {
    pub fn new() -> Self {
        Self {
            tallies: [9, 3].map(|_limit| Tally {
                _limit,
                ..Tally::default()
            }),
            ..Self::default()
        }
    }
}

impl Logic for Pair {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..2 {
            child_setup!(self, tallies[i]);
            self.tallies[i].step.next = self.step.val();
            self.tallies[i].jam.next = self.jam.val();
        }
        self.rules.jam.next = self.jam.val() & !self.reset.val();
        self.histories_agree.holds.next =
            self.tallies[0].history.val() == self.tallies[1].history.val();
        self.sum.next = self.tallies[0].count.val() + self.tallies[1].count.val();
    }
}

/// Resets a pair for two cycles, jammed, then steps it until a property fails.
pub fn overrun(options: &Options) -> (Sim, Error) {
    let mut wiring = Wiring::new(Pair::new(), |b| &mut b.clock);
    let (reset, jam) = (wiring.input(|b| &mut b.reset), wiring.input(|b| &mut b.jam));
    let (step, phase) = (
        wiring.input(|b| &mut b.step),
        wiring.probe(|b| &b.tallies[1].phase.q),
    );
    let mut sim = wiring.start(options).unwrap();
    for level in [true, false] {
        sim.set(reset, level);
        sim.set(jam, level);
        sim.run(2).unwrap();
    }
    sim.set(step, true);
    assert_eq!(sim.get(phase), Phase::Idle);
    let error = sim.run(100).unwrap_err();
    assert_eq!(sim.get(phase), Phase::Busy);
    (sim, error)
}

fn a_failed_property_names_its_cycle_and_instance(engine: Engine) {
    for engine in [Engine::RustHdl, engine] {
        let (sim, error) = overrun(&Options {
            engine,
            ..Options::default()
        });
        let expected = "cycle 8: pair.tallies_1: assertion `count_stays_small` does not hold";
        assert_eq!(
            (error.to_string().as_str(), sim.cycle()),
            (expected, 9),
            "{engine}"
        );
    }
}

#[test]
fn only_the_top_and_its_rules_assume() {
    let kinds = |netlist: uncore_toolchain::Netlist, name: &str| -> Vec<PropertyKind> {
        let properties = netlist
            .modules
            .into_iter()
            .flat_map(|module| module.properties);
        properties
            .filter(|property| property.name == name)
            .map(|property| property.kind)
            .collect()
    };
    let (alone, joined) = (
        elaborate(&Tally::default(), "top").unwrap(),
        elaborate(&Pair::new(), "top").unwrap(),
    );
    assert_eq!(kinds(alone, "never_jammed"), [PropertyKind::Assume]);
    assert_eq!(
        kinds(joined.clone(), "never_jammed"),
        [PropertyKind::Assert; 2]
    );
    assert_eq!(kinds(joined, "jam_is_low"), [PropertyKind::Assume]);
}
