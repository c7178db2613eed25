//! The tutorial shows this crate's files, so what it shows is what the tests run.

include!("../src/main.rs");

#[test]
fn the_tutorial_quotes_this_crate_whole() {
    let tutorial = include_str!("../../../docs/tutorial.md");
    let quoted: Vec<&str> = (tutorial.split("```rust\n").skip(1))
        .filter_map(|rest| rest.split("```").next())
        .collect();
    let files = [
        include_str!("../src/lib.rs"),
        include_str!("meter.rs"),
        include_str!("../src/main.rs"),
    ];
    assert_eq!(quoted, files);
}

#[test]
fn the_program_exports_the_block_and_its_stock_widget() {
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();
    main().unwrap();
    let text = std::fs::read_to_string(folder.path().join("out/pulse_meter.v")).unwrap();
    assert!(text.contains("module pulse_meter (") && text.contains("module pulse_meter__strobe ("));
}
