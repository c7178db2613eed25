//! Shortest-path routing tables.

use crate::tag::WORD;
use crate::{Axis, Leg, Machine, RouteError, RoutingTag, TableEntry, dependency};

/// One routing table for each physical node of a machine.
#[derive(Clone, Debug)]
pub struct Tables {
    entries: usize,
    words: Vec<u64>,
}

impl Tables {
    /// The tables that go X, Y, Z, each the shorter way round. They have passed [`Self::check`].
    pub fn shortest(machine: &Machine) -> Result<Self, RouteError> {
        let destinations = machine.destinations();
        let table = |from| {
            destinations
                .iter()
                .map(move |&to| shortest_tag(machine, from, to))
        };
        let tags = (0..machine.torus().nodes()).flat_map(table);
        let tables = Self {
            entries: destinations.len(),
            words: tags.map(|tag| TableEntry::new(tag).word()).collect(),
        };
        tables.check(machine)?;
        Ok(tables)
    }

    /// Checks that every entry leads to its node, that the channels' dependencies have no cycle,
    /// and that no leg passes a [terminus](crate::Torus::is_terminus), where a router would end it.
    pub fn check(&self, machine: &Machine) -> Result<(), RouteError> {
        dependency::check(self, machine)
    }

    /// The table of physical node `from`, by logical node.
    pub fn table(&self, from: usize) -> impl Iterator<Item = TableEntry> {
        let words = &self.words[from * self.entries..][..self.entries];
        words.iter().copied().map(TableEntry::from_word)
    }

    pub fn entry(&self, from: usize, logical: usize) -> TableEntry {
        TableEntry::from_word(self.words[from * self.entries..][..self.entries][logical])
    }

    pub fn set(&mut self, from: usize, logical: usize, entry: TableEntry) {
        self.words[from * self.entries..][..self.entries][logical] = entry.word();
    }

    /// The table of physical node `from` as a `$readmemh` file.
    pub fn readmemh(&self, from: usize) -> String {
        let digits = WORD.div_ceil(4);
        let heading = format!("// The routing table of physical node {from}, by logical node.\n");
        let lines = self
            .table(from)
            .map(|entry| format!("{:0digits$x}\n", entry.word()));
        std::iter::once(heading).chain(lines).collect()
    }
}

fn shortest_tag(machine: &Machine, from: usize, to: usize) -> RoutingTag {
    if from == to {
        return RoutingTag::default();
    }
    let torus = machine.torus();
    let (exit, entrance) = (torus.exit(from), torus.entrance(to));
    let ring = |node, axis| {
        torus
            .ring(node, axis)
            .expect("every node has an X and a Z ring")
    };
    let ((x_ring, start), (z_ring, end)) = (ring(from, Axis::X), ring(to, Axis::Z));
    RoutingTag {
        x: Leg::shortest(start, entrance.x, x_ring.len()),
        y: Leg::shortest(exit.y, entrance.y, machine.grid().size(Axis::Y)),
        z: Leg::shortest(exit.z, end, z_ring.len()),
    }
}
