use serde_json::json;

use crate::shell::Shell;

#[test]
fn each_design_is_listed_with_its_defaults() {
    let list = Shell::new().json("list", 0);
    let fifo = list
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["name"] == "fifo");
    let wanted = json!({
        "name": "fifo", "kind": "block", "family": "prim",
        "summary": "A valid/ready queue, in registers or block RAM",
        "params": {"depth": 4, "width": 32}
    });
    assert_eq!(fifo, Some(&wanted));
}

#[test]
fn one_design_is_described_at_the_parameters_given() {
    let text = Shell::new().text("list FIFO -p width=128", 0);
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in [
        "depth=4 1 to 65536",
        "input 128 push_data",
        "get push_ready|pop_valid|pop_data -> VALUE",
        "built-in",
    ] {
        assert!(text.contains(part), "{part}: {text}");
    }
}
