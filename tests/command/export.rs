use crate::shell::Shell;

#[test]
fn name_changes_the_file_and_every_module() {
    let shell = Shell::new();
    shell.text("export fifo -p depth=20 --name my_queue -o 'a b/c'", 0);
    let verilog = shell.read("a b/c/my_queue.v");
    let modules = Vec::from_iter(verilog.lines().filter(|line| line.starts_with("module ")));
    assert!(
        modules.len() > 2
            && modules
                .iter()
                .all(|line| line.starts_with("module my_queue"))
    );
}

#[test]
fn all_writes_a_file_for_each_design() {
    let shell = Shell::new();
    let report = shell.json("export --all -o out", 0);
    assert_eq!(report["notes"], serde_json::json!([]));
    for design in uncore_catalogue::designs() {
        let top = design.top_module();
        assert!(
            shell
                .read(&format!("out/{top}.v"))
                .contains(&format!("module {top} "))
        );
    }
}

#[test]
fn a_failed_export_leaves_earlier_files_whole() {
    let shell = Shell::new();
    shell.text("export fifo --verilog-only -o out", 0);
    let before = shell.read("out/uncore_fifo.v");
    shell.refuses("export fifo -p depth=0 -o out", "the nearest is 1");
    shell.refuses(
        "export fifo --name ../escape -o out",
        "cannot name a module",
    );
    shell.refuses("export fifo --bus -o out", "choose ring");
    shell.refuses("export fifo -o out/uncore_fifo.v", "out/uncore_fifo.v");
    assert_eq!(shell.read("out/uncore_fifo.v"), before);
    assert_eq!(shell.path("out").read_dir().unwrap().count(), 1);
}
