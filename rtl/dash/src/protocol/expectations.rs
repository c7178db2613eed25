use uncore_cells::prelude::*;

use super::{CopyState, Event, LineState, Pending, Situation};

/// Tells whether an event can happen in a situation. The table ignores the other cases.
#[derive(LogicBlock, Contract, Default)]
pub struct Expectations {
    pub now: Signal<In, Situation>,
    pub met: Signal<Out, Bit>,
    pending: Signal<Local, Pending>,
    at_home: Signal<Local, Bit>,
    for_home: Signal<Local, Bit>,
    owned: Signal<Local, Bit>,
    reading: Signal<Local, Bit>,
    writing: Signal<Local, Bit>,
    lacks_line: Signal<Local, Bit>,
}

impl Logic for Expectations {
    #[hdl_gen]
    #[rustfmt::skip]
    fn update(&mut self) {
        self.pending.next = self.now.val().pending;
        self.at_home.next = self.now.val().at_home;
        self.for_home.next = self.now.val().for_home;
        self.owned.next = self.now.val().state == LineState::Modified;
        self.reading.next = self.pending.val() == Pending::Reading
            || self.pending.val() == Pending::Overtaken
            || self.pending.val() == Pending::Postponing;
        self.writing.next = self.pending.val() == Pending::Writing;
        self.lacks_line.next = !self.at_home.val() && self.now.val().copy == CopyState::Invalid;
        match self.now.val().event {
            Event::Nothing => self.met.next = true,
            Event::Fetch => self.met.next = self.at_home.val() && !self.for_home.val(),
            Event::Acquire => self.met.next = self.at_home.val() && !self.for_home.val(),
            Event::Upgrade => self.met.next = self.at_home.val() && !self.for_home.val(),
            Event::Invalidate => self.met.next = !self.at_home.val() && self.now.val().copy != CopyState::Dirty
                && self.pending.val() != Pending::Collecting && self.pending.val() != Pending::Postponing,
            Event::ForwardedFetch => self.met.next = !self.at_home.val(),
            Event::ForwardedAcquire => self.met.next = !self.at_home.val(),
            Event::Nak => self.met.next = self.reading.val() || self.writing.val(),
            Event::Call => self.met.next = (self.reading.val() || self.writing.val()) && self.pending.val() != Pending::Postponing,
            Event::SharedData => self.met.next = self.reading.val() && self.lacks_line.val(),
            Event::ExclusiveData => self.met.next = self.writing.val() && self.lacks_line.val(),
            Event::OwnerData => self.met.next = self.writing.val() && self.lacks_line.val(),
            Event::Permit => self.met.next = self.writing.val() && self.now.val().copy == CopyState::Shared,
            Event::Ack => self.met.next = self.pending.val() != Pending::Idle,
            Event::SharingWriteBack => self.met.next = self.owned.val()
                && (!self.for_home.val() || self.pending.val() == Pending::Reading),
            Event::Transfer => self.met.next = self.owned.val() && !self.for_home.val(),
            Event::WriteBack => self.met.next = self.owned.val() && (!self.for_home.val() || self.writing.val()),
            // A miss, whose requester is the cluster itself.
            _ => self.met.next = self.for_home.val() == self.at_home.val(),
        }
    }
}
