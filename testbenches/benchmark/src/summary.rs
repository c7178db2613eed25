//! What a set of comparisons comes to.

use serde::Serialize;
use uncore_plot::{Chart, Style};

use crate::Comparison;

#[derive(Serialize)]
pub struct Row {
    pub design: String,
    pub params: String,
    /// `small`, `large`, or the settings that the user gave.
    pub size: String,
    pub load: u64,
    #[serde(flatten)]
    pub comparison: Comparison,
    /// For a large size: the cost of a node's cycle at ten times the nodes.
    pub growth: Option<f64>,
}

fn geometric_mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let logarithms: Vec<f64> = values.map(f64::ln).collect();
    let mean = logarithms.iter().sum::<f64>() / logarithms.len() as f64;
    (!logarithms.is_empty()).then(|| mean.exp())
}

fn loads(rows: &[Row]) -> Vec<u64> {
    let loads: std::collections::BTreeSet<u64> = rows.iter().map(|row| row.load).collect();
    loads.into_iter().rev().collect()
}

/// Named ratios of `jit` to Verilator, and lastly of `jit` on large machines to small ones.
pub fn ratios(rows: &[Row]) -> Vec<(String, f64)> {
    let plain = || rows.iter().map(|row| &row.comparison.plain);
    let mut ratios = Vec::new();
    for load in loads(rows) {
        let alike = rows.iter().filter(|row| row.load == load);
        let mean = geometric_mean(alike.map(|row| row.comparison.plain.ratio));
        ratios.push((
            format!("cycles a second at load={load}, geometric mean"),
            mean,
        ));
    }
    let sooner = plain().map(|race| race.verilator.build_seconds / race.jit.build_seconds);
    let waves = rows
        .iter()
        .filter_map(|row| Some(row.comparison.with_wave.as_ref()?.ratio));
    let named = [
        (
            "cycles a second, worst case",
            plain().map(|race| race.ratio).reduce(f64::min),
        ),
        (
            "sooner to the first cycle, worst case",
            sooner.reduce(f64::min),
        ),
        (
            "cycles a second with a wave, geometric mean",
            geometric_mean(waves),
        ),
        (
            "cost of a node's cycle at ten times the nodes, worst case",
            rows.iter().filter_map(|row| row.growth).reduce(f64::max),
        ),
    ];
    ratios.extend(named.map(|(name, ratio)| (name.to_owned(), ratio)));
    ratios
        .into_iter()
        .filter_map(|(name, ratio)| Some((name, ratio?)))
        .collect()
}

/// A bar for each row's ratio.
pub fn plot(rows: &[Row]) -> String {
    let at = |load| rows.iter().filter(move |row| row.load == load);
    let name = |row: &Row| format!("{} {}", row.design.trim_end_matches("-soak"), row.size);
    let series = |load| {
        (
            format!("load={load}"),
            at(load).map(|row| row.comparison.plain.ratio).collect(),
        )
    };
    let chart = Chart {
        style: Style::Bars,
        title: "jit against Verilator",
        x_label: "soak design",
        y_label: "times as many cycles a second",
        categories: loads(rows)
            .into_iter()
            .take(1)
            .flat_map(at)
            .map(name)
            .collect(),
        series: loads(rows).into_iter().map(series).collect(),
    };
    chart.svg()
}
