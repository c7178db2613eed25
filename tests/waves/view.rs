//! `uncore view`, as far as it can be judged without a browser.

use crate::SAMPLE;
use crate::shell::Shell;

fn with_sample() -> Shell {
    let shell = Shell::new();
    shell.write("w.vcd", SAMPLE);
    shell
}

#[test]
fn our_own_wave_gives_the_page_that_sim_gives_in_either_format() {
    let shell = Shell::new();
    shell.text("sim ring --out out", 0);
    shell.text("sim ring --wave w.fst", 0);
    shell.text("view out/uncore_ring.vcd -o again.html", 0);
    shell.text("view w.fst", 0);
    let page = shell.read("out/uncore_ring.html");
    assert!(page == shell.read("again.html") && page == shell.read("w.html"));
    assert!(!page.contains("://"), "the page needs no network");
}

#[test]
fn the_way_a_file_was_saved_makes_no_difference() {
    let shell = with_sample();
    let said = shell.text("view w.vcd", 0);
    assert_eq!(said, "wrote w.html: 6 signals, cycles 0 to 3\n");
    let page = shell.read("w.html");
    for text in [
        SAMPLE.replace('\n', "\r\n"),
        SAMPLE.replace('\n', "  \n\n"),
        SAMPLE.replace(' ', "\t").replace("]\t[", "] ["),
        SAMPLE.replace("#10000\n", "$comment\n#1\n$end\n#10000\n"),
        format!("\u{FEFF}{SAMPLE}"),
        SAMPLE.trim_end().to_owned(),
    ] {
        shell.write("w.vcd", &text);
        shell.text("view w.vcd", 0);
        assert!(shell.read("w.html") == page, "{text:?}");
    }
}

#[test]
fn a_wave_that_is_cut_off_shows_what_it_has_and_says_so() {
    let shell = Shell::new();
    shell.write("w.vcd", SAMPLE.split("1110 #").next().unwrap());
    let output = shell.command("view w.vcd").output().unwrap();
    let notice = "the wave is cut off in the middle of line 39; it has cycles 0 to 2";
    assert_eq!(
        String::from_utf8_lossy(&output.stderr),
        format!("warning: w.vcd: {notice}\n")
    );
    assert!(output.status.success() && shell.read("w.html").contains(notice));

    shell.text("sim fifo --wave ours.vcd", 0);
    shell.write(
        "w.vcd",
        shell.read("ours.vcd").split("#24\n").next().unwrap(),
    );
    let report = shell.json("view w.vcd", 0);
    assert!(
        report["cut_off"] == true && report["last_cycle"] == 5,
        "{report}"
    );
}

#[test]
fn no_cut_and_no_damaged_byte_is_a_panic() {
    use uncore_viewer::{Layout, Selection, Trace, diagram};
    let shell = Shell::new();
    let read = |bytes: &[u8]| {
        std::fs::write(shell.path("w"), bytes).unwrap();
        let trace = Trace::read(&shell.path("w"), &Selection::for_page()).ok()?;
        diagram(&trace, &Layout::of(&trace)).ok()
    };
    let body = SAMPLE.find("#0\n").unwrap();
    for place in 0..SAMPLE.len() {
        let cut = read(&SAMPLE.as_bytes()[..place]);
        assert_eq!(cut.is_some(), place >= body + 2, "cut at byte {place}");
        for byte in [b'9', b'\n', b'$', 0xFF] {
            let mut damaged = SAMPLE.as_bytes().to_vec();
            damaged[place] = byte;
            read(&damaged);
        }
    }
}

