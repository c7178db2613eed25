//! Who takes part in a scenario, and what each may say.

use uncore_harness::{Field, Language, Verb};
use uncore_ring::Shape;

const NODES: &[&str] = &["cpu", "switch"];
const SENDERS: &[&str] = &["cpu", "switch", "link input"];
const TAKERS: &[&str] = &["cpu", "link output"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agent {
    Node {
        cluster: usize,
        node: usize,
    },
    /// The far ends of a lone cluster's open link.
    LinkIn,
    LinkOut,
    /// Drives `reset`.
    Board,
}

/// Numbers the agents: each cluster's nodes in turn, the ends of an open link, and the board.
#[derive(Clone, Copy)]
pub struct Agents(pub Shape);

impl Agents {
    pub fn count(self) -> usize {
        self.number(Agent::Board) + 1
    }

    pub fn node_count(self) -> usize {
        self.0.clusters() * self.0.nodes()
    }

    pub fn number(self, agent: Agent) -> usize {
        match agent {
            Agent::Node { cluster, node } => cluster * self.0.nodes() + node,
            Agent::LinkIn => self.node_count(),
            Agent::LinkOut => self.node_count() + 1,
            Agent::Board => self.node_count() + 2 * self.0.open_links(),
        }
    }

    pub fn agent(self, number: usize) -> Agent {
        let (cluster, node) = (number / self.0.nodes(), number % self.0.nodes());
        match number.checked_sub(self.node_count()) {
            None => Agent::Node { cluster, node },
            Some(_) if number == self.number(Agent::Board) => Agent::Board,
            Some(0) => Agent::LinkIn,
            Some(_) => Agent::LinkOut,
        }
    }

    pub fn name(self, cluster: usize, node: usize) -> String {
        let local = match node.checked_sub(self.0.cpus()) {
            None => format!("cpu{node}"),
            Some(switch) => format!("switch{switch}"),
        };
        match cluster {
            0 => local,
            _ => format!("c{cluster}.{local}"),
        }
    }

    pub fn language(self) -> Language {
        let mut language = Language::default();
        for cluster in 0..self.0.clusters() {
            for node in 0..self.0.nodes() {
                let class = NODES[usize::from(node >= self.0.cpus())];
                let number = language.agent(class, self.name(cluster, node));
                if cluster == 0 {
                    language.alias(number, format!("c0.{}", self.name(0, node)));
                }
            }
        }
        if self.0.open_links() > 0 {
            language.agent("link input", "link.in");
            language.agent("link output", "link.out");
        }
        language.agent("board", "board");
        verbs().into_iter().for_each(|verb| language.verb(verb));
        language
    }
}

fn verbs() -> [Verb; 8] {
    let address = || Field::bits("ADDRESS", 16);
    let value = || Field::bits("VALUE", 32);
    let (vector, data) = (|| Field::bits("VECTOR", 8), || Field::bits("DATA", 32));
    [
        (Verb::new("read", "reads a register").by(NODES))
            .takes(address())
            .returns(value()),
        (Verb::new("write", "writes a register and its copies").by(NODES))
            .takes(address())
            .takes(value()),
        (Verb::new("copy", "reads the node's own copy, with no ring traffic").by(NODES))
            .takes(address())
            .returns(value())
            .or("none"),
        (Verb::new("interrupt", "sends an interrupt, until it is accepted").by(SENDERS))
            .takes(Field::agent("AGENT", NODES))
            .takes(vector())
            .takes(data()),
        (Verb::new("take", "waits for an interrupt").by(TAKERS))
            .returns(vector())
            .returns(data()),
        (Verb::new("send", "sends an interrupt to any target, present or not").by(SENDERS))
            .takes(Field::bits("CLUSTER", 2))
            .takes(Field::bits("NODE", 5))
            .takes(vector())
            .takes(data()),
        Verb::new("hang", "keeps the ring until the watchdog takes it back").by(NODES),
        Verb::new(
            "reset",
            "resets for a cycle; unfinished operations start again",
        )
        .by(&["board"]),
    ]
}
