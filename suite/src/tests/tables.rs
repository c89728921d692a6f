//! CSV and TSV, in the layouts of test managers.

use super::*;
use crate::load_with;

const TWO_TESTS: [&str; 2] = ["Pay: a | ?x | b | ?y", "Leave: c | ?z"];

#[test]
fn the_usual_exports_give_the_same_tests() {
    for source in [
        "ID,Title,Steps,Expected Result\nC1,Pay,\"1. a\n2. b\",\"1. x\n2. y\"\nC2,Leave,c,z",
        "ID,Title,Steps,Steps (Step),Steps (Expected Result)\nC1,Pay,\"1. a\nExpected Result:\nx\n2. b\",a,x\n,,,b,y\nC2,Leave,,c,z",
        "Title,Steps\nPay,\"1. a\nExpected Result:\nx\n2. b\nExpected Result:\ny\"\nLeave,\"c\nExpected: z\"",
        "Key,Name,Test Script (Step-by-Step) - Step,Test Script (Step-by-Step) - Expected Result\nT1,Pay,<p>a</p>,x\n,,b,y\nT2,Leave,c,z",
        "TCID;Test Summary;Action;Data;Result\n1;Pay;a;;x\n1;;b;N/A;y\n2;Leave;c;;z",
        "ID,Work Item Type,Title,Test Step,Step Action,Step Expected\n1,Test Case,Pay,,,\n,,,1,a,x\n,,,2,b,y\n2,Test Case,Leave,,,\n,,,1,c,z",
        "Test Case,Step #,Step,Expected,Result\nPay,1,a,x,Pass\nPay,2,b,y,Fail\nLeave,1,c,z,",
        "title,steps_actions,steps_result,suite\n,,,Cart\nPay,\"1. \"\"a\"\"\n2. \"\"b\"\"\",\"1. \"\"x\"\"\n2. \"\"y\"\"\",\nLeave,\"1. \"\"c\"\"\",\"1. \"\"z\"\"\",",
        "sep=;\nRelease 4, all cases\n\n;;\n TITLE ;STEPS;expected_result\n\nPay;1) a 2) b;1) x 2) y\n;;\nLeave;c;z\n",
        "Name\tSteps\tExpected\nPay\t<ol><li>a</li><li>b</li></ol>\t1. x<br>2. y\nName\tSteps\tExpected\nLeave\tc\tz",
    ] {
        let suite = clean("s.csv", source);
        assert_eq!((outline(&suite), warnings(&suite)), (TWO_TESTS.map(String::from).to_vec(), vec![]), "{source}");
    }
}

#[test]
fn rows_for_suites_group_the_cases_and_a_case_without_steps_stays() {
    let source = "ID,Type,Title,Steps,Tags\nSigning in,,,,\n007,,A,a,\"x, y z\"\n,Suite,Cart,,\n2,,B,,p q\nT3,,,,\n";
    let suite = clean("s.csv", source);
    let tests: Vec<_> = suite.tests.iter().map(|test| (&*test.suite, test.line, test.tags.join("+"))).collect();
    assert_eq!(tests, [("Signing in", 3, "x+y z".into()), ("Cart", 5, "p+q".into()), ("Cart", 6, String::new())]);
    assert_eq!(
        (ids(&suite), outline(&suite)),
        (vec!["007", "2", "T3"], vec!["A: a".into(), "B: ".into(), "T3: ".into()])
    );
}

#[test]
fn no_step_or_check_is_lost_or_moved_without_a_word() {
    let reads = |source, test, cause| assert_reads("s.csv", source, &[test], &[cause]);
    reads(
        "Title,Steps,Behavior\nPay,a,\"\"\"Paid\"\" is visible\"",
        "Pay: a",
        "1: the column \"Behavior\" is not read",
    );
    reads("ID,Title,Steps\nC1,Pay,a\n\"Click \"\"Pay\"\"\",,", "Pay: a", "3: a step alone in the first column");
    reads("Title,Steps (Step),Steps (Shared step ID)\nPay,a,\n,,4", "Pay: a", "3: a shared step");
    reads("ID,Title,Step #,Steps\nC1,Pay,2,b\nC1,Pay,1,a", "Pay: b | a", "3: this step's number is lower");
    let swapped = sole_problem("s.csv", "Title,Steps,Expected\nA,a,x\nTitle,Expected,Steps\nB,y,b");
    assert!(swapped.starts_with("s.csv:3: a second header"), "{swapped}");
    let wide = "## Pay\n\n| Step | Expected |\n|--|--|\n| a | | x is shown |\n| b |\n";
    assert_reads("s.md", wide, &["Pay: a | b"], &["3: the column that holds \"x is shown\" has no name"]);
    let bold = "<suite><cases><case><title>Pay</title><steps>Click <b>it</b> now</steps></case></cases></suite>";
    assert_reads("s.xml", bold, &["Pay: Click it now"], &[]);
}

