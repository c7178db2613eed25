//! Drives the processor ports, and checks every response against the reference memory.

use uncore_cells::prelude::{Bit, bits};
use uncore_coherence::{Consistency, OFFSET, Operation as Access, Request, Response};
use uncore_harness::{Check, Cycle, Mismatch, Operation, Value};
use uncore_toolchain::{Input, Output};

use crate::Layout;
use crate::reference::Reference;

#[derive(Clone, Copy)]
pub struct PortWires {
    pub offer: Input<Bit>,
    pub request: Input<Request>,
    pub taken: Output<Bit>,
    pub answered: Output<Bit>,
    pub response: Output<Response>,
    pub take: Input<Bit>,
    pub landed: Output<Bit>,
}

/// The wires of the first `$count` processor ports of a block, given its [`Wiring`]. The block
/// has the quad's `request`, `response` and `landed`.
///
/// [`Wiring`]: uncore_toolchain::Wiring
#[macro_export]
macro_rules! port_wires {
    ($wiring:ident, $count:expr) => {
        Vec::from_iter((0..$count).map(|i| $crate::PortWires {
            offer: $wiring.input(move |block| &mut block.request[i].valid),
            request: $wiring.input(move |block| &mut block.request[i].data),
            taken: $wiring.output(|block| &block.request[i].ready),
            answered: $wiring.output(|block| &block.response[i].valid),
            response: $wiring.output(|block| &block.response[i].data),
            take: $wiring.input(move |block| &mut block.response[i].ready),
            landed: $wiring.output(|block| &block.landed[i]),
        }))
    };
}

#[derive(Clone, Copy)]
pub(crate) enum Progress {
    Idle,
    Offering(Request),
    Waiting(Request),
    /// The response has been checked, and is being stalled.
    Answered(Request, Response),
}

/// A write takes effect in the reference memory in the cycle in which its port says that it has
/// landed, and any other access in the first cycle of its response. So a stale copy anywhere
/// shows at the next read of it.
pub struct Processors {
    layout: Layout,
    pub(crate) wires: Vec<PortWires>,
    pub(crate) progress: Vec<Progress>,
    /// Whether a response is taken in its first cycle. Choosing once keeps a waiting node still.
    takes: Vec<bool>,
    /// Whether the request is still on the wires.
    offers: Vec<bool>,
    /// Those with an operation or an unfinished write.
    active: Vec<usize>,
    pub(crate) reference: Reference,
}

impl Processors {
    pub fn new(layout: Layout, wires: Vec<PortWires>) -> Self {
        Self {
            layout,
            progress: vec![Progress::Idle; wires.len()],
            takes: vec![false; wires.len()],
            offers: vec![false; wires.len()],
            active: Vec::new(),
            reference: Reference::new(wires.len()),
            wires,
        }
    }

    pub fn is_idle(&self) -> bool {
        self.active.is_empty()
    }

    /// Starts a `read`, `write`, `swap`, `fence` or `evict`.
    pub fn begin(&mut self, operation: &Operation) {
        let mut request = Request {
            operation: match operation.verb {
                "read" => Access::Read,
                "write" => Access::Write,
                "swap" => Access::Swap,
                "evict" => Access::Evict,
                _ => Access::Fence,
            },
            ..Request::default()
        };
        if request.operation != Access::Fence {
            request.address = bits(Layout::address(operation));
            request.data = bits(operation.arguments.get(2).map_or(0, |&value| value as u64));
        }
        self.progress[operation.agent] = Progress::Offering(request);
        if !self.active.contains(&operation.agent) {
            self.active.push(operation.agent);
        }
    }

    pub fn drive(&mut self, cycle: &mut Cycle) {
        for &processor in &self.active {
            let wires = &self.wires[processor];
            match self.progress[processor] {
                Progress::Offering(request) => {
                    self.offers[processor] = true;
                    cycle.sim.set(wires.request, request);
                    cycle.sim.set(wires.offer, true);
                }
                Progress::Waiting(_) if self.offers[processor] => {
                    self.offers[processor] = false;
                    cycle.sim.set(wires.offer, false);
                    cycle.sim.set(wires.take, self.takes[processor]);
                }
                Progress::Answered(..) => cycle.sim.set(wires.take, !cycle.stalls(processor)),
                Progress::Idle | Progress::Waiting(_) => {}
            }
        }
    }

