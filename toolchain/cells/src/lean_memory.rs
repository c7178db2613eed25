use crate::prelude::*;

/// A memory that never reads the word that it is writing.
///
/// Block RAM cannot give the old data of such a read, so a plain `Memory` costs registers and a
/// multiplexer after the RAM's slow output. This one asserts that there is no such read, and
/// the export lets synthesis leave that logic out.
///
/// - Latency: `read_data` changes on the edge at which `read_enable` is high, and holds.
/// - Reset: only turns the assertion off. Hardware must clear what it relies on.
#[derive(LogicBlock, Contract)]
pub struct LeanMemory<T: Synth, const A: usize> {
    pub clock: Signal<In, Clock>,
    pub reset: Signal<In, Bit>,
    pub write_enable: Signal<In, Bit>,
    pub write_address: Signal<In, Bits<A>>,
    pub write_data: Signal<In, T>,
    pub read_enable: Signal<In, Bit>,
    pub read_address: Signal<In, Bits<A>>,
    pub read_data: Signal<Out, T>,
    words: Memory<T, A>,
    used_bits: Constant<Bits<A>>,
    no_word_is_read_while_written: Assert,
    _address_bits: usize,
}

impl<T: Synth, const A: usize> LeanMemory<T, A> {
    /// A memory of 2^`address_bits` words, which ignores the address bits above those.
    pub fn new(address_bits: usize) -> Self {
        let used = (0..address_bits.min(A)).fold(Bits::default(), |mask: Bits<A>, bit| {
            mask.replace_bit(bit, true)
        });
        Self {
            clock: Signal::default(),
            reset: Signal::default(),
            write_enable: Signal::default(),
            write_address: Signal::default(),
            write_data: Signal::default(),
            read_enable: Signal::default(),
            read_address: Signal::default(),
            read_data: Signal::default(),
            words: Memory::new(address_bits).without_collisions(),
            used_bits: Constant::new(used),
            no_word_is_read_while_written: Assert::default(),
            _address_bits: address_bits,
        }
    }
}

impl<T: Synth, const A: usize> Default for LeanMemory<T, A> {
    fn default() -> Self {
        Self::new(A)
    }
}

impl<T: Synth, const A: usize> Logic for LeanMemory<T, A> {
    #[hdl_gen]
    fn update(&mut self) {
        self.words.clock.next = self.clock.val();
        self.words.write_enable.next = self.write_enable.val();
        self.words.write_address.next = self.write_address.val();
        self.words.write_data.next = self.write_data.val();
        self.words.read_enable.next = self.read_enable.val();
        self.words.read_address.next = self.read_address.val();
        self.read_data.next = self.words.read_data.val();

        self.no_word_is_read_while_written.holds.next = !self.read_enable.val()
            | !self.write_enable.val()
            | ((self.read_address.val() ^ self.write_address.val()) & self.used_bits.val()).any();
    }
}
