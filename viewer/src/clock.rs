//! Cycles and their times. Cycle n starts with the nth rising edge, and cycle 0 with the wave.

use serde::Serialize;

#[derive(Serialize)]
pub struct Clock {
    runs: Vec<Run>,
}

/// Cycles that start at even intervals.
#[derive(Serialize)]
struct Run {
    cycle: u64,
    time: u64,
    period: u64,
    count: u64,
}

impl Clock {
    /// A clock that has had no edge yet.
    pub fn new() -> Self {
        Self::steady(1, 1)
    }

    pub fn steady(period: u64, count: u64) -> Self {
        let runs = vec![Run {
            cycle: 0,
            time: 0,
            period,
            count,
        }];
        Self { runs }
    }

    /// Notes a rising edge, and returns the cycle that it starts.
    pub fn rise(&mut self, time: u64) -> u64 {
        let last = self.runs.len() - 1;
        let run = &mut self.runs[last];
        let cycle = run.cycle + run.count;
        let since = time.saturating_sub(run.time + (run.count - 1) * run.period);
        if since == 0 {
            return cycle - 1;
        }
        if run.count == 1 || since == run.period {
            (run.period, run.count) = (since, run.count + 1);
        } else {
            self.runs.push(Run {
                cycle,
                time,
                period: since,
                count: 1,
            });
        }
        cycle
    }

    pub fn cycle_at(&self, time: u64) -> u64 {
        let run = &self.runs[self.runs.partition_point(|run| run.time <= time) - 1];
        run.cycle + ((time - run.time) / run.period).min(run.count - 1)
    }

    pub fn start_of(&self, cycle: u64) -> u64 {
        let run = &self.runs[self.runs.partition_point(|run| run.cycle <= cycle) - 1];
        (run.time).saturating_add((cycle - run.cycle).saturating_mul(run.period))
    }
}
