use uncore_harness::{
    BlockBench, BlockRig, Design, Directed, Model, Params, Pin, Pins, Ports, Random,
};
use uncore_ring::Admission;

use crate::model::Line;

const SENDERS: usize = 32;
/// The fewest cycles from one knock to the next.
const SPACING: u64 = 5;

/// The bits of `knock`, and those of `verdict`.
const VALID: u64 = 1;
const REPEATED: u64 = 2;
const BATCH: u64 = 4;
const ACCEPT: u64 = 1;
const REFUSE: u64 = 2;
const JOINS: u64 = 8;

pub fn ring_admission() -> Design {
    let summary = "Accepts or refuses senders so that none starves, without knowing who they are";
    Design::block("ring-admission", "ring", summary, AdmissionBench).quick_proofs(&[""])
}

struct AdmissionBench;

impl BlockBench for AdmissionBench {
    fn rig(&self, _params: &Params) -> BlockRig {
        let mut ports = Ports::new(Admission::default(), |a| &mut a.clock, |a| &mut a.reset);
        let model = AdmissionModel {
            knock: ports.input("knock", |admission| &mut admission.knock),
            room: ports.input("room", |admission| &mut admission.room),
            verdict: ports.output("verdict", |admission| &admission.verdict),
            line: Line::default(),
            waiting: Vec::new(),
            newcomers: 0,
            due: None,
            quiet: SPACING,
            rates: [50; 2],
        };
        ports.against(model)
    }

    fn scenario(&self, _params: &Params) -> String {
        let (first, second) = (knock(None, 0, REFUSE), knock(None, 1, REFUSE + JOINS));
        let (early, served) = (
            knock(Some(1), 1, REFUSE + JOINS),
            knock(Some(0), 1, ACCEPT + JOINS),
        );
        format!(
            "# With no room a sender is refused. Room then goes to it, not to a later one.
            {first}{second}{early}{served}{}",
            knock(Some(1), 1, ACCEPT)
        )
    }

    fn directed(&self, _params: &Params) -> Vec<Directed> {
        let text = [
            knock(None, 0, REFUSE),
            knock(None, 0, REFUSE + JOINS).repeat(SENDERS - 1),
            knock(Some(0), 1, ACCEPT + JOINS),
            knock(None, 1, REFUSE),
            knock(Some(1), 1, ACCEPT).repeat(SENDERS - 1),
            knock(Some(0), 1, ACCEPT + JOINS),
            knock(None, 1, ACCEPT + JOINS),
        ];
        vec![Directed::new("thirty-two-wait", text.concat())]
    }
}

fn knock(batch: Option<u64>, room: u8, verdict: u64) -> String {
    let sender = batch.map_or(0, |batch| REPEATED + BATCH * batch);
    format!(
        "bench set room {room}
        bench set knock {}
        bench tick
        bench set knock {sender}
        bench get verdict -> {verdict}
        bench idle {}\n",
        sender + VALID,
        SPACING - 1
    )
}

#[derive(Clone)]
struct AdmissionModel {
    knock: Pin,
    room: Pin,
    verdict: Pin,
    line: Line<u64>,
    /// Each refused sender's name and batch. Senders of one batch look alike to the block.
    waiting: Vec<(u64, u64)>,
    newcomers: u64,
    /// Whether the last knock was accepted, and the name of the younger batch then.
    due: Option<(bool, u8)>,
    /// Cycles since the last knock.
    quiet: u64,
    /// The percent chances of room, and of a newcomer.
    rates: [u64; 2],
}

impl Model for AdmissionModel {
    fn cycle(&mut self, pins: &mut Pins) {
        if let Some((accepted, younger)) = self.due.take() {
            let verdict = if accepted { ACCEPT } else { REFUSE };
            pins.set(self.verdict, verdict + JOINS * u64::from(younger));
        } else if self.quiet >= SPACING - 1 {
            pins.set(self.verdict, JOINS * u64::from(self.line.younger_name()));
        }
        self.quiet += 1;
        let knock = pins.get(self.knock);
        if knock & VALID == 0 {
            return;
        }
        let batch = (knock & REPEATED != 0).then_some(knock / BATCH);
        let known = self
            .waiting
            .iter()
            .find(|(_, joined)| Some(*joined) == batch);
        self.newcomers += 1;
        let name = known.map_or(self.newcomers, |(name, _)| *name);
        let younger = self.line.younger_name();
        let accepted = self.line.knock(name, pins.is(self.room)).is_ok();
        if accepted {
            self.waiting.retain(|(waiting, _)| *waiting != name);
        } else if batch.is_none() {
            self.waiting.push((name, younger.into()));
        }
        (self.due, self.quiet) = (Some((accepted, younger)), 1);
    }

    fn stimulate(&mut self, random: &mut Random, pins: &mut Pins) {
        pins.set(self.room, random.chance(self.rates[0]));
        let newcomer = self.waiting.len() < SENDERS && random.chance(self.rates[1]);
        let knock = if self.quiet < SPACING || random.chance(20) {
            pins.get(self.knock) & !VALID
        } else if newcomer || self.waiting.is_empty() {
            VALID
        } else {
            VALID + REPEATED + BATCH * random.pick(&self.waiting).1
        };
        pins.set(self.knock, knock);
    }

    fn new_batch(&mut self, random: &mut Random) {
        self.rates = [random.pick(&[10, 60, 95]), random.pick(&[5, 30, 90])];
    }
}
