//! The map of [`AxiCoherent`](crate::AxiCoherent).

uncore_register_map::register_map! {
    /// Plus a home and a byte offset: reads or writes that word.
    pub const AXI_MEMORY: u64 = 0x0000_0000;
    /// Plus the same: a read swaps the word with the operand.
    pub const AXI_SWAP: u64 = 0x1000_0000;
    /// Plus the same: a write makes this node give up the line.
    pub const AXI_EVICT: u64 = 0x2000_0000;
    /// Where the home lies in those addresses, above the offset.
    pub const AXI_HOME_SHIFT: usize = 22;
    /// A write sets the operand of later swaps.
    pub const AXI_OPERAND: u64 = 0x3000_0000;
    /// A write waits for this processor's earlier writes.
    pub const AXI_FENCE: u64 = 0x3000_0004;
    /// A write sets the upper 10 bits of later byte offsets, which start as zero.
    pub const AXI_PAGE: u64 = 0x3000_0008;
}
