//! Many instances, which the compiled engine calls, skips and loops over.

use uncore_toolchain::prelude::*;

use crate::lockstep::{Stimulus, agree, noise, rarely};
use crate::on_engines;

on_engines!(a_chain_of_stages_agrees);

#[derive(LogicInterface, Default)]
#[join = "Sink"]
pub struct Source {
    pub valid: Signal<Out, Bit>,
    pub ready: Signal<In, Bit>,
    pub data: Signal<Out, Bits<72>>,
}

#[derive(LogicInterface, Default)]
#[join = "Source"]
pub struct Sink {
    pub valid: Signal<In, Bit>,
    pub ready: Signal<Out, Bit>,
    pub data: Signal<In, Bits<72>>,
}

/// Holds a word, and mixes in an earlier one. `ready` passes straight through.
#[derive(LogicBlock, Contract, Default)]
pub struct Stage {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub from: Sink,
    pub to: Source,
    full: Reg<Bit>,
    word: DataReg<Bits<72>>,
    history: Memory<Bits<72>, 2>,
}

impl Logic for Stage {
    #[hdl_gen]
    fn update(&mut self) {
        reg_setup!(self, full);
        data_setup!(self, word);
        clock!(self, clock, history);
        self.from.ready.next = !self.full.q.val() | self.to.ready.val();
        self.to.valid.next = self.full.q.val();
        self.to.data.next = self.word.q.val() + self.history.read_data.val();
        if self.from.ready.val() {
            self.full.d.next = self.from.valid.val();
            if self.from.valid.val() {
                self.word.d.next = self.from.data.val();
            }
        }
        self.history.write_enable.next = self.from.valid.val();
        self.history.write_address.next = self.from.data.val().get_bits::<2>(0);
        self.history.write_data.next = self.from.data.val();
        self.history.read_enable.next = self.from.valid.val();
        self.history.read_address.next = self.from.data.val().get_bits::<2>(1) + 1;
    }
}

#[derive(LogicBlock, Contract, Default)]
pub struct Chain {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub from: Sink,
    pub to: Source,
    stages: Copies<Stage>,
    _length: usize,
}

impl Chain {
    pub fn new(length: usize) -> Self {
        Self {
            stages: Copies::new(length, Stage::default),
            _length: length,
            ..Self::default()
        }
    }
}

impl Logic for Chain {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..self._length {
            child_setup!(self, stages[i]);
            if i > 0 {
                self.stages[i].from.valid.next = self.stages[i - 1].to.valid.val();
                self.stages[i].from.data.next =
                    self.stages[(i - 1) % self.stages.len()].to.data.val();
                self.stages[i - 1].to.ready.next = self.stages[i].from.ready.val();
            }
        }
        Sink::link(&mut self.from, &mut self.stages[0].from);
        Source::link(&mut self.to, &mut self.stages[self._length - 1].to);
    }
}

/// One chain after another.
#[derive(LogicBlock, Default)]
pub struct Chains {
    clock: Signal<In, Clock>,
    reset: Signal<In, Bit>,
    from: Sink,
    to: Source,
    chains: Vec<Chain>,
    _last: usize,
}

impl Chains {
    fn new(lengths: &[usize]) -> Self {
        Self {
            chains: lengths.iter().copied().map(Chain::new).collect(),
            _last: lengths.len() - 1,
            ..Self::default()
        }
    }

    pub fn bench(lengths: &[usize]) -> (Wiring<Self>, Vec<Stimulus>) {
        let mut wiring = Wiring::new(Self::new(lengths), |b| &mut b.clock);
        let reset = wiring.input(|b| &mut b.reset);
        let stimuli = vec![
            Box::new(move |sim: &mut Sim, _: &mut _| {
                sim.set(reset, sim.cycle().is_multiple_of(1000))
            }),
            rarely(wiring.input(|b| &mut b.from.valid)),
            noise(wiring.input(|b| &mut b.from.data)),
            noise(wiring.input(|b| &mut b.to.ready)),
        ];
        (wiring, stimuli)
    }
}

impl Logic for Chains {
    #[hdl_gen]
    fn update(&mut self) {
        for i in 0..self.chains.len() {
            child_setup!(self, chains[i]);
            if i > 0 {
                self.chains[i].from.valid.next = self.chains[i - 1].to.valid.val();
                self.chains[i].from.data.next = self.chains[i - 1].to.data.val();
                self.chains[i - 1].to.ready.next = self.chains[i].from.ready.val();
            }
        }
        Sink::link(&mut self.from, &mut self.chains[0].from);
        Source::link(&mut self.to, &mut self.chains[self._last].to);
    }
}

/// The short chains are called. With the long one there is enough to do that stages and calls get
/// loops.
pub const LOOPED: [usize; 13] = [260, 12, 12, 12, 12, 12, 12, 12, 12, 12, 12, 12, 12];

fn a_chain_of_stages_agrees(engine: Engine) {
    agree(engine, 1200, || Chains::bench(&[40, 25, 25, 25, 5]));
}

#[test]
fn stages_and_calls_in_loops_agree() {
    agree(Engine::Jit, 1100, || Chains::bench(&LOOPED));
}

