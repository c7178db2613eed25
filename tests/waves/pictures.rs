//! Each machine's picture finds its signals, and shows what the run did.

use uncore_harness::Kind;

use crate::browser::Browser;
use crate::shell::Shell;

/// Runs a scenario and opens its page at its first cycle.
fn open(browser: &mut Browser, design: &str, scenario: &str) -> Shell {
    let shell = Shell::new();
    shell.write("s", scenario);
    let report = shell.json(&format!("sim {design} --scenario s --out ."), 0);
    let page = shell.path(report["files"][3].as_str().unwrap());
    browser.open(&page, &format!("#cycle={}", report["ops"][0]["start"]));
    shell
}

/// Steps on until a selector's text has `wanted` in it.
fn step_to(browser: &mut Browser, selector: &str, wanted: &str) {
    let found = (0..100).any(|_| {
        browser.press("ArrowRight", 0);
        browser.text(selector).contains(wanted)
    });
    assert!(
        found,
        "`{wanted}` never shows; last: {}",
        browser.text(selector)
    );
}

#[test]
#[ignore = "needs chromium"]
fn no_picture_lacks_a_signal() {
    let (shell, mut browser) = (Shell::new(), Browser::new());
    for design in uncore_catalogue::designs()
        .iter()
        .filter(|it| it.kind != Kind::Block)
    {
        let mut sim = shell.command(&format!("sim {} --cycles 8 --out .", design.name));
        // So short a run may fail for checking nothing, but it has every name.
        assert!(sim.output().unwrap().status.code() < Some(2));
        browser.open(&shell.path(&format!("{}.html", design.top_module())), "");
        assert_eq!(browser.text(".absent"), "", "{}", design.name);
        assert!(
            browser.text(".drawing .box").contains('|'),
            "{} has no picture",
            design.name
        );
    }
    shell.text("sim ring --wave-depth 1 --out .", 0);
    browser.open(&shell.path("uncore_ring.html"), "");
    browser.expect(".absent", "which the wave leaves out");
}

#[test]
#[ignore = "needs chromium"]
fn the_ring_shows_a_message_byte_by_byte() {
    let mut browser = Browser::new();
    let _files = open(&mut browser, "ring", "cpu0 write 0x0601 0xCAFE0000");
    let ring =
        "arbiter grants cpu0 | cpu0 CA data | cpu1 01 address | cpu2 06 address | cpu3 85 Write";
    step_to(&mut browser, ".box", ring);
}

#[test]
#[ignore = "needs chromium"]
fn the_barrier_tree_shows_a_bypass_and_who_waits() {
    let mut browser = Browser::new();
    let scenario = "host group 5 0 2\nsync\npe0 barrier 5\npe1 idle 9\npe1 barrier 5";
    let _files = open(&mut browser, "barrier -p pes=4", scenario);
    step_to(&mut browser, ".box", "pe0 waits | pe1 | ");
    assert!(browser.text(".box").ends_with("bypass | & | &"));
}

#[test]
#[ignore = "needs chromium"]
fn the_torus_shows_a_request_and_its_response() {
    let mut browser = Browser::new();
    let _files = open(
        &mut browser,
        "t3d -p y=1 -p z=1 -p spares=0",
        "pe0 read 2 0",
    );
    step_to(&mut browser, ".box.tint-1", "n0 tx");
    step_to(&mut browser, ".box.tint-1", "n1 rx");
    assert_ne!(
        browser.evaluate("document.querySelectorAll('.wire.out').length"),
        0
    );
    step_to(&mut browser, ".box.tint-0", "n0 rx");
}

#[test]
#[ignore = "needs chromium"]
fn the_sharing_list_is_the_one_that_the_host_reads() {
    let mut browser = Browser::new();
    let scenario =
        "n3.cpu0 read 1 0x40\nsync\nn2.cpu0 read 1 0x40\nsync\nhost sharers 1 0x40 -> 2 3";
    let _files = open(&mut browser, "numaq -p nodes=3 -p cpus=1", scenario);
    browser.press("End", 0);
    assert_eq!(
        browser.text(".box"),
        "n1, home memory: Fresh | n2 HeadFresh | n3 Tail"
    );
    assert_eq!(
        browser.evaluate("document.querySelectorAll('.wire.ink, .wire.back').length"),
        3
    );
}

#[test]
#[ignore = "needs chromium"]
fn the_presence_bits_are_the_ones_that_the_host_reads() {
    let mut browser = Browser::new();
    let scenario = "n2.cpu0 read 0 0x40\nsync\nhost sharers 0 0x40 -> 2";
    let _files = open(&mut browser, "dash -p nodes=3 -p cpus=1", scenario);
    step_to(&mut browser, ".box.tint-1", "n2 tx");
    browser.press("End", 0);
    let line = "directory at n0: Shared | 0 | n0 home | 0 | n1 | 1 | n2 Shared";
    assert_eq!(browser.text(".picture:first-child .box"), line);
}