#[test]
fn bad_input_is_one_line_with_its_place_and_leaves_the_earlier_page() {
    let shell = Shell::new();
    shell.write("w.html", "earlier");
    for (text, remedy) in [
        (String::new(), "w.vcd: it is empty"),
        ("time,value\n".to_owned(), "a VCD starts with a `$` keyword"),
        (SAMPLE[..200].to_owned(), "before `$enddefinitions`"),
        (
            SAMPLE.replace("#20000", "#2000"),
            "line 35: time goes back from 15000 to 2000",
        ),
        (SAMPLE.replace("b1 #", "b12 #"), "line 33 is not valid VCD"),
        (
            SAMPLE.replace("r1.25", "rabbit"),
            "line 34 is not valid VCD",
        ),
        (
            SAMPLE.replace("reg 8", "reg eight"),
            "line 11 is not valid VCD",
        ),
        (SAMPLE.replace("reg 8", "reg 4000000000"), "the limit is"),
        (SAMPLE.replace('\n', "\r"), "expected a line feed"),
    ] {
        shell.write("w.vcd", &text);
        shell.refuses("view w.vcd --json", remedy);
    }
    shell.write("w.vcd", SAMPLE);
    for (options, remedy) in [
        ("--scope dot", "the nearest is `tb"),
        ("--signal count", "the nearest is `dut.count`"),
        ("--clock volts", "no one-bit signal `volts`"),
        ("--cycles 50..", "it has cycles 0 to 3"),
        ("-o w.vcd", "name it .html"),
    ] {
        shell.refuses(&format!("view w.vcd {options}"), remedy);
    }
    shell.refuses("view absent.vcd", "absent.vcd: cannot read it");
    shell.text("sim fifo --wave w.fst", 0);
    let whole = std::fs::read(shell.path("w.fst")).unwrap();
    let mut boastful = whole.clone();
    boastful[whole.len() - 7] = 1;
    for damaged in [&whole[..whole.len() - 20], &boastful] {
        std::fs::write(shell.path("w.fst"), damaged).unwrap();
        shell.refuses("view w.fst", "the FST is damaged or cut off");
    }
    assert_eq!(shell.read("w.html"), "earlier");
}

#[test]
fn a_wave_that_is_too_large_is_refused_with_the_options_that_narrow_it() {
    let shell = with_sample();
    let file = std::fs::File::options()
        .write(true)
        .open(shell.path("w.vcd"));
    file.unwrap().set_len(3 << 30).unwrap();
    shell.refuses("view w.vcd", "narrow it with --scope, --cycles or --time");
}

#[test]
fn a_page_can_be_narrowed() {
    let shell = with_sample();
    for (options, said) in [
        ("--scope dut", "4 signals, cycles 0 to 3"),
        ("--scope tb.dut --cycles 2..2", "4 signals, cycles 2 to 2"),
        ("--time 6000..16000", "6 signals, cycles 1 to 2"),
        ("--clock dut.done", "6 signals, cycles 0 to 1"),
    ] {
        let text = shell.text(&format!("view w.vcd {options}"), 0);
        assert_eq!(text, format!("wrote w.html: {said}\n"));
    }
}

#[test]
fn a_diagram_has_the_chosen_signals_and_cycles_and_its_names_stay_text() {
    let shell = Shell::new();
    shell.write("w.vcd", &SAMPLE.replace("volts", "<a&b>"));
    shell.text(
        "view w.vcd --signal dut.count --signal '<a&b>' --cycles 2.. -o d.svg",
        0,
    );
    let svg = shell.read("d.svg");
    let texts = svg
        .split("</text>")
        .filter_map(|piece| piece.rsplit('>').next());
    assert_eq!(
        Vec::from_iter(texts),
        [
            "2",
            "3",
            "dut.count",
            "1",
            "FE",
            "&lt;a&amp;b&gt;",
            "1.25",
            "\n"
        ]
    );
}

#[test]
fn a_table_of_states_gives_names_to_bits() {
    let shell = Shell::new();
    let table = "$attrbegin misc 07 phase 2 Rest Work 00000000 00000001 1 $end\n\
                 $attrbegin misc 07 \"\" 1 $end\n$var reg 8";
    shell.write("w.vcd", &SAMPLE.replace("$var reg 8", table));
    shell.text("view w.vcd --signal dut.count -o d.svg", 0);
    let svg = shell.read("d.svg");
    assert!(svg.contains(">Rest<") && svg.contains(">Work<"), "{svg}");
}
