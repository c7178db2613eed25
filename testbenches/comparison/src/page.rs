//! The page of Markdown, and its plots.

use uncore_plot::{Chart, Style};

use crate::Figures;
use crate::measure::{FEW_NODES, FEW_SHARERS, NODES, OPERATIONS};

const NAMES: [&str; 2] = ["DASH", "NUMA-Q"];
const SIZES: [u64; 6] = [2, 4, 8, 16, 32, 63];
const STATE_BITS: u64 = 2;

/// A plot, and the same figures as a table.
struct Exhibit {
    file: &'static str,
    chart: Chart<'static>,
}

impl Exhibit {
    fn markdown(&self) -> String {
        let Chart {
            title,
            x_label,
            categories,
            series,
            ..
        } = &self.chart;
        let mut text = format!(
            "![{title}]({})\n\n| {x_label} | {} |\n|---{}|\n",
            self.file,
            categories.join(" | "),
            "|--:".repeat(categories.len())
        );
        for (name, values) in series {
            let cells = Vec::from_iter(values.iter().map(f64::to_string));
            text += &format!("| {name} | {} |\n", cells.join(" | "));
        }
        text
    }
}

fn series(name: &str, values: impl IntoIterator<Item = u64>) -> (String, Vec<f64>) {
    let values = values.into_iter().map(|value| value as f64);
    (name.to_owned(), values.collect())
}

fn both(all: &[Figures; 2], values: impl Fn(&Figures) -> Vec<u64>) -> Vec<(String, Vec<f64>)> {
    let named = NAMES.iter().zip(all);
    named.map(|(name, it)| series(name, values(it))).collect()
}

fn latency(title: &'static str, series: Vec<(String, Vec<f64>)>) -> Chart<'static> {
    Chart {
        style: Style::Lines,
        title,
        x_label: "other sharers",
        y_label: "cycles",
        categories: (0..series[0].1.len()).map(|it| it.to_string()).collect(),
        series,
    }
}

fn exhibits(all: &[Figures; 2]) -> [Exhibit; 4] {
    let pointer = |nodes: u64| u64::from(nodes.ilog2()) + 1;
    let packets = Chart {
        style: Style::Bars,
        title: "Packets for each operation",
        x_label: "operation",
        y_label: "packets",
        categories: OPERATIONS.map(|(name, ..)| name.to_owned()).to_vec(),
        series: both(all, |it| it.packets.iter().map(|it| it.1).collect()),
    };
    let bits = Chart {
        style: Style::Lines,
        title: "Directory bits",
        x_label: "nodes",
        y_label: "bits for each line",
        categories: SIZES.map(|nodes| nodes.to_string()).to_vec(),
        series: vec![
            series(
                "DASH, a line of memory",
                SIZES.map(|nodes| nodes + STATE_BITS),
            ),
            series(
                "NUMA-Q, a line of memory",
                SIZES.map(|nodes| pointer(nodes) + STATE_BITS),
            ),
            series(
                "NUMA-Q, a cached line's pointers",
                SIZES.map(|nodes| 2 * pointer(nodes)),
            ),
        ],
    };
    let reads = latency("Read latency", both(all, |it| it.read_cycles.clone()));
    let writes = latency("Write latency", both(all, |it| it.write_cycles.clone()));
    [
        ("plots/read-latency.svg", reads),
        ("plots/write-latency.svg", writes),
        ("plots/packets.svg", packets),
        ("plots/directory-bits.svg", bits),
    ]
    .map(|(file, chart)| Exhibit { file, chart })
}

/// Each file's path below the manual's folder, and its contents. The page comes first.
pub fn files(all: &[Figures; 2]) -> Vec<(&'static str, String)> {
    let exhibits = exhibits(all);
    let [reads, writes, packets, bits] = exhibits.each_ref().map(Exhibit::markdown);
    let [dash_local, numaq_local] = all.each_ref().map(|it| it.local_miss_cycles);
    let page = format!(
        include_str!("page.md"),
        NODES = NODES,
        FEW_NODES = FEW_NODES,
        FEW_SHARERS = FEW_SHARERS,
        dash_local = dash_local,
        numaq_local = numaq_local,
        reads = reads,
        writes = writes,
        packets = packets,
        bits = bits,
    );
    let plots = exhibits.iter().map(|it| (it.file, it.chart.svg()));
    [("comparison.md", page)].into_iter().chain(plots).collect()
}
