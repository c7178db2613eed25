//! What must hold of every design in the catalogue.

use serde_json::Value;
use uncore_catalogue::{designs, sizes};
use uncore_harness::{Design, Kind, Length, Scenario, Stimulus};
use uncore_toolchain::{Engine, Options};

use crate::shell::{Shell, untimed};

fn is_small_block(design: &Design) -> bool {
    let language = design.language(&design.params_at("").unwrap());
    language.unwrap().agent_summary() == "bench"
}

fn assert_engine_agrees_with_jit(design: &Design, engine: &str) {
    let shell = Shell::new();
    let tiny = sizes(design).tiny.split_whitespace();
    let size: String = tiny.map(|setting| format!(" -p {setting}")).collect();
    let stimuli: &[&str] = match design.kind {
        Kind::Soak => &["--seed 5 --cycles 1500"],
        _ if is_small_block(design) => &["", "--seed 5 --cycles 1500"],
        // The others may take thousands of cycles to clear their tables.
        _ => &["", "--seed 5 --operations 40"],
    };
    for stimulus in stimuli {
        let line = format!("sim {} {size} {stimulus}", design.name);
        let run =
            |engine| -> Value { untimed(shell.json(&format!("{line} --engine {engine}"), 0)) };
        assert_eq!(run(engine), run("jit"), "{line}");
    }
}

#[test]
fn rust_hdl_agrees_with_jit() {
    for design in designs() {
        assert_engine_agrees_with_jit(&design, "rust-hdl");
    }
}

#[test]
#[ignore = "needs Verilator"]
fn verilator_agrees_with_jit() {
    for design in designs() {
        if design.kind != Kind::Block || design.name == "fifo" {
            assert_engine_agrees_with_jit(&design, "verilator");
        }
    }
}

#[test]
fn tuning_for_busy_logic_changes_no_result() {
    for design in designs().iter().filter(|design| design.kind == Kind::Soak) {
        let params = design.params_at("load=100").unwrap();
        let outputs = |tuning_period| {
            let (seed, length) = (1, Length::Cycles(12_000));
            let options = Options {
                tuning_period: Some(tuning_period),
                ..Options::default()
            };
            let mut outcome = design
                .run(&params, Stimulus::Random { seed, length }, &options)
                .unwrap();
            assert_eq!(outcome.failure, None, "{}", design.name);
            outcome.sim.outputs()
        };
        assert_eq!(outputs(100), outputs(u64::MAX), "{}", design.name);
    }
}

#[test]
fn jit_traces_the_wave_and_the_coverage_that_rust_hdl_does() {
    let folder = tempfile::tempdir().unwrap();
    for design in designs().iter().filter(|design| design.kind == Kind::Soak) {
        let params = design.params_at(sizes(design).tiny).unwrap();
        let observe = |engine| {
            let options = Options {
                engine,
                wave: Some(folder.path().join("wave.vcd")),
                coverage: true,
                tuning_period: Some(20),
                ..Options::default()
            };
            let (seed, length) = (1, Length::Cycles(250));
            let outcome = design
                .run(&params, Stimulus::Random { seed, length }, &options)
                .unwrap();
            (
                std::fs::read(options.wave.unwrap()).unwrap(),
                outcome.sim.coverage(),
            )
        };
        assert!(
            observe(Engine::Jit) == observe(Engine::RustHdl),
            "{}",
            design.name
        );
    }
}

#[test]
fn names_are_unique_and_every_corner_proof_and_scenario_is_legal() {
    let all = designs();
    for design in &all {
        assert_eq!(all.iter().filter(|it| it.name == design.name).count(), 1);
        for proof in &design.proofs {
            design.params_at(proof.settings).unwrap();
        }
        let corners = design.all_corners().unwrap();
        for (place, params) in corners.iter().enumerate() {
            assert!(
                !corners[..place].contains(params),
                "{} {params} is repeated",
                design.name
            );
            for scenario in design.scenarios(params) {
                design.scenario(params, scenario.name).unwrap();
            }
        }
    }
}

#[test]
fn every_design_writes_its_wave_layout_and_verilog() {
    let shell = Shell::new();
    for design in designs() {
        let length = if design.kind == Kind::Soak {
            "--cycles 500"
        } else {
            ""
        };
        let report = shell.json(&format!("sim {} {length} --out out", design.name), 0);
        let file = |ending| format!("out/{}.{ending}", design.top_module());
        assert_eq!(
            report["files"],
            serde_json::json!(["vcd", "gtkw", "sucl", "html", "v"].map(file))
        );
        assert!(
            shell
                .read(&file("gtkw"))
                .contains(&format!("\n{}.", design.top_module()))
        );
    }
}

#[test]
fn random_traffic_written_as_a_file_gives_the_same_run() {
    for design in designs().iter().filter(|design| design.kind != Kind::Soak) {
        let (params, seed) = (design.params_at("").unwrap(), 3);
        let run = |stimulus: Stimulus| {
            let mut outcome = design.run(&params, stimulus, &Options::default()).unwrap();
            assert_eq!(outcome.failure, None, "{}", design.name);
            (
                outcome.batches,
                (outcome.sim.cycle(), outcome.checked, outcome.sim.outputs()),
            )
        };
        let length = Length::Checked(500);
        let (batches, random) = run(Stimulus::Random { seed, length });
        let episodes = design.episodes(&params, seed, batches).unwrap();
        let text = episodes.scenario(&episodes.spans).to_string();
        let file = Scenario::parse(design.language(&params).unwrap(), &design.name, &text);
        assert_eq!(
            run(Stimulus::Scenario(&file.unwrap())).1,
            random,
            "{}",
            design.name
        );
    }
}

#[test]
fn a_block_bench_names_every_port_as_the_export_does() {
    for design in designs().iter().filter(|design| design.kind == Kind::Block) {
        let params = design.params_at("").unwrap();
        let language = || design.language(&params).unwrap();
        if !is_small_block(design) {
            continue;
        }
        let netlist = design.netlist(&params, "top").unwrap();
        let synthesized = &netlist.synthesized()[netlist.top_id()].signals;
        let ports = netlist.top().ports().filter(|(id, _)| synthesized[*id]);
        for (_, port) in ports.filter(|(_, it)| it.name != "clock" && it.name != "reset") {
            let lines = [
                format!("bench set {} 0", port.name),
                format!("bench get {}", port.name),
            ];
            let known = (lines.iter()).any(|line| Scenario::parse(language(), "", line).is_ok());
            assert!(known, "{} has no port {}", design.name, port.name);
        }
    }
}
