//! `uncore bench`.

use crate::shell::Shell;

#[test]
fn a_benchmark_needs_a_machine_and_threads_that_it_can_have() {
    let shell = Shell::new();
    shell.refuses("bench fifo", "such as `ring-soak`");
    shell.text("bench ring --threads 0", 2);
    shell.refuses("bench ring --threads 100000..", "ask for no more threads");
}

#[test]
#[ignore = "needs Verilator"]
fn both_simulators_end_a_race_with_the_same_outputs() {
    let line = "bench barrier -p pes=2 -p load=1 --threads 1 --cycles 3000";
    let rows = Shell::new().json(line, 0);
    assert_eq!(rows.as_array().unwrap().len(), 1);
    assert_eq!(rows[0]["size"], "pes=2");
    assert_eq!(rows[0]["cycles"], 3000);
    assert_eq!(rows[0]["verilator_threads"], 1);
    assert_eq!(rows[0]["outputs_agree"], true);
}
