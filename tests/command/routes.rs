//! `uncore routes`.

use serde_json::json;

use crate::shell::Shell;

const MACHINE: &str = "routes -p x=8 -p y=4 -p z=2 -p spares=4";

#[test]
fn the_printed_tables_say_where_the_spares_sit_and_what_they_replace() {
    let text = Shell::new().text("routes --replace 3", 0);
    for line in [
        "physical node 8 is a spare, in the X ring at Z=0 Y=0 and the Z ring at Y=0 X=0",
        "logical node 3 (Z=0 Y=1 X=1) moves from physical node 3 to 8",
        "physical node 3 (no logical number)",
        "      2  Z=0 Y=1 X=0         2  +1 vc1  +1 vc0  .       40061",
    ] {
        assert!(text.lines().any(|it| it == line), "{line}\n{text}");
    }
}

#[test]
fn a_node_is_named_by_its_number_or_its_place_in_any_spelling() {
    let shell = Shell::new();
    let report = |node| shell.json(&format!("{MACHINE} --from 18 --replace '{node}'"), 0);
    let by_number = report("19");
    assert_eq!(
        by_number["replacements"],
        json!([{"logical": 19, "failed": 19, "spare": 64}])
    );
    let way = |direction, hops, channel| json!({"direction": direction, "hops": hops, "channel": channel});
    assert_eq!(
        by_number["tables"][0]["entries"][19],
        json!({"logical": 19, "physical": 64, "x": way("-", 2, 0), "y": way("+", 2, 1), "z": way("-", 1, 1), "word": 0x7_1892})
    );
    for spelling in [
        "0x13",
        "z=0,y=2,x=3",
        "X=3 Y=2 Z=0",
        " y = 2, z = 0, x = 3 ",
    ] {
        assert_eq!(report(spelling), by_number, "{spelling}");
    }
}

#[test]
fn each_physical_node_gets_a_readmemh_file_with_its_words() {
    let shell = Shell::new();
    let report = shell.json(
        &format!("{MACHINE} -p gateway=1 --replace 19 -o 'my tables'"),
        0,
    );
    assert_eq!(report["files"].as_array().unwrap().len(), 69);
    for (node, table) in report["tables"].as_array().unwrap().iter().enumerate() {
        let file = shell.read(&format!("my tables/routes_{node}.hex"));
        let lines = file.lines().filter(|line| !line.starts_with("//"));
        let words: Vec<_> = lines
            .map(|line| u64::from_str_radix(line, 16).ok())
            .collect();
        let entries = table["entries"].as_array().unwrap().iter();
        assert_eq!(
            words,
            entries
                .map(|entry| entry["word"].as_u64())
                .collect::<Vec<_>>()
        );
        assert_eq!(words.len(), 65);
    }
}

#[test]
fn an_impossible_request_names_the_conflict_and_writes_nothing() {
    let shell = Shell::new();
    for (arguments, message) in [
        ("-p y=17", "takes 1 to 16"),
        ("-p spare=2", "spares"),
        ("--replace 1 --replace 2", "more failed nodes than spares"),
        ("--replace 8", "the nodes are 0 to 7"),
        (
            "--replace z=0,y=2,x=1",
            "Z=0 Y=2 X=1 is outside the 2 x 2 x 2 grid",
        ),
        ("--replace x=0,x=1,y=1", "each of its coordinates once"),
        ("--replace x=", "each of its coordinates once"),
        ("--replace one", "not a number"),
        ("--from 9", "the physical nodes are 0 to 8"),
    ] {
        shell.refuses(&format!("routes -o tables {arguments}"), message);
    }
    assert!(!shell.path("tables").exists());
}