#[test]
fn values_stay_as_typed() {
    let source = "Title\tSteps\tExpected\nno\t1.10\t007\nB\tFill \"A\" with \"<br>&amp;\"\t\"Paid\" is visible\nC\t1.png\t404.\n";
    let read = ["no: 1.10 | ?007", "B: Fill \"A\" with \"<br>&amp;\" | ?\"Paid\" is visible", "C: 1.png | ?404."];
    assert_eq!(outline(&clean("s.tsv", source)), read);
}

#[test]
fn results_are_checked_at_the_end_unless_they_are_numbered_after_the_steps() {
    let suite =
        clean("s.csv", "Title,Steps,Expected\nA,\"1. a\n2. b\n3. c\",\"1. x\n2. y\"\nB,\"1. a\n2. b\n3. c\",2. x\n");
    assert_eq!(outline(&suite), ["A: a | b | c | ?x | ?y", "B: a | b | ?x | c"]);
    assert_eq!(suite.tests[0].steps.iter().map(|step| step.line.unwrap()).collect::<Vec<_>>(), [2, 3, 4, 4, 5]);
}

#[test]
fn what_is_written_for_people_runs_where_it_can_and_is_mentioned_where_not() {
    let source = "Title,Preconditions,Steps,Test Data,Postconditions,Expected (old)\n\
                  A,Go to /login,Sign in,ada,Go back,\nB,A user exists,Reload,bob,,\nC,Is signed in,Go to /bob,bob,,\n";
    let suite = clean("s.csv", source);
    assert_eq!(outline(&suite), ["A: Go to /login | Sign in\nTest data: ada | Go back", "B: Reload", "C: Go to /bob"]);
    assert!(suite.tests[0].steps[2].teardown);
    let preconditions = "3: preconditions that are not all direct steps are not run (here and 1 more";
    assert_begin(
        &warnings(&suite),
        &["1: the column \"Expected (old)\" is not read", preconditions, "3: test data is not used"],
    );
}

#[test]
fn namesakes_are_one_test_only_where_each_row_is_one_step() {
    let suite = clean("s.csv", "Title,Steps\nA,\"a\nb\"\nA,\"c\nd\"\nB,e\nB,f\n");
    assert_eq!(outline(&suite), ["A: a | b", "A: c | d", "B: e | f"]);
    assert_begin(&warnings(&suite), &["7: rows with the same title"]);
    assert_eq!(outline(&clean("s.csv", "Title,Steps,Section\nA,a,S\n,,S\n,b,S\n")), ["A: a | b"]);
    assert_eq!(outline(&clean("s.csv", "Title,Step No,Steps\nA,1,a\nA,1,b\n")), ["A: a", "A: b"]);
}

#[test]
fn other_names_of_columns_can_be_given() {
    let folder = folder(&[("s.csv", "Fall;Ablauf;Soll;Name\nPay;a;x;Ada\n".as_bytes())]);
    let read = |columns: &str| load_with(&[folder.path().join("s.csv")], &columns.parse().unwrap());
    assert_eq!(outline(&read("title=fall, steps=Ablauf,expected=Soll").0[0]), ["Pay: a | ?x"]);
    assert!(read("").1[0].message.ends_with("\"Name\" is known to hold the steps: name it with --columns steps=NAME"));
    assert!("owner=Ada".parse::<crate::Columns>().unwrap_err().to_string().contains("the roles are id, title"));
}

#[test]
fn a_row_that_cannot_be_read_safely_is_refused_by_line() {
    for (rows, cause) in [
        ("A,\"a\nB,b\n", "s.csv:2: a quote opens a cell here and is never closed"),
        ("A,\"a\nB,\"b\"\n", "s.csv:2: a quote opens a cell here, and one on line 3 ends it"),
        ("A,\"Click \"Save\"\"\n", "s.csv:2: a quote opens a cell here, and one on line 2 ends it"),
        ("A,Pay, then leave\n", "s.csv:2: \"then leave\" stands beyond the header's last column"),
        (",a\nB,b\n", "s.csv:2: this row has steps, but no title"),
    ] {
        assert_begin(&[sole_problem("s.csv", format!("Title,Steps\n{rows}"))], &[cause]);
    }
    assert!(sole_problem("s.csv", "Fall,Steps\nA,a\n").contains("--columns title=NAME"));
    assert!(sole_problem("s.csv", "ID,Title,Steps\n1,A,a\n1,B,b\n").starts_with("s.csv:3: duplicate id"));
}

#[test]
fn two_exports_may_number_their_cases_alike() {
    let (suites, problems) = load_all(&[("a.csv", b"ID,Steps\n1,a\n2,b"), ("b.csv", b"ID,Steps\n1,c")]);
    assert_eq!((ids(&suites[0]), ids(&suites[1]), problems), (vec!["a-csv-1", "2"], vec!["b-csv-1"], vec![]));
}

#[test]
fn exports_of_one_name_are_told_apart_by_their_folders() {
    let (suites, problems) = load_all(&["a/s.csv", "b/s.csv", "t.csv"].map(|name| (name, &b"ID,Steps\n1,a"[..])));
    assert_eq!(problems, [""; 0]);
    assert_eq!(suites.iter().flat_map(ids).collect::<Vec<_>>(), ["a-s-csv-1", "b-s-csv-1", "t-csv-1"]);
}
