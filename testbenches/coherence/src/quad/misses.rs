//! The controller's two streams of misses: checks what they offer, and takes some.

use uncore_cells::prelude::Bit;
use uncore_coherence::{Miss, Quad};
use uncore_harness::{Check, Cycle, Mismatch};
use uncore_toolchain::{Input, Output, Wiring};

use super::driver::Site;
use super::ports::{Port, spell};

struct Stream {
    valid: Output<Bit>,
    miss: Output<Miss>,
    ready: Input<Bit>,
    site: Site,
    /// What it offered in the cycle before, and whether that was taken.
    offered: Option<Miss>,
    taken: bool,
}

impl Stream {
    /// What it offers now, and whether that is new.
    fn watch(&mut self, cycle: &mut Cycle) -> Result<(Option<Miss>, bool), Mismatch> {
        let miss = cycle.sim.get(self.miss);
        let offer = cycle.sim.get(self.valid).then_some(miss);
        let stalled = self.offered.filter(|_| !self.taken);
        if stalled.is_some() && stalled != offer {
            return Err(Mismatch::new("a stalled miss", "to hold", "a change"));
        }
        if offer.is_none() && miss != Miss::default() {
            return Err(Mismatch::new("an idle stream of misses", 0, spell(miss)));
        }
        (self.offered, self.taken) = (offer, offer.is_some() && !self.site.stalls(cycle));
        Ok((offer, stalled.is_none()))
    }
}

pub struct Misses {
    fresh: Stream,
    again: Stream,
    resume: Input<Bit>,
    none_parked: Output<Bit>,
    resuming: bool,
    /// Those that have been taken and have not ended, and whether there were any a cycle ago.
    parked: Vec<Miss>,
    any_were_parked: bool,
    one_comes_again: bool,
}

impl Misses {
    pub fn new(wiring: &mut Wiring<Quad>) -> Self {
        let stream = |valid, miss, ready, site| Stream {
            valid,
            miss,
            ready,
            site,
            offered: None,
            taken: false,
        };
        Self {
            fresh: stream(
                wiring.output(|quad| &quad.fresh.valid),
                wiring.output(|quad| &quad.fresh.data),
                wiring.input(|quad| &mut quad.fresh.ready),
                Site::Fresh,
            ),
            again: stream(
                wiring.output(|quad| &quad.parked.valid),
                wiring.output(|quad| &quad.parked.data),
                wiring.input(|quad| &mut quad.parked.ready),
                Site::Parked,
            ),
            resume: wiring.input(|quad| &mut quad.resume),
            none_parked: wiring.output(|quad| &quad.none_parked),
            resuming: false,
            parked: Vec::new(),
            any_were_parked: false,
            one_comes_again: false,
        }
    }

    pub fn drive(&mut self, cycle: &mut Cycle, may_resume: bool) {
        for stream in [&self.fresh, &self.again] {
            cycle.sim.set(stream.ready, !stream.site.stalls(cycle));
        }
        self.resuming = may_resume && !Site::Resume.stalls(cycle);
        cycle.sim.set(self.resume, self.resuming);
    }

    pub fn end(&mut self, miss: Miss) {
        self.parked.retain(|&parked| parked != miss);
    }

    /// Gives the misses that are taken in this cycle.
    pub fn observe(
        &mut self,
        cycle: &mut Cycle,
        ports: &mut [Port],
    ) -> Result<[Option<Miss>; 2], Mismatch> {
        let none_parked = cycle.sim.get(self.none_parked);
        if none_parked == self.any_were_parked {
            return Err(Mismatch::new("`none_parked`", !none_parked, none_parked));
        }
        self.any_were_parked = !self.parked.is_empty();

        let (again, is_new) = self.again.watch(cycle)?;
        if is_new && again.is_some() != self.one_comes_again {
            return Err(Mismatch::new(
                "`parked_valid`",
                again.is_none(),
                again.is_some(),
            ));
        }
        if let Some(miss) = again.filter(|miss| !self.parked.contains(miss)) {
            return Err(Mismatch::new("`parked`", "a parked miss", spell(miss)));
        }
        self.one_comes_again = self.resuming && again.is_none() && !self.parked.is_empty();

        let (now, was_busy) = (cycle.sim.cycle(), self.fresh.offered.is_some());
        match self.fresh.watch(cycle)? {
            (Some(miss), true) => arrive(miss, now, ports)?,
            (None, _) if !was_busy => none_is_late(now, ports)?,
            _ => {}
        }
        let taken = [&self.fresh, &self.again].map(|it| it.offered.filter(|_| it.taken));
        self.parked.extend(taken[0]);
        Ok(taken)
    }
}

fn arrive(miss: Miss, now: u64, ports: &mut [Port]) -> Check {
    let port = ports.get_mut(miss.cpu.index());
    let oldest = port.and_then(|port| port.lanes[usize::from(miss.posted)].front_mut());
    match oldest.filter(|it| it.access == miss && it.may_miss && !it.missed) {
        Some(pending) if pending.due.is_none_or(|due| due <= now) => {
            (pending.missed, pending.due) = (true, None);
            Ok(())
        }
        _ => Err(Mismatch::new("`fresh`", "a miss that is due", spell(miss))),
    }
}

fn none_is_late(now: u64, ports: &[Port]) -> Check {
    let mut all = ports.iter().flat_map(|port| port.lanes.iter().flatten());
    match all.find(|pending| pending.due.is_some_and(|due| due <= now)) {
        Some(late) => Err(Mismatch::new(
            spell(late.access),
            "a hit or a miss by now",
            "neither",
        )),
        None => Ok(()),
    }
}