#[test]
fn equal_blocks_share_a_module() {
    let block = Chains::new(&[3000, 2]);
    let netlist = elaborate(&block, "two").unwrap();
    let names: Vec<&str> = netlist
        .modules
        .iter()
        .map(|module| module.name.as_str())
        .collect();
    assert_eq!(names, ["two__stage", "two__chain", "two__chain_2", "two"]);
}

#[test]
fn a_combinational_path_through_thousands_of_instances_runs() {
    let mut wiring = Wiring::new(Chain::new(1500), |b| &mut b.clock);
    let (valid, taken) = (
        wiring.input(|b| &mut b.from.valid),
        wiring.input(|b| &mut b.to.ready),
    );
    let ready = wiring.output(|b| &b.from.ready);
    let mut sim = wiring.start(&Options::default()).unwrap();
    sim.set(valid, true);
    sim.run(1499).unwrap();
    assert!(sim.get(ready), "one stage is still empty");
    sim.tick().unwrap();
    assert!(!sim.get(ready), "all stages are full");
    sim.set(taken, true);
    assert!(sim.get(ready), "the last stage lets all others move");
}

#[test]
fn a_probe_finds_its_copy_among_those_that_are_never_built() {
    for engine in [Engine::Jit, Engine::RustHdl] {
        let mut wiring = Wiring::new(Chain::new(9), |b| &mut b.clock);
        let valid = wiring.input(|b| &mut b.from.valid);
        let probes = [0, 3, 7].map(|place| wiring.probe(|b| &b.stages[place].full.q));
        let options = Options {
            engine,
            ..Options::default()
        };
        let mut sim = wiring.start(&options).unwrap();
        sim.set(valid, true);
        let filled = probes.map(|full| {
            while !sim.get(full) && sim.cycle() < 20 {
                sim.tick().unwrap();
            }
            sim.cycle()
        });
        assert_eq!(filled, [1, 4, 8], "{engine}");
    }
}

#[test]
fn types_of_one_name_keep_their_own_modules_in_one_process() {
    macro_rules! output_of {
        ($value:literal) => {{
            #[derive(LogicBlock, Default)]
            struct Tie {
                value: Signal<Out, Bits<4>>,
            }

            impl Logic for Tie {
                #[hdl_gen]
                fn update(&mut self) {
                    self.value.next = bits::<4>($value);
                }
            }

            let mut wiring = Wiring::combinational(Tie::default());
            let value = wiring.output(|b| &b.value);
            wiring.start(&Options::default()).unwrap().get_u64(value)
        }};
    }
    assert_eq!([output_of!(3), output_of!(5)], [3, 5]);
}

#[test]
fn a_scrambled_start_leaves_noise_where_reset_does_not_reach() {
    let after_reset = |scramble| {
        let mut wiring = Wiring::new(Stage::default(), |b| &mut b.clock);
        let (reset, valid) = (
            wiring.input(|b| &mut b.reset),
            wiring.input(|b| &mut b.from.valid),
        );
        let (full, stored) = (
            wiring.output(|b| &b.to.valid),
            wiring.probe(|b| &b.history.read_data),
        );
        let options = Options {
            scramble,
            ..Options::default()
        };
        let mut sim = wiring.start(&options).unwrap();
        sim.set(reset, true);
        sim.set(valid, true);
        sim.tick().unwrap();
        assert!(!sim.get(full));
        sim.get(stored).to_u128()
    };
    let [plain, one, again, other] = [None, Some(1), Some(1), Some(2)].map(after_reset);
    assert_eq!((plain, one), (0, again));
    assert!(one != 0 && other != one);
}

#[derive(LogicBlock)]
struct Vast {
    clock: Signal<In, Clock>,
    address: Signal<In, Bits<32>>,
    data: Signal<Out, Bits<32>>,
    memory: Memory<Bits<32>, 32>,
}

impl Logic for Vast {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, memory);
        self.memory.write_enable.next = true;
        self.memory.write_address.next = self.address.val();
        self.memory.write_data.next = self.address.val();
        self.memory.read_enable.next = true;
        self.memory.read_address.next = self.address.val();
        self.data.next = self.memory.read_data.val();
    }
}

#[test]
fn a_huge_memory_reads_old_data_and_ignores_upper_address_bits() {
    for engine in [Engine::Jit, Engine::RustHdl] {
        let (clock, address, data) = Default::default();
        let mut wiring = Wiring::new(
            Vast {
                clock,
                address,
                data,
                memory: Memory::new(30),
            },
            |b| &mut b.clock,
        );
        let (address, data) = (wiring.input(|b| &mut b.address), wiring.output(|b| &b.data));
        let mut sim = wiring
            .start(&Options {
                engine,
                ..Options::default()
            })
            .unwrap();
        let reads = [0x3FFF_FFFF, 0x3FFF_FFFF, 0xFFFF_FFFF, 0xFFFF_FFFF].map(|value| {
            sim.set_u64(address, value);
            sim.tick().unwrap();
            sim.get_u64(data)
        });
        assert_eq!(
            reads,
            [0, 0x3FFF_FFFF, 0x3FFF_FFFF, 0xFFFF_FFFF],
            "{engine}"
        );
    }
}
