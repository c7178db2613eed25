//! Follows every route of a machine, and looks for a cycle among the channels that they hold.
//!
//! Requests and responses use the same tags on separate channels, so one graph covers both.

use std::fmt;

use crate::{Axis, Machine, RoutingTag, Tables, Torus};

/// One virtual channel of the link that leaves `node`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Channel {
    pub node: usize,
    pub axis: Axis,
    pub negative: bool,
    pub virtual_channel: bool,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RouteError {
    #[error("entry {entry} of physical node {from} is empty or has bad parity")]
    Unusable { from: usize, entry: usize },
    #[error(
        "entry {entry} of physical node {from} needs a link along {axis} at node {at}, which has none"
    )]
    NoLink {
        from: usize,
        entry: usize,
        at: usize,
        axis: Axis,
    },
    #[error("entry {entry} of physical node {from} leads to physical node {reached}, not {wanted}")]
    Misrouted {
        from: usize,
        entry: usize,
        reached: usize,
        wanted: usize,
    },
    #[error("these channels can deadlock, each waiting for the next: {}", list(.0))]
    Cycle(Vec<Channel>),
    #[error(
        "entry {entry} of physical node {from} goes on by {channel}, but that node is the channel's terminus"
    )]
    PastTerminus {
        from: usize,
        entry: usize,
        channel: Channel,
    },
}

/// Channels that leave a node: three axes, two directions, two virtual channels.
const OUTPUTS: usize = 12;

impl Channel {
    fn index(self) -> usize {
        self.node * OUTPUTS
            + 4 * self.axis as usize
            + 2 * usize::from(self.negative)
            + usize::from(self.virtual_channel)
    }
}

impl fmt::Display for Channel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, lane) = (
            if self.negative { '-' } else { '+' },
            u8::from(self.virtual_channel),
        );
        write!(f, "node {} {sign}{} channel {lane}", self.node, self.axis)
    }
}

fn list(channels: &[Channel]) -> String {
    channels
        .iter()
        .map(Channel::to_string)
        .collect::<Vec<_>>()
        .join(", ")
}

/// For each channel, those that a packet can ask for while it holds that one.
struct Graph(Vec<Vec<Channel>>);

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    New,
    OnPath,
    Cleared,
}

pub fn check(tables: &Tables, machine: &Machine) -> Result<(), RouteError> {
    let torus = machine.torus();
    let mut graph = Graph(vec![Vec::new(); torus.nodes() * OUTPUTS]);
    let mut overrun = None;
    for from in 0..torus.nodes() {
        let routes = tables.table(from).zip(machine.destinations());
        for (entry, (word, &wanted)) in routes.enumerate() {
            if !word.valid || !word.is_sound() {
                return Err(RouteError::Unusable { from, entry });
            }
            let (reached, past_terminus) =
                (graph.follow(torus, from, word.tag)).map_err(|(at, axis)| RouteError::NoLink {
                    from,
                    entry,
                    at,
                    axis,
                })?;
            if let Some(channel) = past_terminus {
                overrun.get_or_insert(RouteError::PastTerminus {
                    from,
                    entry,
                    channel,
                });
            }
            if reached != wanted {
                return Err(RouteError::Misrouted {
                    from,
                    entry,
                    reached,
                    wanted,
                });
            }
        }
    }
    let mut visits = vec![Visit::New; graph.0.len()];
    let mut starts = graph.0.iter().flatten();
    let cycle = starts.find_map(|&start| graph.cycle_from(start, &mut Vec::new(), &mut visits));
    cycle.map(RouteError::Cycle).or(overrun).map_or(Ok(()), Err)
}

impl Graph {
    /// Notes a route's dependencies. Returns where it ends and a channel that it takes from
    /// that channel's terminus, or else the link that it lacks.
    fn follow(
        &mut self,
        torus: &Torus,
        from: usize,
        tag: RoutingTag,
    ) -> Result<(usize, Option<Channel>), (usize, Axis)> {
        let (mut node, mut held, mut past_terminus) = (from, None::<Channel>, None);
        for axis in Axis::ALL {
            let leg = tag.along(axis);
            for hop in 0..leg.hops.index() {
                let wanted = Channel {
                    node,
                    axis,
                    negative: leg.negative,
                    virtual_channel: leg.channel,
                };
                if hop > 0 && torus.is_terminus(node, axis, leg.negative, leg.channel) {
                    past_terminus.get_or_insert(wanted);
                }
                if let Some(held) = held.replace(wanted)
                    && !self.0[held.index()].contains(&wanted)
                {
                    self.0[held.index()].push(wanted);
                }
                node = torus
                    .neighbour(node, axis, leg.negative)
                    .ok_or((node, axis))?;
            }
        }
        Ok((node, past_terminus))
    }

    /// A depth-first search. Routes go X, Y, Z, so a path is at most three rings long.
    fn cycle_from(
        &self,
        channel: Channel,
        path: &mut Vec<Channel>,
        visits: &mut [Visit],
    ) -> Option<Vec<Channel>> {
        match visits[channel.index()] {
            Visit::Cleared => return None,
            Visit::OnPath => {
                return Some(path.iter().copied().skip_while(|&c| c != channel).collect());
            }
            Visit::New => visits[channel.index()] = Visit::OnPath,
        }
        path.push(channel);
        let mut wanted = self.0[channel.index()].iter();
        let cycle = wanted.find_map(|&next| self.cycle_from(next, path, visits));
        path.pop();
        visits[channel.index()] = Visit::Cleared;
        cycle
    }
}
