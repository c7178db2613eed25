use uncore_cells::prelude::*;

use super::notation::{ACTIONS, INPUTS, Row};
use super::rows::ROWS;

const COUNT: usize = ROWS.len();

/// The protocol's rows as logic: from a line's states and an event, to its next states and the
/// actions. `uncore explore numaq --table` prints them.
///
/// Inputs and outputs are one-hot, so this is one plane of products and one of sums, four LUTs
/// deep. From the lowest bit, `inputs` has the events, the cache states and the memory states in
/// the order of their codes, and then 7 flags.
///
/// - Latency: none.
#[derive(LogicBlock, Contract, Default)]
pub struct ProtocolTable {
    pub inputs: Signal<In, Bits<INPUTS>>,
    pub actions: Signal<Out, Bits<ACTIONS>>,
    // Each row's conditions.
    events: Vec<Constant<Bits<INPUTS>>>,
    states: Vec<Constant<Bits<INPUTS>>>,
    memories: Vec<Constant<Bits<INPUTS>>>,
    needs: Vec<Constant<Bits<INPUTS>>>,
    shuns: Vec<Constant<Bits<INPUTS>>>,
    /// The rows that ask for each action.
    askers: Vec<Constant<Bits<COUNT>>>,
    applies: Signal<Local, Bits<COUNT>>,
}

fn mask<const N: usize>(places: impl IntoIterator<Item = usize>) -> Constant<Bits<N>> {
    let set = |mask: Bits<N>, place| mask.replace_bit(place, true);
    Constant::new(places.into_iter().fold(Bits::default(), set))
}

impl ProtocolTable {
    pub fn new() -> Self {
        let column = |part: fn(&Row) -> &[usize]| {
            let masks = ROWS.iter().map(|row| mask(part(row).iter().copied()));
            masks.collect()
        };
        let askers = |action| mask((0..COUNT).filter(|&row| ROWS[row].actions.contains(&action)));
        Self {
            events: column(|row| row.one_of[0]),
            states: column(|row| row.one_of[1]),
            memories: column(|row| row.one_of[2]),
            needs: column(|row| row.all_of),
            shuns: column(|row| row.none_of),
            askers: (0..ACTIONS).map(askers).collect(),
            ..Self::default()
        }
    }
}

impl Logic for ProtocolTable {
    #[hdl_gen]
    fn update(&mut self) {
        self.applies.next = 0.into();
        for i in 0..COUNT {
            self.applies.next = self.applies.val().replace_bit(
                i,
                (self.inputs.val() & self.events[i].val()).any()
                    && (!self.states[i].val().any()
                        || (self.inputs.val() & self.states[i].val()).any())
                    && (!self.memories[i].val().any()
                        || (self.inputs.val() & self.memories[i].val()).any())
                    && !(!self.inputs.val() & self.needs[i].val()).any()
                    && !(self.inputs.val() & self.shuns[i].val()).any(),
            );
        }
        self.actions.next = 0.into();
        for i in 0..ACTIONS {
            self.actions.next = self
                .actions
                .val()
                .replace_bit(i, (self.applies.val() & self.askers[i].val()).any());
        }
    }
}
