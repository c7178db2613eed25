//! The map of [`ApbRing`](crate::ApbRing).

uncore_register_map::register_map! {
    /// Plus 4 times a ring address: reads or writes that register.
    pub const APB_REGISTERS: u64 = 0x0_0000;
    /// Plus 4 times a ring address: reads this node's copy of that register.
    pub const APB_COPIES: u64 = 0x4_0000;
    /// Plus a target and 4 times a vector: a write starts an interrupt with its data, and ends
    /// without waiting for it.
    pub const APB_SEND: u64 = 0x8_0000;
    /// Where the target lies in that address: 2 bits of cluster above 5 of node.
    pub const APB_SEND_TARGET_SHIFT: usize = 10;
    /// Reads the state of the interrupts. While one is pending, the low byte is its vector.
    pub const APB_MAILBOX: u64 = 0xC_0000;
    /// An interrupt waits to be taken.
    pub const APB_MAILBOX_PENDING_BIT: usize = 8;
    /// This node's last interrupt has not been accepted yet. Accesses to the ring wait for it.
    pub const APB_MAILBOX_SENDING_BIT: usize = 9;
    /// The last interrupt that ended was for no processor.
    pub const APB_MAILBOX_FAILED_BIT: usize = 10;
    /// A read takes the pending interrupt and gives its data. It fails if there is none.
    pub const APB_TAKE: u64 = 0xC_0004;
}
