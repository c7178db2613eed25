use crate::shell::Shell;

#[test]
fn help_ends_with_examples() {
    let shell = Shell::new();
    assert!(
        shell
            .text("--help", 0)
            .contains("Examples:\n  uncore list\n")
    );
    assert!(
        shell
            .text("export -h", 0)
            .contains("\n  uncore export ring --bus")
    );
}

#[test]
fn every_shell_gets_completions() {
    let shell = Shell::new();
    for name in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(
            shell
                .text(&format!("completions {name}"), 0)
                .contains("verilog-only")
        );
    }
}

#[test]
#[ignore = "needs Bash"]
fn bash_completes_a_design() {
    let shell = Shell::new();
    shell.write("complete.sh", &shell.text("completions bash", 0));
    let script = "source complete.sh; COMP_WORDS=(uncore sim ring-s); COMP_CWORD=2; \
        _uncore uncore ring-s sim; echo ${COMPREPLY[@]}";
    assert_eq!(shell.run(&format!("bash -c '{script}'")), "ring-soak\n");
}

#[test]
fn tools_prints_the_environment() {
    assert!(Shell::new().text("tools", 0).contains("- verilator="));
}
