use uncore_toolchain::prelude::*;

use crate::lockstep::assert_clean;
use crate::properties::Pair;

/// The text that a tool sees without `FORMAL`.
fn synthesized(text: &str) -> String {
    let mut depth = 0;
    let keep = |line: &&str| {
        depth += i32::from(*line == "`ifdef FORMAL") - i32::from(*line == "`endif");
        depth == 0
    };
    text.lines().filter(keep).collect::<Vec<_>>().join("\n")
}

#[test]
fn synthesis_sees_neither_properties_nor_their_history() {
    let text = verilog::write(&elaborate(&Pair::new(), "pair").unwrap());
    for formal in [
        "count_stays_small: assert",
        "was_stepping",
        "jam_is_low: assume",
        "pair__rules",
    ] {
        assert!(
            text.contains(formal) && !synthesized(&text).contains(formal),
            "{formal}\n{text}"
        );
    }
}

#[test]
fn a_module_has_its_doc_comment_parameters_and_named_states() {
    let text = verilog::write(&elaborate(&Pair::new(), "pair").unwrap());
    for part in [
        "/// Counts the cycles with `step` high.\n",
        "/// Parameters: limit = 9\nmodule pair__tally (",
        "localparam [1:0] PHASE_BUSY = 2'd1;",
        "if (reset) phase <= PHASE_IDLE;",
    ] {
        assert!(text.contains(part), "{part}\n{text}");
    }
}

#[derive(LogicBlock, Default)]
struct Keywords {
    begin: Signal<In, Bit>,
    r#type: Signal<In, Bit>,
    a_0: Signal<In, Bits<8>>,
    a: [Signal<In, Bit>; 1],
    keywords: Signal<In, Bit>,
    unread: Signal<In, Bit>,
    int: Signal<Out, Bit>,
    fixed: Signal<Out, Bits<3>>,
}

impl Logic for Keywords {
    #[hdl_gen]
    fn update(&mut self) {
        self.int.next = self.begin.val()
            ^ self.r#type.val()
            ^ self.a_0.val().get_bit(3)
            ^ self.a[0].val()
            ^ self.keywords.val();
        self.fixed.next = 5.into();
    }
}

#[test]
fn keywords_and_clashes_are_renamed() {
    let netlist = elaborate(&Keywords::default(), "top").unwrap();
    let ports: Vec<&str> = netlist
        .top()
        .ports()
        .map(|(_, port)| port.name.as_str())
        .collect();
    assert_eq!(
        ports,
        [
            "begin_", "type_", "a_0", "a_0_2", "keywords", "unread", "int_", "fixed"
        ]
    );
}

#[test]
#[ignore = "needs Verilator, Icarus and Yosys"]
fn awkward_names_and_comments_draw_no_warning() {
    assert_clean(&verilog::write(
        &elaborate(&Keywords::default(), "keywords").unwrap(),
    ));
    assert_clean(&verilog::write(&elaborate(&Pair::new(), "pair").unwrap()));
}

#[test]
fn a_failed_export_leaves_the_folder_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let netlist = elaborate(&Pair::new(), "pair").unwrap();
    std::fs::create_dir(folder.path().join("pair.v")).unwrap();
    let message = verilog::export(&netlist, folder.path())
        .unwrap_err()
        .to_string();
    assert!(message.contains("pair.v"), "{message}");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}
