//! Plays the engine and the barrier registers, and judges the accesses to their registers.

use uncore_barrier::{Circuits, Command};
use uncore_harness::{Check, Cycle, Field, Mismatch, Random, Value, Verb};
use uncore_node::{BarrierOrder, BarrierView, BltState, Register, Setting};
use uncore_toolchain::prelude::Packed;
use uncore_toolchain::{Input, Output, Sim};

use crate::blocks::streams::{Sink, expect};
use crate::job::Job;
use crate::program::{Numbering, register_access};

const ENGINE_STATES: [&str; 6] = ["idle", "queued", "ready", "running", "done", "failed"];

pub fn verbs() -> impl Iterator<Item = Verb> {
    let code = |first: Register| Field::number("CODE", first as u64..=Register::Bypass as u64);
    let verbs = [
        Verb::new("get", "reads a register from `Release` on, by its code")
            .takes(code(Register::Release))
            .returns(Field::bits("VALUE", 32)),
        Verb::new("set", "writes a register, by its code")
            .takes(code(Register::Writes))
            .takes(Field::bits("VALUE", 32)),
        Verb::new("surround", "chooses what the engine and the barrier show")
            .takes(Field::word("ENGINE", ENGINE_STATES))
            .takes(Field::bits("SEED", 64)),
    ];
    verbs.into_iter().map(|verb| verb.by(&["pe"]))
}

#[derive(Clone)]
pub struct NeighbourPorts {
    pub blt_state: Input<BltState>,
    pub setting: Output<Setting>,
    pub view: Input<BarrierView>,
    pub orders: Sink<BarrierOrder>,
}

/// What an access has caused.
#[derive(Clone, Debug, Default, PartialEq)]
struct Effects {
    settings: Vec<Setting>,
    orders: Vec<BarrierOrder>,
}

#[derive(Clone)]
pub struct Neighbours {
    ports: NeighbourPorts,
    engine: BltState,
    /// Its `refused` is the circuits that refuse any command.
    view: BarrierView,
    /// The circuits of the commands of the last two cycles.
    named: [Circuits; 2],
    effects: Effects,
}

impl Neighbours {
    pub fn new(ports: NeighbourPorts) -> Self {
        Self {
            ports,
            engine: BltState::Idle,
            view: BarrierView::default(),
            named: Default::default(),
            effects: Effects::default(),
        }
    }

    pub fn surround(&mut self, engine: u64, seed: u64) {
        let mut random = Random::new(seed);
        self.engine = BltState::unpack(&[engine], 0);
        self.view = BarrierView::unpack(&[random.bits(64), random.bits(64)], 0);
        self.view.refused = (1 << random.below(32) & 0xFFFF).into();
    }

    pub fn drive(&mut self, cycle: &mut Cycle) {
        let (refused, stalls) = (self.view.refused & self.named[1], cycle.stalls(3));
        self.ports.orders.drive_eagerly(cycle.sim, stalls);
        cycle.sim.set(self.ports.blt_state, self.engine);
        (cycle.sim).set(
            self.ports.view,
            BarrierView {
                refused,
                ..self.view
            },
        );
    }

    pub fn observe(&mut self, sim: &mut Sim) -> Check {
        let (order, setting) = (self.ports.orders.observe(sim)?, sim.get(self.ports.setting));
        self.named = [order.unwrap_or_default().circuits, self.named[0]];
        self.effects.orders.extend(order);
        self.effects
            .settings
            .extend(setting.valid.then_some(setting));
        Ok(())
    }

    /// Checks the effects of any job of the processor's. Returns whether its result has been
    /// judged here too.
    pub fn judge(
        &mut self,
        job: &Job,
        result: &Value,
        numbering: Numbering,
    ) -> Result<bool, Mismatch> {
        let mut effects = Effects::default();
        let expected = match (job.verb, result, register_access(job)) {
            ("interrupts", &Value::Number(lines), _) => {
                let blt = matches!(
                    self.engine,
                    BltState::Ready | BltState::Done | BltState::Failed
                );
                Some(Value::from(
                    lines as u64 & 5 | u64::from(blt) << 1 | u64::from(self.view.interrupt) << 3,
                ))
            }
            (.., Some((register, Some(value)))) => {
                Some(self.set(register, value, numbering, &mut effects))
            }
            (.., Some((register, None))) if register as u64 >= Register::BltResult as u64 => {
                Some(self.get(register, numbering, &mut effects))
            }
            _ => None,
        };
        let what = format!("what `{job}` did");
        expect(&what, effects, std::mem::take(&mut self.effects))?;
        expected.map_or(Ok(false), |expected| {
            expect(&what, &expected, result).map(|()| true)
        })
    }

    fn get(&self, register: Register, numbering: Numbering, effects: &mut Effects) -> Value {
        let view = self.view;
        let [low, high] = match register {
            Register::Barrier => [view.barrier, view.pending].map(Circuits::to_u64),
            Register::BarrierSettings => [view.mask, view.mode].map(Circuits::to_u64),
            Register::BarrierProgress => [view.firing, view.settling].map(Circuits::to_u64),
            Register::Number => numbering.keys.map(|number| number | 1 << 11),
            Register::BltResult => {
                effects.settings.push(Setting {
                    valid: true,
                    register,
                    ..Setting::default()
                });
                if self.engine != BltState::Done {
                    return Value::ERROR;
                }
                [0; 2]
            }
            _ => return Value::ERROR,
        };
        (high << 16 | low).into()
    }

    fn set(
        &self,
        register: Register,
        value: u64,
        numbering: Numbering,
        effects: &mut Effects,
    ) -> Value {
        let transfer = Register::BltPe as u64..=Register::BltStart as u64;
        let obeyed = match register {
            Register::Barrier => {
                let code = Some(value >> 16 & 15).filter(|&code| code <= Command::Disable as u64);
                let command = Command::unpack(&[code.unwrap_or(0)], 0);
                let circuits = Circuits::from(value & 0xFFFF);
                effects.orders.push(BarrierOrder { command, circuits });
                command != Command::Idle && !(circuits & self.view.refused).any()
            }
            Register::Bypass => numbering.keys[0].is_multiple_of(2),
            Register::BltRequest => self.engine == BltState::Idle,
            _ => transfer.contains(&(register as u64)) && self.engine == BltState::Ready,
        };
        if obeyed && register != Register::Barrier {
            effects.settings.push(Setting {
                valid: true,
                register,
                value: value.into(),
            });
        }
        if obeyed { Value::OK } else { Value::ERROR }
    }
}
