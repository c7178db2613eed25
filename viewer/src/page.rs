//! One HTML file with a wave and the code that shows it. `page/types.js` describes the manifest.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value as Json, json};

use crate::changes::{Changes, Value};
use crate::markup::escape;
use crate::transactions::Lane;
use crate::{Layout, Trace};

/// Signals are compressed in chunks of about this size, and unpacked when they are first shown.
const CHUNK_BYTES: usize = 1 << 19;
const FASTEST_DEFLATE: u8 = 1;

macro_rules! files {
    ($($name:literal)*) => {
        [$(($name, include_str!(concat!("../page/", $name)))),*]
    };
}

const TEMPLATE: &str = include_str!("../page/page.html");
const STYLES: &[(&str, &str)] =
    &files!("theme.css" "page.css" "lists.css" "rows.css" "machines/machines.css");
const MODULES: &[(&str, &str)] = &files!(
    "bisect.js" "changes.js" "clock.js" "controls.js" "dom.js" "finder.js" "format.js" "lane.js"
    "log.js" "main.js" "pane.js" "pictures.js" "plot.js" "scales.js" "search.js" "signal_list.js"
    "signal_row.js" "verdict.js" "view.js" "wave.js"
    "machines/barrier.js" "machines/fabric.js" "machines/lines.js" "machines/machine.js"
    "machines/presence.js" "machines/ring.js" "machines/shapes.js" "machines/sharing.js"
);

#[derive(Default)]
struct Chunks {
    packed: String,
    count: usize,
    open: Vec<u8>,
}

impl Chunks {
    /// Returns where the changes are: their chunk, their offset and their count.
    fn add(&mut self, changes: &Changes) -> [usize; 3] {
        if self.open.len() + changes.bytes.len() > CHUNK_BYTES && !self.open.is_empty() {
            self.close();
        }
        let offset = self.open.len();
        self.open.extend_from_slice(&changes.bytes);
        [self.count, offset, changes.count]
    }

    fn close(&mut self) {
        self.packed += "<script type=\"application/zlib\">";
        let packed = miniz_oxide::deflate::compress_to_vec_zlib(&self.open, FASTEST_DEFLATE);
        BASE64_STANDARD.encode_string(packed, &mut self.packed);
        self.packed += "</script>\n";
        self.open.clear();
        self.count += 1;
    }
}

/// A lane as a signal that changes when each transaction starts, to its details in JSON.
fn lane_changes(lane: &Lane) -> Changes {
    let mut changes = Changes::default();
    for it in lane.transactions() {
        let (length, result) = it.end.map(|(end, result)| (end - it.start, result)).unzip();
        let details = (it.number, it.action, length, result, it.notes);
        let details = serde_json::to_vec(&details).unwrap_or_default();
        changes.push(it.start, Value::Text(&details));
    }
    changes
}

fn manifest(trace: &Trace, layout: &Layout, chunks: &mut Chunks) -> Json {
    let signals = trace.signals.iter();
    let signals =
        Json::from_iter(signals.map(|it| json!([it.kind, it.width, chunks.add(&it.changes)])));
    let run = trace.run.as_ref().map(|run| {
        let lanes = layout.lanes.iter().map(|&lane| &run.lanes[lane]);
        let lanes = lanes.map(|lane| json!([lane.agent, chunks.add(&lane_changes(lane))]));
        json!({
            "design": run.design,
            "command": run.command,
            "verdict": run.verdict,
            "failure": run.failure().map(|(cycle, cause)| json!({"cycle": cycle, "cause": cause})),
            "lanes": Json::from_iter(lanes),
        })
    });
    chunks.close();
    let variables = trace.variables.iter();
    let groups = layout.groups.iter();
    json!({
        "run": run,
        "cutOff": trace.cut_off(),
        "start": trace.times.start,
        "end": trace.times.end,
        "unit": trace.unit(),
        "clock": trace.clock,
        "root": trace.root,
        "scopes": trace.scopes,
        "variables": Json::from_iter(variables.map(|it| json!([it.scope, it.name, it.signal]))),
        "signals": signals,
        "groups": Json::from_iter(groups.map(|group| json!([group.name, group.variables]))),
    })
}

pub fn page(trace: &Trace, layout: &Layout) -> String {
    let title = match &trace.run {
        Some(run) => run.design.split(' ').next().unwrap_or_default().into(),
        None => trace.path.file_name().unwrap_or_default().to_string_lossy(),
    };
    let mut chunks = Chunks::default();
    // With no `<`, a name cannot end the element that holds it.
    let manifest = manifest(trace, layout, &mut chunks).to_string();
    let manifest = manifest.replace('<', "\\u003c");
    let modules = MODULES.iter().map(|(name, code)| {
        let address = format!(
            "data:text/javascript;base64,{}",
            BASE64_STANDARD.encode(code)
        );
        (name.to_string(), address.into())
    });
    let imports = json!({ "imports": Map::from_iter(modules) }).to_string();
    let styles = String::from_iter(STYLES.iter().map(|(_, style)| *style));

    // One pass, so that no value is taken for another's place.
    let mut page = String::new();
    for (piece, is_place) in TEMPLATE.split("%%").zip([false, true].into_iter().cycle()) {
        match (is_place, piece) {
            (true, "title") => page += &escape(&title),
            (true, "styles") => page += &styles,
            (true, "imports") => page += &imports,
            (true, "manifest") => page += &manifest,
            (true, "chunks") => page += &chunks.packed,
            _ => page += piece,
        }
    }
    page
}
