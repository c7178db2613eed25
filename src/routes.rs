use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde::Serialize;
use uncore_harness::{Params, quoted};
use uncore_t3d::{Axis, Grid, Leg, Machine, Place, Tables};
use uncore_toolchain::file;

use crate::choice::number;
use crate::output::{counted, print, print_json, table};

/// Compute the T3D's routing tables for a machine and its replacements
#[derive(Args)]
pub struct Routes {
    /// Set x, y or z (default 2 each), spares (default 1) or gateway (default 0)
    #[arg(short, long = "param", value_name = "KEY=VALUE")]
    params: Vec<String>,
    /// Give a failed logical node's number to the next spare: 19, or z=0,y=2,x=3; repeatable
    #[arg(long, value_name = "NODE")]
    replace: Vec<String>,
    /// Show and write only this physical node's table
    #[arg(long, value_name = "NODE", value_parser = number)]
    from: Option<u64>,
    /// Write each table to DIR/routes_NODE.hex, for $readmemh, instead of printing it
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Serialize)]
struct Report {
    params: Params,
    replacements: Vec<Replaced>,
    tables: Vec<Table>,
    files: Vec<String>,
}

#[derive(Serialize)]
struct Replaced {
    logical: usize,
    failed: usize,
    spare: usize,
}

#[derive(Serialize)]
struct Table {
    physical: usize,
    logical: Option<usize>,
    entries: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    logical: usize,
    physical: usize,
    x: Way,
    y: Way,
    z: Way,
    word: u64,
}

#[derive(Clone, Copy, Serialize)]
struct Way {
    direction: char,
    hops: u8,
    channel: u8,
}

impl Routes {
    pub fn run(self, json: bool) -> Result<bool> {
        let (mut machine, params) = uncore_t3d_bench::machine(&self.params)?;
        for text in &self.replace {
            let replaced =
                logical_node(text, machine.grid()).and_then(|node| Ok(machine.replace(node)?));
            replaced.with_context(|| format!("--replace {}", quoted(text)))?;
        }
        let last = machine.torus().nodes() - 1;
        let nodes = self
            .from
            .map_or(0..=last, |node| node as usize..=node as usize);
        ensure!(
            *nodes.end() <= last,
            "--from {}: the physical nodes are 0 to {last}",
            nodes.end()
        );
        let tables = Tables::shortest(&machine)?;

        let mut files = Vec::new();
        if let Some(folder) = &self.out {
            for node in nodes.clone() {
                let path = folder.join(format!("routes_{node}.hex"));
                file::replace(&path, tables.readmemh(node).as_bytes())?;
                files.push(path.display().to_string());
            }
        }
        let listed = nodes.map(|node| Table::new(&machine, &tables, node));
        if json {
            let replacements = machine.replacements().iter();
            let replacements = replacements.map(|it| Replaced {
                logical: it.logical,
                failed: it.failed,
                spare: it.spare,
            });
            print_json(&Report {
                params,
                replacements: replacements.collect(),
                tables: listed.collect(),
                files,
            })?;
        } else {
            print(|out| {
                describe(out, &machine)?;
                match &self.out {
                    Some(folder) => writeln!(
                        out,
                        "wrote {} to {}",
                        counted(files.len(), "table"),
                        folder.display()
                    ),
                    None => { listed }.try_for_each(|table| table.write(out, machine.grid())),
                }
            })?;
        }
        Ok(true)
    }
}

/// Reads a node's number, or its three coordinates in any order.
fn logical_node(text: &str, grid: Grid) -> Result<usize> {
    let read = |text: &str| {
        number(text.trim())
            .map(|it| it as usize)
            .map_err(anyhow::Error::msg)
    };
    if !text.contains('=') {
        return read(text);
    }
    let words: Vec<&str> = text
        .split([',', '=', ' ', '\t'])
        .filter(|word| !word.is_empty())
        .collect();
    let along = |axis: Axis| match words
        .chunks(2)
        .find(|pair| pair[0].eq_ignore_ascii_case(&axis.to_string()))
    {
        Some([_, value]) if words.len() == 6 => read(value),
        _ => bail!("write a place with each of its coordinates once, as in z=0,y=2,x=3"),
    };
    let place = Place {
        x: along(Axis::X)?,
        y: along(Axis::Y)?,
        z: along(Axis::Z)?,
    };
    grid.number(place)
        .with_context(|| format!("{place} is outside the {grid} grid"))
}

fn describe(out: &mut dyn Write, machine: &Machine) -> io::Result<()> {
    let (grid, torus) = (machine.grid(), machine.torus());
    let (pes, spares) = (
        counted(2 * grid.nodes(), "PE"),
        counted(machine.spares(), "spare"),
    );
    writeln!(
        out,
        "{grid} nodes ({pes}) and {spares}; the channel dependencies have no cycle"
    )?;
    for node in grid.nodes()..torus.nodes() {
        let role = if node < grid.nodes() + machine.spares() {
            "a spare"
        } else {
            "the gateway"
        };
        let (Place { y, z, .. }, Place { x, .. }) = (torus.exit(node), torus.entrance(node));
        writeln!(
            out,
            "physical node {node} is {role}, in the X ring at Z={z} Y={y} and the Z ring at Y={y} X={x}"
        )?;
    }
    machine.replacements().iter().try_for_each(|it| {
        let (node, place) = (it.logical, place(grid, it.logical));
        writeln!(
            out,
            "logical node {node} ({place}) moves from physical node {} to {}",
            it.failed, it.spare
        )
    })
}

fn place(grid: Grid, logical: usize) -> String {
    grid.place(logical)
        .map_or("gateway".to_owned(), |place| place.to_string())
}

impl Table {
    fn new(machine: &Machine, tables: &Tables, node: usize) -> Self {
        let way = |leg: Leg| Way {
            direction: if leg.negative { '-' } else { '+' },
            hops: leg.hops.to_u8(),
            channel: leg.channel.into(),
        };
        let routes = tables.table(node).zip(machine.destinations()).enumerate();
        let entries = routes.map(|(logical, (entry, &physical))| {
            let [x, y, z] = Axis::ALL.map(|axis| way(entry.tag.along(axis)));
            Entry {
                logical,
                physical,
                x,
                y,
                z,
                word: entry.word(),
            }
        });
        Self {
            physical: node,
            logical: machine.logical(node),
            entries: entries.collect(),
        }
    }

    fn write(&self, out: &mut dyn Write, grid: Grid) -> io::Result<()> {
        let role = self.logical.map_or("no logical number".to_owned(), |node| {
            format!("logical {node}")
        });
        writeln!(out, "\nphysical node {} ({role})", self.physical)?;
        let way = |Way {
                       direction,
                       hops,
                       channel,
                   }| match hops {
            0 => ".".to_owned(),
            _ => format!("{direction}{hops} vc{channel}"),
        };
        let row = |it: &Entry| {
            let (logical, physical, word) = (
                it.logical.to_string(),
                it.physical.to_string(),
                format!("{:05x}", it.word),
            );
            [
                logical,
                place(grid, it.logical),
                physical,
                way(it.x),
                way(it.y),
                way(it.z),
                word,
            ]
        };
        let heading = ["logical", "place", "physical", "X", "Y", "Z", "word"].map(String::from);
        table(
            out,
            b"><><<<<",
            std::iter::once(heading).chain(self.entries.iter().map(row)),
        )
    }
}
