//! Headless Chromium, driven through a pipe with its DevTools protocol.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;
use uncore_toolchain::tool;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --window-size=1440,900 \
    --remote-debugging-pipe";
/// Waits for the page to be drawn, or to say why it cannot be.
const READY: &str = "new Promise((done) => setInterval(() => {
    const ended = document.body?.matches('.ready') || /not be drawn/.test(document.body?.innerText);
    if (ended) done(performance.now());
    else if (performance.now() > 60000) done(null);
}, 10))";
pub const SHIFT: u8 = 8;

pub struct Browser {
    child: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    has_loaded: bool,
    _profile: TempDir,
}

impl Browser {
    pub fn new() -> Self {
        let (chromium, profile) = (tool::command("chromium").unwrap(), TempDir::new().unwrap());
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        // The protocol's pipes are descriptors 3 and 4.
        let mut child = Command::new("sh")
            .args(["-c", "exec \"$0\" \"$@\" 3<&0 4>&1 >/dev/null 2>&1"])
            .arg(chromium.get_program())
            .args(FLAGS.split(' ').chain(is_root.then_some("--no-sandbox")))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut browser = Self {
            replies: BufReader::new(child.stdout.take().unwrap()),
            child,
            session: None,
            has_loaded: false,
            _profile: profile,
        };
        let mut target = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        target["flatten"] = true.into();
        browser.session = Some(browser.call("Target.attachToTarget", target)["sessionId"].take());
        browser.call("Runtime.enable", json!({}));
        browser.call("Page.enable", json!({}));
        browser.call(
            "Emulation.setFocusEmulationEnabled",
            json!({"enabled": true}),
        );
        browser
    }

    /// Any exception in the page fails the test.
    fn receive(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.replies.read_until(0, &mut bytes).unwrap();
        assert_eq!(bytes.pop(), Some(0), "Chromium has ended");
        let message: Value = serde_json::from_slice(&bytes).unwrap();
        assert!(message["method"] != "Runtime.exceptionThrown", "{message}");
        self.has_loaded |= message["method"] == "Page.frameNavigated";
        message
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let mut message = json!({"id": 1, "method": method, "params": params});
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        let pipe = self.child.stdin.as_mut().unwrap();
        pipe.write_all(format!("{message}\0").as_bytes()).unwrap();
        loop {
            let mut reply = self.receive();
            if reply["id"] == 1 {
                assert!(reply["error"].is_null(), "{method}: {reply}");
                return reply["result"].take();
            }
        }
    }

    /// Opens a page, with `fragment` after its address, and returns the milliseconds that it took.
    pub fn open(&mut self, page: &Path, fragment: &str) -> f64 {
        self.has_loaded = false;
        let url = format!("file://{}{fragment}", page.display());
        self.call("Page.navigate", json!({ "url": url }));
        while !self.has_loaded {
            self.receive();
        }
        let took = self
            .evaluate(READY)
            .as_f64()
            .expect("the page never got ready");
        let notices = self.text("#notices");
        assert!(!notices.contains("not be drawn"), "{notices}");
        took
    }

    /// The value of some JavaScript, once the page has had a frame to catch up.
    pub fn evaluate(&mut self, code: &str) -> Value {
        let frame = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)))";
        let expression = format!("(async () => {{ {frame}; return {code}; }})()");
        let params = json!({"expression": expression, "awaitPromise": true, "returnByValue": true});
        let mut reply = self.call("Runtime.evaluate", params);
        assert!(reply["exceptionDetails"].is_null(), "{code}: {reply}");
        reply["result"]["value"].take()
    }

    /// The words of all that a selector finds, with `|` between its finds.
    pub fn text(&mut self, selector: &str) -> String {
        let words = "(node) => node.value ?? node.innerText ?? [...node.children].map((it) => it.textContent).join(' ')";
        let all = format!(
            "[...document.querySelectorAll({})].map({words}).join(' | ')",
            json!(selector)
        );
        let text = self.evaluate(&all);
        Vec::from_iter(text.as_str().unwrap().split_whitespace()).join(" ")
    }

    /// Waits for a selector's text to have `wanted` in it, since signals are unpacked on demand.
    pub fn expect(&mut self, selector: &str, wanted: &str) {
        let found = (0..300).any(|_| self.text(selector).contains(wanted));
        assert!(found, "expected `{wanted}` in: {}", self.text(selector));
    }

    /// Clicks the first find, at a share of its width and `down` pixels below its top.
    pub fn click(&mut self, selector: &str, across: f64, down: f64) {
        let area = format!(
            "document.querySelector({}).getBoundingClientRect().toJSON()",
            json!(selector)
        );
        let area = self.evaluate(&area);
        let [x, y, width] = ["x", "y", "width"].map(|key| area[key].as_f64().unwrap());
        for kind in ["mousePressed", "mouseReleased"] {
            let (x, y) = (x + across * width, y + down);
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn press(&mut self, key: &str, modifiers: u8) {
        for kind in ["keyDown", "keyUp"] {
            let event = json!({"type": kind, "key": key, "modifiers": modifiers});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Takes the first thing that the search box finds.
    pub fn search(&mut self, query: &str) {
        self.press("/", 0);
        self.call("Input.insertText", json!({ "text": query }));
        self.press("Enter", 0);
    }
}

impl Drop for Browser {
    /// Chromium ends when its pipe closes, which waiting does.
    fn drop(&mut self) {
        let _ = self.child.wait();
    }
}
