//! Eurekas, and changes of mode.

use crate::script::{Run, pass, round};

fn on_circuit_3(text: &str) -> Run {
    pass("", &format!("host mode 3 eureka; sync; {text}"))
}

#[test]
fn the_first_to_finish_clears_every_bit_and_interrupts_every_pe() {
    let run = on_circuit_3(
        "pe0..8 arm 3; pe0..8 barrier 0; pe0..8 poll 3 -> 1; pe5 eureka 3; pe0..8 wait 3; pe0..8 poll 3 -> 0",
    );
    let (start, end) = round(&run.spans("eureka 3"));
    assert_eq!(end - start, 2, "it returns at once");
    assert_eq!(round(&run.spans("wait 3")).1 - start, 11);
}

#[test]
fn an_early_armer_sees_no_eureka_while_the_others_arm() {
    on_circuit_3(
        "pe0 arm 3; pe0 idle 50; pe0 poll 3 -> 1; sync; pe1..8 arm 3; pe0 idle 50; sync; pe0..8 poll 3 -> 1",
    );
}

#[test]
fn an_early_eureka_is_held_until_all_have_armed_and_then_takes_4l_plus_7() {
    let run = on_circuit_3(
        "pe7 idle 100; pe0..8 arm 3; pe0 eureka 3; pe1 idle 80; pe1 poll 3 -> 1; pe0..8 wait 3",
    );
    let last_armed = run.spans("arm 3")[7].0;
    assert_eq!(round(&run.spans("wait 3")).1 - last_armed, 4 * 3 + 7);
}

#[test]
fn eurekas_of_one_round_are_one_and_do_not_reach_the_next() {
    on_circuit_3(
        "pe0..8 arm 3; pe0..8 eureka 3; pe0..8 wait 3; pe0..8 arm 3; pe0..8 idle 60; pe0..8 poll 3 -> 1",
    );
}

#[test]
fn a_finder_that_does_not_wait_loses_no_eureka() {
    on_circuit_3(&"pe0..8 arm 3; pe0 eureka 3; pe1..8 wait 3;".repeat(3));
}

#[test]
fn a_eureka_stays_in_its_group() {
    on_circuit_3(
        "host group 3 0 2; host group 3 2 6; sync; pe0..8 arm 3; pe1 eureka 3; pe0..2 wait 3; pe0..2 arm 3; sync;
         pe2..8 poll 3 -> 1; sync; pe7 eureka 3; pe2..8 wait 3; sync; pe0..2 poll 3 -> 1",
    );
}

#[test]
fn a_verb_in_the_wrong_mode_or_a_eureka_without_arm_is_an_error() {
    on_circuit_3(
        "pe0 barrier 3 -> error; pe0 arrive 3 -> error; pe0 eureka 3 -> error; pe0 poll 3 -> 0;
         pe1 arm 4 -> error; pe1 poll 4 -> 0; pe1 arrive 4; pe1 eureka 4 -> error; pe1 poll 4 -> 1;
         pe2 arm 3; pe2 eureka 3; pe2 eureka 3 -> error",
    );
}

#[test]
fn the_mode_changes_between_rounds_without_a_false_release() {
    let eureka = "host mode 3 eureka; sync; pe0..8 arm 3; pe0 idle 40; pe0 poll 3 -> 1; pe0 eureka 3; pe0..8 wait 3; sync;";
    let barrier = "host mode 3 barrier; sync; pe0..7 arrive 3; pe0 idle 40; pe0 poll 3 -> 1; sync; pe7 barrier 3; pe0..7 wait 3; sync;";
    pass("", &[barrier, eureka, barrier, eureka].concat());
}

#[test]
fn a_change_of_mode_drops_an_open_round_and_the_same_mode_does_not() {
    on_circuit_3(
        "pe0..8 arm 3; sync; host mode 3 eureka; sync; pe0..8 poll 3 -> 1; sync; host mode 3 barrier; sync; pe0..8 poll 3 -> 0; pe0..8 barrier 3",
    );
}
