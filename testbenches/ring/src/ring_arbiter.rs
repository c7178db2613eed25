use uncore_harness::{
    BlockBench, BlockRig, Design, Directed, Model, Parameter, Params, Pin, Pins, Ports, Random,
};
use uncore_ring::{RingArbiter, Shape};

use crate::monitor::session_limit;

pub fn ring_arbiter() -> Design {
    let summary = "Grants the ring for one session at a time, with a watchdog";
    let sizes = Shape::MIN_ELEMENTS as u64..=Shape::MAX_ELEMENTS as u64;
    Design::block("ring-arbiter", "ring", summary, RingArbiterBench)
        .parameter(Parameter::number("n", 6, sizes, "elements of the ring"))
        .corners(&["n=3", "n=7", "n=8", "n=32"])
        .quick_proofs(&["", "n=3"])
        .long_proofs(&["n=8"])
}

struct RingArbiterBench;

impl BlockBench for RingArbiterBench {
    fn rig(&self, params: &Params) -> BlockRig {
        let n = params.count("n");
        let mut ports = Ports::new(RingArbiter::new(n), |a| &mut a.clock, |a| &mut a.reset);
        let subscriber = |i| Subscriber {
            request: ports.input(format!("request_{i}"), move |a| &mut a.request[i]),
            finish: ports.input(format!("finish_{i}"), move |a| &mut a.finish[i]),
            grant: ports.output(format!("grant_{i}"), move |a| &a.grant[i]),
        };
        let model = RingArbiterModel {
            subscribers: (0..n).map(subscriber).collect(),
            busy: ports.output("busy", |arbiter| &arbiter.busy),
            expired: ports.output("expired", |arbiter| &arbiter.expired),
            expiries: ports.output("expiries", |arbiter| &arbiter.expiries),
            line: (0..n).collect(),
            age: None,
            counts: [0; 2],
            rates: [50, 10],
        };
        ports.against(model)
    }

    fn scenario(&self, params: &Params) -> String {
        format!(
            "# Two ask at once. The first is finished by its receiver, and the second never.
            bench set request_0 1
            bench set request_2 1
            bench tick
            bench get grant_0 -> 1
            bench set request_0 0
            bench set finish_1 1
            bench tick
            bench get busy -> 0
            bench set finish_1 0
            bench tick
            bench get grant_2 -> 1
            bench set request_2 0
            bench idle {}
            bench get expired -> 1
            bench idle 2
            bench get grant_2 -> 0
            bench get expiries -> 1",
            session_limit(params.count("n")) - 1
        )
    }

    fn directed(&self, params: &Params) -> Vec<Directed> {
        let limit = session_limit(params.count("n"));
        let saturates = format!(
            "bench set request_1 1
            bench idle {}
            bench get expiries -> 255",
            260 * (limit + 1)
        );
        let in_time = format!(
            "bench set request_1 1
            bench idle {}
            bench set finish_1 1
            bench idle 4
            bench get expiries -> 0",
            limit - 1
        );
        vec![
            Directed::new("count-saturates", saturates),
            Directed::new("finish-just-in-time", in_time),
        ]
    }
}

#[derive(Clone)]
struct Subscriber {
    request: Pin,
    finish: Pin,
    grant: Pin,
}

#[derive(Clone)]
struct RingArbiterModel {
    subscribers: Vec<Subscriber>,
    busy: Pin,
    expired: Pin,
    expiries: Pin,
    /// The subscribers in order of precedence. The last is the owner, if a session is open.
    line: Vec<usize>,
    /// The cycles of the open session, this one included.
    age: Option<usize>,
    /// The count that shows, and the one that will in the next cycle.
    counts: [u8; 2],
    /// The percent chances of a request, and of a finish by anybody.
    rates: [u64; 2],
}

impl Model for RingArbiterModel {
    fn cycle(&mut self, pins: &mut Pins) {
        let owner = self.age.and(self.line.last().copied());
        let expired = self.age == Some(session_limit(self.line.len()));
        for (number, subscriber) in self.subscribers.iter().enumerate() {
            pins.set(subscriber.grant, owner == Some(number));
        }
        pins.set(self.busy, owner.is_some());
        pins.set(self.expired, expired);
        pins.set(self.expiries, self.counts[0]);
        self.counts = [
            self.counts[1],
            self.counts[1].saturating_add(expired.into()),
        ];

        let asks = |&number: &usize| pins.is(self.subscribers[number].request);
        if let Some(age) = self.age {
            let finished = self.subscribers.iter().any(|each| pins.is(each.finish));
            self.age = (!finished && !expired).then_some(age + 1);
        } else if let Some(place) = self.line.iter().position(asks) {
            self.line.rotate_left(place + 1);
            self.age = Some(1);
        }
    }

    fn stimulate(&mut self, random: &mut Random, pins: &mut Pins) {
        let finisher = random
            .chance(self.rates[1])
            .then(|| random.index(self.line.len()));
        for (number, subscriber) in self.subscribers.iter().enumerate() {
            let waits = pins.is(subscriber.request) && !pins.is(subscriber.grant);
            pins.set(subscriber.request, waits || random.chance(self.rates[0]));
            pins.set(subscriber.finish, finisher == Some(number));
        }
    }

    fn new_batch(&mut self, random: &mut Random) {
        self.rates = [random.pick(&[1, 10, 100]), random.pick(&[2, 20, 80])];
    }
}
