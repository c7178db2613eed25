//! The signals that a first look at a wave should show, in groups.

mod gtkwave;
mod surfer;

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::read::unknown;
use crate::trace::{Run, below, join};
use crate::{Error, Result, Trace};

const MOST_SIGNALS: usize = 256;
/// Scopes are added to a plain layout until it has this many signals.
const ENOUGH_SIGNALS: usize = 12;

pub struct Layout<'a> {
    trace: &'a Trace,
    /// The agents whose transactions are shown, as places among the lanes.
    pub(crate) lanes: Vec<usize>,
    pub(crate) groups: Vec<Group>,
    /// The design's chief signals that the wave lacks.
    pub missing: Vec<&'a str>,
}

pub(crate) struct Group {
    pub name: String,
    pub variables: Vec<usize>,
}

/// The instance or numbered port that a path starts with: `pes_7` for `pes_7_command`.
fn owner(path: &str) -> &str {
    let first = path.split('.').next().unwrap_or(path);
    let mut end = 0;
    for word in first.split('_') {
        end += word.len() + 1;
        if word.parse::<usize>().is_ok() {
            return &first[..end - 1];
        }
    }
    if first == path { "" } else { first }
}

/// Every variable, by its full path.
fn index(trace: &Trace) -> FxHashMap<String, usize> {
    let paths = trace.variables.iter().map(|it| trace.full_path(it));
    paths.zip(0..).collect()
}

impl<'a> Layout<'a> {
    /// The failing instance, if there is one, and then the design's chief signals. A wave that
    /// names none gets its topmost signals.
    pub fn of(trace: &'a Trace) -> Self {
        let mut layout = Self::empty(trace);
        let mut has_chief_signals = false;
        if let Some(run) = &trace.run {
            let (top, index) = (trace.root.split('.').next().unwrap_or(""), index(trace));
            let busy = (0..run.lanes.len()).filter(|&lane| run.lanes[lane].first_start().is_some());
            layout.lanes = busy.collect();
            layout.add_failure(run, &index);
            let find = |path: &str| index.get(&join(top, path)).copied();
            let basics = ["clock", "reset"];
            let chief = run.layout.iter().map(String::as_str);
            layout.missing = chief.clone().filter(|path| find(path).is_none()).collect();
            has_chief_signals = layout.missing.len() < run.layout.len();
            let paths = (basics.into_iter()).chain(chief.filter(|path| !basics.contains(path)));
            let found = paths.filter_map(|path| Some((path, find(path)?)));
            for (path, variable) in found.take(MOST_SIGNALS).filter(|_| has_chief_signals) {
                let owner = Some(owner(path)).filter(|owner| !owner.is_empty());
                layout.add(owner.unwrap_or(top), variable);
            }
        }
        if !has_chief_signals {
            layout.add_topmost();
        }
        layout
    }

    /// These signals and agents, in this order.
    pub fn chosen(trace: &'a Trace, names: &[String]) -> Result<Self> {
        let (mut layout, index) = (Self::empty(trace), index(trace));
        let agents = trace
            .run
            .iter()
            .flat_map(|run| &run.lanes)
            .map(|lane| &lane.agent);
        for name in names {
            let variable = (index.get(name)).or_else(|| index.get(&join(&trace.root, name)));
            match (variable, agents.clone().position(|agent| agent == name)) {
                (Some(&variable), _) => layout.add(&trace.root, variable),
                (_, Some(lane)) => layout.lanes.push(lane),
                _ => {
                    let paths = trace.variables.iter().map(|it| trace.short_path(it));
                    let reason = unknown("signal", name, paths.chain(agents.cloned()));
                    return Err(Error::bad(&trace.path, reason));
                }
            }
        }
        Ok(layout)
    }

    fn empty(trace: &'a Trace) -> Self {
        Self {
            trace,
            lanes: Vec::new(),
            groups: Vec::new(),
            missing: Vec::new(),
        }
    }

    fn add(&mut self, group: &str, variable: usize) {
        match self.groups.last_mut().filter(|last| last.name == group) {
            Some(last) => last.variables.push(variable),
            None => self.groups.push(Group {
                name: group.to_owned(),
                variables: vec![variable],
            }),
        }
    }

    /// The property that does not hold, and the other signals of its instance.
    fn add_failure(&mut self, run: &Run, index: &FxHashMap<String, usize>) -> Option<()> {
        let (instance, rest) = run.failure()?.1.split_once(": ")?;
        let property = rest.strip_suffix("` does not hold")?.split_once('`')?.1;
        let holds = *index.get(&format!("{instance}.{property}_holds"))?;
        let variables = &self.trace.variables;
        let others = (0..variables.len()).filter(|&other| {
            let (scope, name) = (variables[other].scope, &variables[other].name);
            scope == variables[holds].scope && !name.ends_with("_holds") && name != "clock"
        });
        let group = format!("failure in {instance}");
        for variable in [holds].into_iter().chain(others).take(MOST_SIGNALS / 8) {
            self.add(&group, variable);
        }
        Some(())
    }

    fn add_topmost(&mut self) {
        let Trace {
            variables, scopes, ..
        } = self.trace;
        let mut scope = None;
        for (count, variable) in variables.iter().enumerate().take(MOST_SIGNALS) {
            let is_next = scope
                .replace(variable.scope)
                .is_some_and(|it| it != variable.scope);
            if is_next && (count >= ENOUGH_SIGNALS || self.trace.run.is_some()) {
                break;
            }
            self.add(&scopes[variable.scope], count);
        }
    }

    /// The fields of a variable that is a struct. They are in a scope of the same name.
    fn fields(&self, variable: usize) -> Range<usize> {
        let Trace {
            variables, scopes, ..
        } = self.trace;
        let whole = self.trace.full_path(&variables[variable]);
        let Some(first) = scopes.iter().position(|scope| *scope == whole) else {
            return 0..0;
        };
        let inside = scopes[first..]
            .iter()
            .take_while(|it| below(it, &whole).is_some());
        let from = |scope| variables.partition_point(|variable| variable.scope < scope);
        from(first)..from(first + inside.count())
    }

    /// The full paths of the agents' text signals.
    fn lane_paths(&self) -> impl Iterator<Item = String> {
        let top = self.trace.root.split('.').next().unwrap_or("");
        let scope = join(top, uncore_toolchain::CAPTION_SCOPE);
        let lanes = self.trace.run.as_ref().map_or(&[][..], |run| &run.lanes);
        let shown = self.lanes.iter().take(MOST_SIGNALS / 4);
        shown.map(move |&lane| join(&scope, &lanes[lane].agent))
    }

    fn failure_time(&self) -> Option<u64> {
        let (cycle, _) = self.trace.run.as_ref()?.failure()?;
        Some(self.trace.clock.as_ref()?.start_of(cycle))
    }
}
