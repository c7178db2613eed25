use uncore_litmus::{Flaw, Report, Test};
use uncore_toolchain::Options;

use crate::{ONCE, run, states};

const CLEAN: &str = "RISCV clean
{ x=3; 0:x6=x; 1:x6=x; }
 P0          | P1          ;
 li x5,1     | lw x7,0(x6) ;
 sw x5,0(x6) |             ;
exists (1:x7=1 /\\ x=1)
";

fn run_once(texts: impl IntoIterator<Item = String>) -> Vec<Result<Report, Flaw>> {
    let tests = Vec::from_iter(texts.into_iter().map(|text| Test::parse(&text).unwrap()));
    run("numaq", "nodes=2 cpus=1", &Options::default(), &tests, ONCE)
}

/// One thread, in which `x1` is -7, `x2` is 2, and `x3` points to `x`, which is 5.
fn alone(code: &str, condition: &str) -> String {
    format!("RISCV alone\n{{ 0:x1=-7; 0:x2=2; 0:x3=x; x=5; }}\nP0;\n{code};\n{condition}")
}

#[test]
fn spelling_makes_no_difference() {
    let clean = Test::parse(CLEAN).unwrap();
    for (plain, other) in [
        ("\n", "\r\n"),
        ("\n", "\r"),
        (" ", "\t\u{A0} "),
        (",", " , "),
        ("RISCV clean", "riscv clean (* a (* nested *) remark *)"),
        ("x=3;", "uint32_t [x] = 0x3;;"),
        ("0:x6=x", "P0:t1=&x"),
        ("sw x5,0(x6)", "SW T0,(X6)"),
        ("li x5,1", "addi x5,zero,1"),
        ("exists (1:x7=1 /\\ x=1)\n", "Exists\n1:t2=1/\\[x]=1;"),
    ] {
        assert_eq!(
            Test::parse(&CLEAN.replace(plain, other)).as_ref(),
            Ok(&clean),
            "{other:?}"
        );
    }
}

#[test]
fn a_flaw_is_named_with_its_line() {
    let deep = "(".repeat(100_000);
    for (good, bad, line, why) in [
        (CLEAN, "", 1, "empty"),
        ("RISCV", "AArch64", 1, "`AArch64` is not supported"),
        ("clean", "", 1, "name is missing"),
        ("{", "", 2, "has no `{`"),
        ("x=3;", "x=3", 2, "expected `;`"),
        ("x=3", "x=0x100000000", 2, "32 bits"),
        ("x=3", "x=3; x=4", 2, "set twice"),
        ("1:x6", "2:x6", 2, "no thread 2"),
        ("1:x6=x", "1:x0=1", 2, "always 0"),
        ("P1", "P2", 3, "`P1`"),
        ("li x5,1", "lr.w x5,(x6)", 4, "`lr.w` is not supported"),
        (
            "li x5,1",
            "amoswap.d x5,x5,(x6)",
            4,
            "`amoswap.d` is not supported",
        ),
        ("li x5,1", "li x32,1", 4, "`x32`"),
        ("li x5,1", "li x5,1,2", 4, "expected `|`"),
        ("li x5,1", "fence r,x", 4, "`rw`"),
        ("li x5,1", "j away", 4, "no label `away`"),
        ("li x5,1", "a: a:", 4, "already has a label"),
        ("lw x7,0(x6) ;", "lw x7,0(x6)", 4, "expected `;`"),
        ("|             ;", ";", 5, "needs 2 cells"),
        ("sw", "(* sw", 5, "no `*)`"),
        ("exists (1:x7=1 /\\ x=1)", "", 5, "a final condition"),
        ("x=1)", "y=1)", 6, "unknown location `y`"),
        ("x=1)", "x=1", 6, "expected `)`"),
        ("x=1)", "x=1) x", 6, "the end of the file"),
        ("(1:x7", &deep, 6, "100 deep"),
    ] {
        let flaw = Test::parse(&CLEAN.replace(good, bad)).unwrap_err();
        assert!(flaw.line == line && flaw.why.contains(why), "{why}: {flaw}");
    }
}

#[test]
fn a_file_that_is_cut_short_anywhere_is_refused() {
    let whole = CLEAN.trim_end();
    assert!((0..whole.len()).all(|length| Test::parse(&whole[..length]).is_err()));
}

