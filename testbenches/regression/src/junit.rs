use std::time::Duration;

use quick_junit::{NonSuccessKind, SerializeError, TestCase, TestCaseStatus, TestSuite};

use crate::report::Report;
use crate::runner::CaseResult;

/// JUnit XML, with a suite for each design.
pub fn junit(report: &Report) -> Result<String, SerializeError> {
    let mut junit = quick_junit::Report::new("uncore");
    for tests in report.tests.chunk_by(|one, next| one.design == next.design) {
        let mut suite = TestSuite::new(&tests[0].design);
        suite.add_test_cases(tests.iter().map(test_case));
        junit.add_test_suite(suite);
    }
    junit.to_string()
}

fn test_case(test: &CaseResult) -> TestCase {
    let mut status = TestCaseStatus::success();
    if let Some(failure) = &test.failure {
        let shrunk = test
            .shrunk
            .iter()
            .map(|command| format!("\nshrunk: {command}"));
        let commands = format!("repeat: {}{}", test.repeat, shrunk.collect::<String>());
        status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_message(failure).set_description(commands);
    }
    let mut case = TestCase::new(&test.name, status);
    case.set_classname(&test.design)
        .set_time(Duration::from_secs_f64(test.seconds));
    case
}