    pub fn observe(&mut self, cycle: &mut Cycle) -> Check {
        for place in 0..self.active.len() {
            self.observe_one(self.active[place], cycle)?;
        }
        self.active.retain(|&processor| {
            !matches!(self.progress[processor], Progress::Idle)
                || self.reference.unfinished(processor) > 0
        });
        Ok(())
    }

    fn observe_one(&mut self, processor: usize, cycle: &mut Cycle) -> Check {
        let wires = &self.wires[processor];
        if cycle.sim.get(wires.landed) {
            cycle.progress();
            let what = || format!("{}'s `landed`", self.layout.name(processor));
            (self.reference.land(processor)).ok_or_else(|| Mismatch::new(what(), 0, 1))?;
        }
        let (request, response, taken) = match self.progress[processor] {
            Progress::Offering(request) if cycle.sim.get(wires.taken) => {
                if request.operation == Access::Write && self.layout.accepts(request) {
                    let (address, value) = (request.address.to_u64(), request.data.to_u64());
                    self.reference.post(processor, address, value);
                }
                self.takes[processor] = !cycle.stalls(processor);
                self.progress[processor] = Progress::Waiting(request);
                return Ok(());
            }
            Progress::Waiting(request) if cycle.sim.get(wires.answered) => {
                if cycle.sim.get(wires.taken) {
                    let what = format!(
                        "{}'s `ready` beside a response",
                        self.layout.name(processor)
                    );
                    return Err(Mismatch::new(what, 0, 1));
                }
                let response = cycle.sim.get(wires.response);
                self.judge(processor, request, response, cycle)?;
                (request, response, self.takes[processor])
            }
            Progress::Answered(request, response) => {
                let held = (cycle.sim.get(wires.answered)).then(|| cycle.sim.get(wires.response));
                if held != Some(response) {
                    let what = format!("{}'s stalled response", self.layout.name(processor));
                    return Err(Mismatch::new(what, "to hold", "a change"));
                }
                (request, response, !cycle.stalls(processor))
            }
            _ => return Ok(()),
        };
        self.progress[processor] = Progress::Answered(request, response);
        if taken {
            self.progress[processor] = Progress::Idle;
            let result = match request.operation {
                _ if response.error => Value::ERROR,
                Access::Read | Access::Swap => response.data.to_u64().into(),
                _ => Value::OK,
            };
            cycle.finish(processor, result);
        }
        Ok(())
    }

    fn judge(
        &mut self,
        processor: usize,
        request: Request,
        response: Response,
        cycle: &mut Cycle,
    ) -> Check {
        let (layout, address) = (self.layout, request.address.to_u64());
        let what = || format!("{}'s {}", layout.name(processor), spell(request));
        let posts = layout.0.consistency == Consistency::Release
            && matches!(request.operation, Access::Read | Access::Write);
        let unfinished = self.reference.unfinished(processor);
        if unfinished > 0 && !posts && !response.error {
            return Err(Mismatch::new(what() + ": unfinished writes", 0, unfinished));
        }
        if response.error == self.layout.accepts(request) {
            return Err(Mismatch::new(
                what() + ": error",
                !response.error,
                response.error,
            ));
        }
        let expected = match request.operation {
            _ if response.error => 0,
            Access::Read => self.reference.read(processor, address),
            Access::Swap => self.reference.swap(address, request.data.to_u64()),
            _ => 0,
        };
        cycle.compare(what, expected, response.data.to_u64())
    }

    pub fn waits_for(&self, processor: usize) -> Option<String> {
        match self.progress.get(processor)? {
            Progress::Offering(_) => Some("its port to take the request".to_owned()),
            Progress::Waiting(request) => Some(format!("the response to its {}", spell(*request))),
            _ => None,
        }
    }
}

/// A request's home and byte offset.
fn place(request: Request) -> (u64, u64) {
    let address = request.address.to_u64();
    (address >> OFFSET, address % (1 << OFFSET) * 4)
}

fn spell(request: Request) -> String {
    let (home, offset) = place(request);
    match request.operation {
        Access::Fence => "fence".to_owned(),
        operation => format!("{operation:?}").to_lowercase() + &format!(" of {home} {offset:#X}"),
    }
}
