//! The page in a real browser, with a reviewer's clicks and keys.

use crate::browser::{Browser, SHIFT};
use crate::shell::Shell;
use crate::{SAMPLE, WITHDRAWN_OFFER, WRONG_READ};

/// The shades on a canvas. An empty one has its grid and its cursor at most.
const SHADES: &str = "((canvas) => new Set(new Uint32Array(canvas.getContext('2d')
    .getImageData(0, 0, canvas.width, canvas.height).data.buffer)).size)";

#[test]
#[ignore = "needs chromium"]
fn the_timeline_the_waveform_and_the_search_share_one_cursor() {
    let (shell, mut browser) = (Shell::new(), Browser::new());
    let report = shell.json("sim ring --out .", 0);
    let start = |op: usize| report["ops"][op]["start"].to_string();
    browser.open(&shell.path("uncore_ring.html"), "");
    assert_eq!(browser.text("#verdict"), "passed");
    assert_eq!(browser.text("#lanes .name"), "cpu0 | cpu1 | cpu2 | switch0");
    for (row, op) in browser
        .text("#log tbody tr")
        .split(" | ")
        .zip(report["ops"].as_array().unwrap())
    {
        let cycles = op["end"].as_u64().unwrap() - op["start"].as_u64().unwrap();
        let head = format!("{} {} {}", op["line"], op["agent"], op["verb"]).replace('"', "");
        assert!(
            row.starts_with(&head) && row.ends_with(&format!("{} {cycles}", op["start"])),
            "{row}"
        );
    }
    for pane in ["#lanes", "#signals"] {
        let shades = browser.evaluate(&format!(
            "{SHADES}(document.querySelector('{pane} canvas'))"
        ));
        assert!(shades.as_u64().unwrap() > 50, "{pane} is blank");
    }

    browser.click("#log tbody tr:nth-child(2)", 0.5, 8.0);
    assert_eq!(browser.text("#moment"), start(1));
    browser.expect("#lanes .label", "cpu1 read 0x0400 → 0x80000000");
    browser.press("ArrowRight", SHIFT);
    assert_eq!(browser.text("#moment"), start(3));
    browser.expect("#signals .label", "data.operation Interrupt");

    browser.press("Home", 0);
    browser.search("operation write");
    browser.expect("#signals .chosen", "data.operation Write");
    assert_eq!(browser.text("#moment"), start(0));
    browser.search("cpu2 interrupt 0xcafe");
    browser.expect("#lanes .chosen", "refused once");
    assert_eq!(browser.text("#moment"), start(4));
    browser.search("memory_base_3");
    browser.expect("#signals .chosen", "memory_base_3 0");

    browser.press("f", 0);
    assert_eq!(
        browser.text("#span"),
        format!("cycles 0 to {}", report["cycles"])
    );
    browser.click("#signals canvas", 0.5, 10.0);
    let middle = report["cycles"].as_u64().unwrap().div_ceil(2);
    assert!(
        browser
            .text("#moment")
            .parse::<u64>()
            .unwrap()
            .abs_diff(middle)
            <= 1
    );
    browser.press("+", 0);
    assert!(!browser.text("#span").starts_with("cycles 0 "));
}

#[test]
#[ignore = "needs chromium"]
fn a_failure_comes_first() {
    let (shell, mut browser) = (Shell::new(), Browser::new());
    shell.write("s", WRONG_READ);
    let report = shell.json("sim ring --scenario s --out .", 1);
    browser.open(&shell.path("uncore_ring.html"), "");
    assert_eq!(
        browser.text("#verdict, #command"),
        "failed | uncore sim ring --scenario s"
    );
    browser.expect(
        ".failure",
        "line 3, cpu1 read 0x0600: expected 0xBEEF, got 0xCAFE",
    );
    assert_eq!(browser.text("#moment"), report["ops"][1]["end"].to_string());
    assert!(
        browser
            .text("#log .blamed")
            .starts_with("3 cpu1 read 0x0600 → 0xCAFE")
    );
    browser.expect("#log", "cpu2 idle 99 → unfinished");

    shell.write("s", WITHDRAWN_OFFER);
    shell.text("sim fifo -p depth=1 --scenario s --out .", 1);
    browser.open(&shell.path("uncore_fifo.html"), "#cycle=5");
    browser.expect("#signals .label", "offer_holds_while_stalled_holds 1");
    browser.click(".failure button", 0.5, 8.0);
    browser.expect("#signals .label", "offer_holds_while_stalled_holds 0");
}

#[test]
#[ignore = "needs chromium"]
fn another_simulators_wave_shows_its_values_and_its_names_stay_text() {
    let (shell, mut browser) = (Shell::new(), Browser::new());
    let name = "</script><img/src=x/onerror=throw(1)><!--%%chunks%%";
    let hostile = SAMPLE.replace("volts", name).replace("dut", "<b>dut");
    shell.write(
        "<i>.vcd",
        hostile.split("1$\n#30000").next().unwrap().trim_end(),
    );
    shell.text("view '<i>.vcd' -o w.html", 0);
    browser.open(&shell.path("w.html"), "");
    assert_eq!(browser.text("h1"), "<i>.vcd");
    browser.expect(".notice", "cut off in the middle of line 39");
    assert_eq!(
        browser.text("#signals .value"),
        "| 0 | 0.5 | | 0 | X | Z | | 0xx"
    );
    browser.press("ArrowRight", 0);
    browser.press("ArrowRight", 0);
    assert_eq!(browser.text("#moment, #time"), "2 | 15 ns");
    browser.search("img");
    browser.expect("#signals .chosen", &format!("{name} 1.25"));
    assert_eq!(
        browser.evaluate("document.querySelectorAll('img, b, i').length"),
        0
    );
}

/// The time is printed and not judged, since a busy machine would fail it.
#[test]
#[ignore = "needs chromium"]
fn a_wave_of_200_mb_becomes_a_page_that_opens() {
    let (shell, mut browser) = (Shell::new(), Browser::new());
    let run = shell.json("sim ring-soak -p load=100 --cycles 290000 --wave w.vcd", 0);
    let size = |name| shell.path(name).metadata().unwrap().len();
    assert!(
        size("w.vcd") >= 200_000_000,
        "the wave has {} bytes",
        size("w.vcd")
    );
    shell.text("view w.vcd", 0);
    assert!(size("w.html") < size("w.vcd") / 5);
    let took = browser.open(&shell.path("w.html"), "");
    println!(
        "{} bytes of VCD, {} of page, open in {took:.0} ms",
        size("w.vcd"),
        size("w.html")
    );
    browser.press("f", 0);
    browser.press("End", 0);
    let completed = run["outputs"]["completed"].as_u64().unwrap();
    browser.expect("#signals .label", &format!("completed 0x{completed:X}"));
}
