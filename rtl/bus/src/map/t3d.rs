//! The map of [`AxiT3d`](crate::AxiT3d).

use uncore_t3d::PE_BITS;

uncore_register_map::register_map! {
    /// Plus an annex entry and 8 times a word's address: the `Read` or `Write` of that word.
    pub const AXI_MEMORY: u64 = 0x0000_0000;
    /// Where the annex entry lies in that address.
    pub const AXI_MEMORY_ANNEX_SHIFT: usize = 24;
    /// Plus a register's code: a read is its `Get`, and a write its `Set`. The words of
    /// `Message` are 8 bytes apart.
    pub const AXI_REGISTERS: u64 = 0x2000_0000;
    /// Plus an entry's number: a write loads that annex entry. The PE is in the lowest bits.
    pub const AXI_ANNEX: u64 = 0x2000_0400;
    /// Where the code or the number lies in those two addresses.
    pub const AXI_INDEX_SHIFT: usize = 5;
    /// In an annex entry: the PE's number is virtual.
    pub const AXI_ANNEX_VIRTUAL_BIT: usize = PE_BITS;
    /// Where the function lies in an annex entry.
    pub const AXI_ANNEX_FUNCTION_SHIFT: usize = PE_BITS + 1;
    /// A write loads the swap register.
    pub const AXI_SWAP: u64 = 0x2000_0800;
    /// A write adds a word to the write buffer, for the next `Write`.
    pub const AXI_BUFFER: u64 = 0x2000_0C00;
    /// A write prefetches the word whose address in the memory window is its data.
    pub const AXI_PREFETCH: u64 = 0x2000_1000;
    /// A write is the memory barrier.
    pub const AXI_FENCE: u64 = 0x2000_1400;
    /// A write empties the cache.
    pub const AXI_FLUSH: u64 = 0x2000_1800;
    /// Reads the interrupts, which are the bits of `irq`.
    pub const AXI_INTERRUPTS: u64 = 0x2000_1C00;
}
