use uncore_cells::prelude::*;

use crate::header::Set;
use crate::protocol::LineState;

/// Tells whether an entry lists nobody, some clusters or one, as its state says.
#[derive(LogicBlock, Contract, Default)]
pub struct EntryRules {
    pub state: Signal<In, LineState>,
    pub presence: Signal<In, Set>,
    pub sound: Signal<Out, Bit>,
}

impl Logic for EntryRules {
    #[hdl_gen]
    fn update(&mut self) {
        self.sound.next = self.state.val() == LineState::Uncached;
        if self.presence.val().any() {
            self.sound.next = self.state.val() == LineState::Shared
                || (self.state.val() == LineState::Modified
                    && !(self.presence.val() & (self.presence.val() - 1)).any());
        }
    }
}
