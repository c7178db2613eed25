//! The register map of a cluster.

use uncore_register_map::register_map;

use crate::Shape;

register_map! {
    /// Plus a node's number: its state.
    pub const NODE_STATE: u64 = 0x0000;
    /// Plus a node's number: its link configuration.
    pub const NODE_LINK: u64 = 0x0100;
    /// Plus a processor's number: the base of its memory.
    pub const MEMORY_BASE: u64 = 0x0200;
    /// Plus a processor's number: the limit of its memory.
    pub const MEMORY_LIMIT: u64 = 0x0300;
    /// Plus a cluster's number: the base of its memory.
    pub const CLUSTER_BASE: u64 = 0x0400;
    /// Plus a cluster's number: the limit of its memory.
    pub const CLUSTER_LIMIT: u64 = 0x0500;
    /// The first of the words that are free for software.
    pub const SCRATCH: u64 = 0x0600;
    /// How many of those there are.
    pub const SCRATCH_WORDS: u64 = 4;

    /// The first of 16 read-only words. Those without a name below read as zero.
    pub const STATUS: u64 = 0x0700;
    /// Counts writes of unmapped addresses, up to 255.
    pub const UNMAPPED_WRITES: u64 = 0x0700;
    /// Counts reads of unmapped addresses, up to 255.
    pub const UNMAPPED_READS: u64 = 0x0701;
    /// Counts sessions that the watchdog ended, up to 255.
    pub const EXPIRED_SESSIONS: u64 = 0x0702;
    /// Counts interrupts that the SAPIC rejected, up to 255.
    pub const REJECTED_INTERRUPTS: u64 = 0x0703;
    /// From bit 0: the outbound queue is occupied, it is full, and the same of the inbound one.
    pub const SAPIC_STATUS: u64 = 0x0708;
}

/// The registers that every node copies: each cluster's base, then each cluster's limit.
pub(crate) fn cluster_bounds(shape: Shape) -> impl Iterator<Item = u64> {
    let clusters = shape.clusters() as u64;
    (CLUSTER_BASE..CLUSTER_BASE + clusters).chain(CLUSTER_LIMIT..CLUSTER_LIMIT + clusters)
}

/// The registers that `node` alone copies, less its number.
pub(crate) fn groups(shape: Shape, node: usize) -> &'static [u64] {
    if node < shape.cpus() {
        &[NODE_STATE, NODE_LINK, MEMORY_BASE, MEMORY_LIMIT]
    } else {
        &[NODE_STATE, NODE_LINK]
    }
}

/// Every writable address: the cluster bounds, then the others in ascending order.
pub(crate) fn writable(shape: Shape) -> impl Iterator<Item = u64> {
    let (nodes, cpus) = (shape.nodes() as u64, shape.cpus() as u64);
    cluster_bounds(shape)
        .chain(NODE_STATE..NODE_STATE + nodes)
        .chain(NODE_LINK..NODE_LINK + nodes)
        .chain(MEMORY_BASE..MEMORY_BASE + cpus)
        .chain(MEMORY_LIMIT..MEMORY_LIMIT + cpus)
        .chain(SCRATCH..SCRATCH + SCRATCH_WORDS)
}
