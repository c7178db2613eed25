use uncore_cells::prelude::*;
use uncore_t3d::ENTRY_BITS;

use crate::{ADDRESS_BITS, Head, Kind, Word};

/// Reads a head back from its bits: the inverse of `Head::into`.
///
/// - Latency: none.
#[derive(LogicBlock, Contract, Default)]
pub struct HeadDecoder {
    pub bits: Signal<In, Word>,
    pub head: Signal<Out, Head>,
    rest: Signal<Local, Word>,
}

impl Logic for HeadDecoder {
    #[hdl_gen]
    fn update(&mut self) {
        self.head.next.node = self.bits.val().get_bits::<ENTRY_BITS>(0);
        self.rest.next = self.bits.val() >> 11;
        self.head.next.pe = self.rest.val().get_bit(0);
        self.head.next.unit = self.rest.val().get_bits::<2>(1);
        match self.rest.val().get_bits::<3>(3).index() {
            0 => self.head.next.kind = Kind::Read,
            1 => self.head.next.kind = Kind::Prefetch,
            2 => self.head.next.kind = Kind::Swap,
            3 => self.head.next.kind = Kind::Increment,
            4 => self.head.next.kind = Kind::Write,
            5 => self.head.next.kind = Kind::Message,
            _ => self.head.next.kind = Kind::SetCounter,
        }
        self.head.next.ticket = self.rest.val().get_bits::<4>(6);
        self.head.next.extra = self.rest.val().get_bits::<2>(10);
        self.head.next.words = self.rest.val().get_bits::<3>(12);
        self.head.next.failed = self.rest.val().get_bit(15);
        self.head.next.wraps = self.rest.val().get_bit(16);
        self.head.next.is_virtual = self.rest.val().get_bit(17);
        self.head.next.source = self.rest.val().get_bits::<ENTRY_BITS>(18);
        self.head.next.address = self.rest.val().get_bits::<ADDRESS_BITS>(29);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bit_of_a_head_comes_back_in_its_place() {
        let kinds = (0..7).map(|kind| kind << 14);
        for bits in (0..Head::BITS).map(|bit| 1 << bit).chain(kinds) {
            let mut decoder = HeadDecoder::default();
            decoder.bits.next = bits.into();
            decoder.bits.update_all();
            decoder.update();
            assert_eq!(decoder.head.next, Head::unpack(&[bits], 0), "{bits:#X}");
        }
    }
}
