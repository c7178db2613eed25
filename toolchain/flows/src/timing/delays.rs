//! The slowest paths of a routed design. nextpnr reports only the worst one, so the others are
//! found by walking the delays in its SDF file.

use std::collections::{HashMap, HashSet};

/// The delay into `pin` from one pin before it.
struct Arc {
    from: Pin,
    picoseconds: i64,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Pin {
    cell: String,
    port: String,
}

struct Setup {
    data: Pin,
    clock: Pin,
    picoseconds: i64,
}

/// A path from one clocked cell to another.
pub(super) struct CellPath {
    /// The shortest clock period that the path allows.
    pub picoseconds: i64,
    /// The launching cell, the logic cells in order, and the capturing cell.
    pub cells: Vec<String>,
}

#[derive(Default)]
pub(super) struct Delays {
    arcs: HashMap<Pin, Vec<Arc>>,
    setups: Vec<Setup>,
    clocks: HashSet<Pin>,
}

/// When a pin settles after the clock edge, and the pin before it that decides so. Pins that
/// no clocked cell reaches have none.
type Arrivals<'a> = HashMap<&'a Pin, Option<(i64, Option<&'a Pin>)>>;

impl Delays {
    /// Reads SDF as nextpnr writes it, one statement a line. The error is the line at fault.
    pub fn parse(sdf: &str) -> Result<Self, &str> {
        let mut delays = Self::default();
        let mut cell = String::new();
        for line in sdf.lines() {
            let plain = line.replace(['(', ')'], " ").replace('\\', "");
            let words: Vec<&str> = plain.split_whitespace().collect();
            if let ["INSTANCE", name] = words[..] {
                cell = name.to_owned();
            }
            delays.add(&cell, &words).ok_or(line)?;
        }
        Ok(delays)
    }

    fn add(&mut self, cell: &str, words: &[&str]) -> Option<()> {
        let pin = |cell: &str, port: &str| Pin {
            cell: cell.to_owned(),
            port: port.to_owned(),
        };
        let far_pin = |text: &str| text.rsplit_once('/').map(|(cell, port)| pin(cell, port));
        let slowest = |triple: &str| triple.rsplit(':').next()?.parse().ok();
        let (from, to, delay) = match *words {
            ["INTERCONNECT", from, to, delay, _] => (far_pin(from)?, far_pin(to)?, delay),
            ["IOPATH", from, to, delay, _] => (pin(cell, from), pin(cell, to), delay),
            ["SETUPHOLD", _, data, _, clock, setup, _] => {
                self.clocks.insert(pin(cell, clock));
                self.setups.push(Setup {
                    data: pin(cell, data),
                    clock: pin(cell, clock),
                    picoseconds: slowest(setup)?,
                });
                return Some(());
            }
            ["INTERCONNECT" | "IOPATH" | "SETUPHOLD", ..] => return None,
            _ => return Some(()),
        };
        let picoseconds = slowest(delay)?;
        let arcs = self.arcs.entry(to).or_default();
        arcs.push(Arc { from, picoseconds });
        Some(())
    }

    /// The slowest path into each clocked pin, slowest first.
    pub fn paths(&self) -> Vec<CellPath> {
        let mut arrivals = Arrivals::new();
        let mut paths = Vec::new();
        for setup in &self.setups {
            let Some(arrival) = self.arrival(&setup.data, &mut arrivals) else {
                continue;
            };
            let pins = std::iter::successors(Some(&setup.data), |pin| arrivals[pin]?.1);
            let mut cells: Vec<String> = pins.skip(1).map(|pin| pin.cell.clone()).collect();
            cells.dedup();
            cells.reverse();
            cells.push(setup.data.cell.clone());
            let picoseconds = arrival + setup.picoseconds - self.clock_delay(&setup.clock);
            paths.push(CellPath { picoseconds, cells });
        }
        paths.sort_by_key(|path| -path.picoseconds);
        paths
    }

    fn clock_delay(&self, clock: &Pin) -> i64 {
        let arcs = self.arcs.get(clock).into_iter().flatten();
        arcs.map(|arc| arc.picoseconds).sum()
    }

    fn arrival<'a>(&'a self, pin: &'a Pin, known: &mut Arrivals<'a>) -> Option<i64> {
        if !known.contains_key(pin) {
            known.insert(pin, None);
            let latest = if self.clocks.contains(pin) {
                Some((self.clock_delay(pin), None))
            } else {
                let arcs = self.arcs.get(pin).into_iter().flatten();
                arcs.filter_map(|arc| {
                    let time = self.arrival(&arc.from, known)? + arc.picoseconds;
                    Some((time, Some(&arc.from)))
                })
                .max_by_key(|&(time, _)| time)
            };
            known.insert(pin, latest);
        }
        known[pin].map(|(time, _)| time)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SDF: &str = r"
        (INTERCONNECT gbuf/O a/CLK (1:1:50) (1:1:50))
        (INTERCONNECT gbuf/O b/CLK (1:1:20) (1:1:20))
        (INTERCONNECT a/Q lut\$0/A (1:1:400) (1:1:400))
        (INTERCONNECT b/Q lut\$0/B (1:1:100) (1:1:100))
        (INTERCONNECT lut\$0/F b/D (1:1:30) (1:1:30))
        (INTERCONNECT pad/O a/D (1:1:9000) (1:1:9000))
        (INSTANCE lut\$0)
        (IOPATH A F (1:1:140) (1:1:140))
        (IOPATH B F (1:1:150) (1:1:150))
        (INSTANCE a)
        (IOPATH CLK Q (1:1:300) (1:1:300))
        (SETUPHOLD (posedge D) (posedge CLK) (1:1:7) (0:0:0))
        (INSTANCE b)
        (IOPATH CLK Q (1:1:300) (1:1:300))
        (SETUPHOLD (posedge D) (posedge CLK) (1:1:7) (0:0:0))";

    #[test]
    fn a_path_adds_its_slowest_delays_and_the_skew_and_ignores_pads() {
        let paths = Delays::parse(SDF).unwrap().paths();
        assert_eq!(paths.len(), 1);
        assert_eq!(paths[0].cells, ["a", "lut$0", "b"]);
        assert_eq!(paths[0].picoseconds, 50 + 300 + 400 + 140 + 30 + 7 - 20);
    }

    #[test]
    fn a_delay_in_another_form_is_refused() {
        let line = "(IOPATH A F (fast))";
        assert_eq!(Delays::parse(line).err(), Some(line));
    }
}