#[test]
fn a_test_that_cannot_run_is_a_flaw_and_the_next_still_runs() {
    let three = "RISCV three\n{}\nP0|P1|P2;\nexists true".to_owned();
    let flawed = ["lw x5,4(x3)", "again: j again"].map(|code| alone(code, "exists x=0"));
    let mut all = run_once(flawed.into_iter().chain([three, CLEAN.to_owned()]));
    assert!(all.pop().unwrap().is_ok());
    let reasons = [
        (4, "no location at 4(x3)"),
        (4, "still in a loop"),
        (3, "the machine has 2"),
    ];
    for (result, (line, why)) in all.into_iter().zip(reasons) {
        let flaw = result.unwrap_err();
        assert!(flaw.line == line && flaw.why.contains(why), "{why}: {flaw}");
    }
}

#[test]
fn instructions_compute_as_on_rv64() {
    let cases: [(&str, i64); 27] = [
        ("sub x5,x2,x1", 9),
        ("andi x5,x1,12", 8),
        ("ori x5,x2,3; xor x5,x5,x2", 1),
        ("slli x5,x2,62", i64::MIN),
        ("slliw x5,x2,30", -1 << 31),
        ("srli x5,x1,60", 15),
        ("srliw x5,x1,28", 15),
        ("sra x5,x1,x2", -2),
        ("slt x5,x1,x2", 1),
        ("sltu x5,x1,x2", 0),
        ("mul x5,x1,x2", -14),
        ("div x5,x1,x2", -3),
        ("div x5,x2,x0", -1),
        ("divuw x5,x1,x2", 0x7FFF_FFFC),
        ("rem x5,x1,x2", -1),
        ("remu x5,x1,x2", 1),
        ("lui x5,0x80000", -1 << 31),
        ("not x5,x1; neg x5,x5", -6),
        ("li x0,4; mv x5,x0", 0),
        ("sw x1,0(x3); lw x5,0(x3)", -7),
        ("addi x4,x3,8; lw x5,-8(x4)", 5),
        ("amoswap.w.aq.rl x5,x2,(x3); lw x4,(x3); add x5,x5,x4", 7),
        ("fence; fence.tso; fence.i; fence iorw,iorw; snez x5,x1", 1),
        ("blt x1,x2,out; li x5,1; out:", 0),
        ("bltu x1,x2,out; li x5,1; out:", 1),
        ("blez x2,out; li x5,1; out:", 1),
        ("again: addi x5,x5,3; addi x2,x2,-1; bgtz x2,again", 6),
    ];
    let all = run_once(cases.map(|(code, _)| alone(code, "locations [0:x5]")));
    for (report, (code, value)) in all.into_iter().zip(cases) {
        assert_eq!(
            states(&report.unwrap()),
            [format!("0:x5={value};")],
            "{code}"
        );
    }
}

#[test]
fn each_kind_of_condition_has_its_witnesses_and_verdict() {
    let cases = [
        ("exists x=5", 1, "Allowed", "Ok", "Always 1 0"),
        (
            "exists x=4 /\\ x=3 \\/ x!=5",
            0,
            "Allowed",
            "No",
            "Never 0 1",
        ),
        (
            "~exists x=5 \\/ x=4 /\\ false",
            1,
            "Forbidden",
            "No",
            "Always 1 0",
        ),
        ("~exists not x=5", 0, "Forbidden", "Ok", "Never 0 1"),
        ("forall x=4 => false", 0, "Required", "Ok", "Always 1 0"),
        ("forall 0:x2=3", 1, "Required", "No", "Never 0 1"),
        ("filter 0:x2=3 exists x=5", 0, "Allowed", "No", "Never 0 0"),
    ];
    let all = run_once(cases.map(|case| alone("nop", case.0)));
    for (report, (condition, observed, kind, verdict, count)) in all.into_iter().zip(cases) {
        let (report, lines) = (
            report.unwrap(),
            [
                format!("Test alone {kind}"),
                verdict.to_owned(),
                format!("Observation alone {count}"),
            ],
        );
        let text = report.to_string();
        let shown = lines.iter().all(|line| text.lines().any(|it| it == line));
        assert!(report.observed == observed && shown, "{condition}: {text}");
    }
}
