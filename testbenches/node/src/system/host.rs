//! The host's verbs that change the machine's settings.

use uncore_t3d::{Axis, Grid, Partition, Place, Shape};

use super::barriers::Barriers;
use super::console::Console;
use crate::job::Job;

/// Whether the job changes what numbers mean, so that it must wait until no PE is at work.
pub fn needs_rest(job: &Job) -> bool {
    matches!(job.verb, "partition" | "replace")
}

/// Hands the job's writes to the ports, or says why it cannot be done and changes nothing.
pub fn apply(
    job: &Job,
    free_words: usize,
    console: &mut Console,
    barriers: &mut Barriers,
) -> Result<(), String> {
    let numbers: Vec<usize> = job
        .arguments
        .iter()
        .map(|&number| number as usize)
        .collect();
    let grid = console.machine.grid();
    match (job.verb, &numbers[..]) {
        ("partition", &[x, y, z, x_bits, y_bits, z_bits]) => {
            let partition = Shape::new(x_bits, y_bits, z_bits)
                .and_then(|shape| Partition::new(grid, Place { x, y, z }, shape));
            console.partition(partition.map_err(|why| why.to_string())?)?;
        }
        ("replace", &[node]) => {
            let mut machine = console.machine.clone();
            let replacement = machine.replace(node).map_err(|why| why.to_string())?;
            barriers.replace(&machine, replacement.failed)?;
            console.replace(machine);
        }
        ("flip", &[_, address, _]) if address >= free_words => {
            return Err(format!("the addresses are 0 to {}", free_words - 1));
        }
        ("flip", &[pe, address, bit]) => console.flip(pe, address as u32, bit as u8)?,
        ("corrupt", &[node]) => console.corrupt(node)?,
        ("misroute", &[from, to]) => console.misroute(from, to)?,
        ("reroute", _) => console.reroute(),
        ("mode", &[c, mode]) => barriers.set_mode(c, mode == 1),
        ("group", &[c, first, count]) => {
            barriers.group(&console.machine, c, first..first + count)?
        }
        ("group-box", &[c, x, y, z, ref bits @ ..]) => {
            let pes = pes_in_box(grid, Place { x, y, z }, bits)?;
            barriers.group(&console.machine, c, pes.into_iter())?;
        }
        ("bypass", &[point, circuits]) => barriers.set_bypass(point, circuits as u16)?,
        ("ungroup", &[c]) => barriers.ungroup(&console.machine, c),
        _ => unreachable!("the host has no verb `{job}`"),
    }
    Ok(())
}

/// Unlike a partition, a group may be a single node.
fn pes_in_box(grid: Grid, origin: Place, bits: &[usize]) -> Result<Vec<usize>, String> {
    let inner =
        Grid::new(1 << bits[0], 1 << bits[1], 1 << bits[2]).map_err(|why| why.to_string())?;
    let pe = |number: usize| {
        let offset = inner.place(number / 2)?;
        let place = Place::from_fn(|axis: Axis| origin.along(axis) + offset.along(axis));
        Some(2 * grid.number(place)? + number % 2)
    };
    let pes: Option<Vec<usize>> = (0..2 * inner.nodes()).map(pe).collect();
    pes.ok_or_else(|| format!("{inner} nodes from {origin} do not fit a machine of {grid}"))
}
