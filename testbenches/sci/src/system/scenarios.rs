//! The built-in scenario and the directed ones, for any legal machine.

use uncore_coherence_bench::Layout;
use uncore_harness::Directed;
use uncore_sci::Shape;

/// Lines that run one after another, each followed by a look at the list of node 1's line 0x40.
#[derive(Default)]
struct Story {
    text: String,
    list: Vec<usize>,
}

impl Story {
    fn step(&mut self, node: usize, action: &str, state: &str) {
        let list: Vec<String> = self.list.iter().map(usize::to_string).collect();
        let list = if list.is_empty() {
            "none".to_owned()
        } else {
            list.join(" ")
        };
        self.text += &format!(
            "n{node}.cpu0 {action}\nsync\nhost sharers 1 0x40 -> {list}\n\
            host state 1 0x40 -> {state}\nsync\n"
        );
    }

    fn read(&mut self, node: usize, value: u64, state: &str) {
        self.list.insert(0, node);
        self.step(node, &format!("read 1 0x40 -> {value:#X}"), state);
    }

    fn evict(&mut self, node: usize, state: &str) {
        self.list.retain(|&member| member != node);
        self.step(
            node,
            "evict 1 0x40",
            if self.list.is_empty() { "home" } else { state },
        );
    }

    fn write(&mut self, node: usize, value: u64) {
        self.list = vec![node];
        self.step(node, &format!("write 1 0x40 {value:#X}"), "gone");
    }

    fn at_home(&mut self, action: &str) {
        self.list.clear();
        self.step(1, action, "home");
    }
}

/// Up to three nodes other than the home, head first.
fn sharers(shape: Shape) -> Vec<usize> {
    match shape.nodes() {
        22.. => vec![4, 9, 22],
        nodes => (2..=nodes.min(4)).collect(),
    }
}

/// Builds a list, takes out its middle, and lets its tail write.
pub fn tour(shape: Shape) -> String {
    let (mut story, sharers) = (Story::default(), sharers(shape));
    if sharers.is_empty() {
        story.at_home("write 1 0x40 0xCAFE");
    }
    for &node in sharers.iter().rev() {
        story.read(node, 0, "fresh");
    }
    if let [_, middle, _] = sharers[..] {
        story.evict(middle, "fresh");
    }
    if let Some(&tail) = sharers.last() {
        story.write(tail, 0xCAFE);
    }
    story.at_home("read 1 0x40 -> 0xCAFE");
    story.text
}

pub fn directed(shape: Shape) -> Vec<Directed> {
    let blocks = Directed::new("blocks", blocks(shape));
    if shape.nodes() == 1 {
        return vec![blocks];
    }
    vec![
        Directed::new("roll-out", roll_out(shape)),
        Directed::new("everyone-shares", everyone(shape, "read 1 0x40 -> 0")),
        Directed::new("everyone-swaps", everyone(shape, "swap 1 0x44 7")),
        Directed::new("races", races(shape)),
        Directed::new("every-link", every_link(shape)),
        blocks,
    ]
}

/// A dirty list that is taken apart from each position in turn.
fn roll_out(shape: Shape) -> String {
    let (mut story, sharers) = (Story::default(), sharers(shape));
    for (first, value) in (0..sharers.len()).zip(1..) {
        story.write(sharers[0], value);
        for &node in &sharers[1..] {
            story.read(node, value, "gone");
        }
        for &node in sharers.iter().cycle().skip(first).take(sharers.len()) {
            story.evict(node, "gone");
        }
        story.read(sharers[0], value, "fresh");
        story.at_home(&format!("swap 1 0x40 0 -> {value}"));
    }
    story.text
}

/// Every processor does `action` at once; then the last writes the line, and all read that.
fn everyone(shape: Shape, action: &str) -> String {
    let layout = Layout(shape.quad());
    let all = |action: &str| layout.everyone(action) + "host sharers 1 0x40\nsync\n";
    let last = shape.nodes();
    let write = format!("n{last}.cpu0 write 1 0x40 5\nsync\nhost sharers 1 0x40 -> {last}\nsync\n");
    all(action) + &write + &all("read 1 0x40 -> 5")
}

/// A dirty list whose members leave while another node joins, at many offsets in time.
fn races(shape: Shape) -> String {
    let (last, cpu) = (shape.nodes(), shape.cpus - 1);
    let mut text = String::new();
    for (delay, joiner) in (0..240).step_by(30).zip([1, last].into_iter().cycle()) {
        let members = &sharers(shape)[..(1 + delay / 30 % 3).min(sharers(shape).len())];
        text += &format!("n{}.cpu0 write 1 0x40 {delay}\nsync\n", members[0]);
        for node in members {
            text += &format!("n{node}.cpu0 read 1 0x40 -> {delay}\nsync\n");
        }
        for node in members {
            text += &format!("n{node}.cpu0 idle 60\nn{node}.cpu0 evict 1 0x40\n");
        }
        text += &format!(
            "n{0}.cpu{cpu} idle 70\nn{0}.cpu{cpu} write 1 0x48 1\nn{joiner}.cpu0 idle {delay}\n\
            n{joiner}.cpu0 read 1 0x40 -> {delay}\nsync\nhost sharers 1 0x40\nsync\n",
            members[0]
        );
    }
    text
}

/// Each node in turn moves a block on an empty ring, while its link is damaged in flag and data.
fn every_link(shape: Shape) -> String {
    let turn = |node| {
        format!(
            "host damage {node} 2 0x1_0003\nn{node}.cpu0 block-write {} 0 1 2 3 4\nsync\n",
            node % shape.nodes() + 1
        )
    };
    (1..=shape.nodes().min(5)).map(turn).collect()
}

/// Each size at the end of the space, through a damaged link, and apart from coherent memory.
fn blocks(shape: Shape) -> String {
    let last = shape.nodes();
    let mut text = String::new();
    for (bytes, mask) in [(16_u64, 0x1_0000), (64, 0x8001), (256, 0x0100)] {
        let words: Vec<String> = (0..bytes / 4)
            .map(|word| (bytes << 20 | word).to_string())
            .collect();
        let (words, offset) = (words.join(" "), 0x1_0000 - bytes);
        text += &format!(
            "host damage 1 9 {mask}\nn1.cpu0 block-write {last} {offset} {words}\nsync\n\
            n{last}.cpu0 block-read {last} {offset} {bytes} -> {words}\n\
            n1.cpu0 read {last} {offset} -> 0\nsync\n"
        );
    }
    text
}
