//! The built-in scenario, and those that pin the link's rules of timing.

use uncore_harness::Directed;
use uncore_sci::link::{HEADER_SYMBOLS, LinkShape};

pub fn tour(shape: LinkShape) -> String {
    let bytes = shape.largest.min(64);
    format!(
        "n2 pass 2 16 1 -> 4
        n2 pass 0x100 16 2 -> none
        sync
        ring refuse 1
        n1 request 2 {bytes} 3
        sync
        ring damage 5 0
        n2 send 1 {bytes} 4"
    )
}

pub fn directed(shape: LinkShape) -> Vec<Directed> {
    vec![
        Directed::new("stopped", STOPPED),
        Directed::new("hunger", hunger(shape)),
        Directed::new("overdue", overdue(shape)),
        Directed::new("retries", retries(shape)),
        Directed::new("strays", strays(shape)),
        Directed::new("crowd", crowd(shape)),
    ]
}

/// A node that is told to hold back passes on one hop less, and keeps its packet.
const STOPPED: &str = "ring hold 62\nring idle 20\nring hops -> 61\nring hold 9\nring idle 20
    sync\nn1 request 2 0 1\nring idle 40\nring hops -> 8\nring hold 0\nring listen -> 6
    ring hops -> 0";

/// A node that a long packet keeps waiting asks all the others to hold back, until it has sent.
fn hunger(shape: LinkShape) -> String {
    let others = shape.nodes - 1;
    format!(
        "n2 pass 2 256 7\nn2 pass 2 256 7\nn1 idle 30\nn1 request 2 0 1\nring idle 145
        ring hops -> {others}\nsync\nring idle 20\nring hops -> 0"
    )
}

/// A node that is held back for too long sends all the same.
fn overdue(shape: LinkShape) -> String {
    let with_idle = HEADER_SYMBOLS + shape.largest / 2 + 2;
    let wait = (2 * with_idle * shape.nodes).next_power_of_two() + 22 + 2 * shape.depth;
    format!("ring hold 1\nring idle 20\nsync\nn1 request 2 0 1\nring listen -> {wait}")
}

/// A lost packet comes again after the timeout, and a refused one at once.
fn retries(shape: LinkShape) -> String {
    // The turn passes every slot before it comes back.
    let slots = 2 * shape.depth;
    let (timeout, refusal) = ((1 << shape.timeout_bits()) + slots + 5, slots + 16);
    format!(
        "ring lose 1\nring refuse 1\nn1 request 2 0 1\nring listen\nring listen -> {timeout}
        ring listen -> {refusal}"
    )
}

/// Node 1 passes on what is for any node of the ring, and removes all else.
fn strays(shape: LinkShape) -> String {
    let targets = (2..64).chain((6..16).flat_map(|bit| [1, 2].map(|node| 1 << bit | node)));
    let line = |target| {
        let result = if target <= shape.nodes { "4" } else { "none" };
        format!("n2 pass {target} 0 1 -> {result}\nsync\n")
    };
    targets.map(line).collect()
}

/// Every other node sends to one queue and then to the other, which is slow to drain.
fn crowd(shape: LinkShape) -> String {
    let sends = (0..8 * shape.depth).flat_map(|turn| {
        let slot = turn / (4 * shape.depth) + 2 * (turn % shape.depth);
        (2..=shape.nodes.min(9)).map(move |node| format!("n{node} send {slot} 0 {turn}\n"))
    });
    "stalls 90 1\n".to_owned() + &sends.collect::<String>()
}
