//! Reads a sharing list from the nodes' entries, and says what is wrong with one at rest.

use uncore_sci::protocol::{CacheState, MemoryState};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Entry {
    pub state: CacheState,
    pub predecessor: u8,
    pub successor: u8,
}

pub struct SharingList {
    pub memory: MemoryState,
    pub head: u8,
    /// Node 1's first.
    pub entries: Vec<Entry>,
}

impl SharingList {
    /// The nodes from the head on, as far as the pointers lead to new ones.
    pub fn members(&self) -> Vec<u8> {
        let (mut members, mut node) = (Vec::new(), self.head);
        while let Some(entry) = self.entries.get(usize::from(node).wrapping_sub(1))
            && !members.contains(&node)
        {
            members.push(node);
            node = entry.successor;
        }
        members
    }

    /// What is wrong, as the thing, what it should be and what it is.
    pub fn flaw(&self, home: u8) -> Option<[String; 3]> {
        let members = self.members();
        if members.is_empty() != (self.memory == MemoryState::Home) || members.contains(&home) {
            let expected = "a list without the home, unless the state is Home".to_owned();
            let actual = format!("{:?} with {members:?}", self.memory);
            return Some(["the memory entry".to_owned(), expected, actual]);
        }
        (1..).zip(&self.entries).find_map(|(node, actual)| {
            let place = members.iter().position(|&member| member == node);
            let expected = place.map_or(Entry::default(), |place| self.entry_at(&members, place));
            let what = || format!("node {node}'s entry in the list {members:?}");
            (expected != *actual).then(|| [what(), format!("{expected:?}"), format!("{actual:?}")])
        })
    }

    fn entry_at(&self, members: &[u8], place: usize) -> Entry {
        let neighbour = |place| members.get(place).copied().unwrap_or(0);
        let (predecessor, successor) = (neighbour(place.wrapping_sub(1)), neighbour(place + 1));
        let state = match (predecessor, successor, self.memory) {
            (0, 0, MemoryState::Gone) => CacheState::OnlyDirty,
            (0, 0, _) => CacheState::OnlyFresh,
            (0, _, MemoryState::Gone) => CacheState::HeadDirty,
            (0, ..) => CacheState::HeadFresh,
            (_, 0, _) => CacheState::Tail,
            _ => CacheState::Mid,
        };
        Entry {
            state,
            predecessor,
            successor,
        }
    }
}
