use uncore_harness::{
    BlockBench, BlockRig, Design, Directed, Model, Parameter, Params, Pin, Pins, Ports, Random,
};
use uncore_prim::Arbiter;

pub fn arbiter() -> Design {
    let summary = "A round-robin arbiter that grants within the cycle";
    let sizes = 1..=Arbiter::MAX_REQUESTERS as u64;
    Design::block("arbiter", "prim", summary, ArbiterBench)
        .parameter(Parameter::number("n", 8, sizes, "requesters"))
        .corners(&["n=1", "n=2", "n=3", "n=4", "n=7", "n=16", "n=32"])
        .quick_proofs(&["", "n=1", "n=3"])
        .long_proofs(&["n=16"])
}

struct ArbiterBench;

impl BlockBench for ArbiterBench {
    fn rig(&self, params: &Params) -> BlockRig {
        let n = params.count("n");
        let mut ports = Ports::new(Arbiter::new(n), |a| &mut a.clock, |a| &mut a.reset);
        let requester = |i| Requester {
            request: ports.input(format!("request_{i}"), move |a| &mut a.request[i]),
            grant: ports.output(format!("grant_{i}"), move |a| &a.grant[i]),
        };
        let model = ArbiterModel {
            line: (0..n).map(requester).collect(),
            accept: ports.input("accept", |arbiter| &mut arbiter.accept),
            rates: [50; 2],
        };
        ports.against(model)
    }

    fn scenario(&self, params: &Params) -> String {
        take_turns(&[0, params.count("n") - 1])
    }

    fn directed(&self, params: &Params) -> Vec<Directed> {
        let all: Vec<usize> = (0..params.count("n")).collect();
        vec![
            Directed::new("two-neighbours", take_turns(&all[..all.len().min(2)])),
            Directed::new("everybody", take_turns(&all)),
        ]
    }
}

/// No grant without a request, and then steady requesters win in turn, twice round.
fn take_turns(requesters: &[usize]) -> String {
    let ask = |i| format!("bench set request_{i} 1\n");
    let win = |i| format!("bench get grant_{i} -> 1\nbench tick\n");
    let asks: String = requesters.iter().map(ask).collect();
    let round: String = requesters.iter().map(win).collect();
    format!("bench get grant_0 -> 0\nbench set accept 1\nbench tick\n{asks}{round}{round}")
}

#[derive(Clone)]
struct Requester {
    request: Pin,
    grant: Pin,
}

#[derive(Clone)]
struct ArbiterModel {
    /// In order of precedence.
    line: Vec<Requester>,
    accept: Pin,
    /// The percent chances of a request, and of `accept`.
    rates: [u64; 2],
}

impl Model for ArbiterModel {
    fn cycle(&mut self, pins: &mut Pins) {
        let winner = self.line.iter().position(|each| pins.is(each.request));
        for (place, requester) in self.line.iter().enumerate() {
            pins.set(requester.grant, winner == Some(place));
        }
        if let Some(place) = winner.filter(|_| pins.is(self.accept)) {
            self.line.rotate_left(place + 1);
        }
    }

    fn stimulate(&mut self, random: &mut Random, pins: &mut Pins) {
        for requester in &self.line {
            pins.set(requester.request, random.chance(self.rates[0]));
        }
        pins.set(self.accept, random.chance(self.rates[1]));
    }

    fn new_batch(&mut self, random: &mut Random) {
        self.rates = [random.pick(&[3, 15, 50, 95]), random.pick(&[30, 80, 100])];
    }
}
