use uncore_harness::Scenario;

use crate::post::{parse, post};

const CLEAN: &str = "tx0 post 1 254\nsync\nstalls 30 7\nrx take -> 1\nrx backlog -> none\n\
                     rx greet tx1 cross -> cross\ntx1 greet tx1 glad -> error\nrx take -> any\n";

fn read(bytes: &[u8]) -> Result<String, String> {
    let (design, file) = (post(), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, bytes).unwrap();
    let language = design.language(&design.params_at("").unwrap()).unwrap();
    let scenario = Scenario::read(language, file.path()).map_err(|error| error.to_string())?;
    Ok(scenario.to_string())
}

#[test]
fn a_file_reads_the_same_however_it_was_typed_or_saved() {
    let utf16 = format!("\u{FEFF}{CLEAN}");
    let variants = [
        CLEAN.into(),
        CLEAN.to_uppercase().into(),
        CLEAN.replace('\n', "\r\n").into(),
        format!("# Title\r{}", CLEAN.replace('\n', "\r")).into(),
        CLEAN
            .replace(' ', " \t\u{A0}")
            .replace('\n', " # why\n\n")
            .into(),
        CLEAN.replace(" -> ", "->").replace("tx1", "n0.tx1").into(),
        CLEAN
            .replace("254", "0XF_e")
            .replace("-> 1", "-> 0b0_1")
            .into(),
        format!("\u{FEFF}{}", CLEAN.trim_end()).into(),
        [b"# caf\xE9\n", CLEAN.as_bytes()].concat(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for variant in variants {
        assert_eq!(read(&variant).as_deref(), Ok(CLEAN), "{variant:?}");
    }
}

#[test]
fn a_binary_or_empty_file_is_refused() {
    assert!(read(b"\x7FELF\0\0").unwrap_err().contains("binary file"));
    assert!(
        read(b"# nothing\nsync\n")
            .unwrap_err()
            .contains("nothing to run")
    );
}

#[test]
fn a_bad_line_is_named_with_its_remedy() {
    for (line, remedy) in [
        (
            "txx1 post 1",
            "did you mean `tx1`? (agents: rx, tx0 to tx1)",
        ),
        ("snyc", "did you mean `sync`?"),
        ("tx0 psot 1", "unknown verb `psot`; did you mean `post`?"),
        ("tx0 take", "tx0 cannot `take`; that is for a receiver"),
        ("tx0", "a verb must follow"),
        ("tx0 post", "`post BYTE…` has 1 to 4 arguments, not 0"),
        ("tx0 post 1 2 3 4 5", "1 to 4 arguments, not 5"),
        ("tx0 post 256", "it takes 8 bits, and the nearest is 255"),
        ("tx0 post -1", "`-1` is not a number"),
        ("tx0 post 0x", "`0x` is not a number"),
        (
            "tx0 post 0x1_0000_0000_0000_0000_0000_0000_0000_0000",
            "wider than 128 bits",
        ),
        ("tx0 post 0xFF 1", "0xFF travels alone"),
        ("tx0 post 1 -> 1", "`post` gives ok or error, never `1`"),
        ("rx take -> 300", "BYTE `300` is out of range"),
        ("rx take -> none", "`none` is not a number"),
        ("rx take -> 1 2", "has 1 result, not 2"),
        ("rx take ->", "a result must follow"),
        ("-> 1", "must follow an operation"),
        ("rx greet rx glad", "`rx` is not a sender"),
        ("rx greet tx0 gald", "did you mean `glad`?"),
        ("sync now", "stands alone"),
        ("stalls 100 1", "the nearest is 99"),
        ("\u{1B}[2J", "the control character `\\u{1b}`"),
    ] {
        let error = parse("", &format!("rx idle 1\n\n{line}")).err();
        let error = error.map_or("accepted".to_owned(), |error| error.to_string());
        assert!(
            error.starts_with("file: line 3: ") && error.contains(remedy),
            "{line}: {error}"
        );
    }
}
