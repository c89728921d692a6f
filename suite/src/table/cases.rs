//! Gathers a table's rows into cases: a row for each case or for each step, with rows for suites among them.

use super::cell::{has_struck_text, lines_of};
use super::columns::Role;
use super::layout::Layout;
use super::parts::parts_of;
use super::row::Row;
use super::script::Script;
use crate::direct::is_direct;
use crate::manual::{Case, Kind, Line, Part, Unused, folded};
use crate::model::Test;
use crate::problem::Fault;
use crate::reading::Reading;

const SUITE_KINDS: [&str; 6] = ["suite", "testsuite", "section", "folder", "group", "module"];
/// What Xray keeps in the same table as its tests.
const OTHER_KINDS: [&str; 5] = ["precondition", "preconditions", "testset", "testplan", "testexecution"];

/// The case whose rows are being read.
struct Open {
    case: Case,
    suite: String,
    /// Why it is no test, if it is none.
    left_out: Option<Kind>,
    script: Option<Script>,
    rows_with_steps: usize,
    /// Of its latest row that has one.
    step_number: u32,
}

impl Open {
    fn close(self, defaults: &Test, reading: &mut Reading, unused: &mut Unused) -> Result<(), Fault> {
        let Self { mut case, suite, left_out, script, rows_with_steps, .. } = self;
        if let Some(kind) = left_out {
            unused.note(kind, case.line);
            return Ok(());
        }
        case.parts.iter_mut().for_each(|part| part.is_one_step |= rows_with_steps > 1);
        let cases = match script {
            Some(script) => script.expand(case, reading)?,
            None => vec![case],
        };
        for case in cases {
            let mut test = case.into_test(defaults.clone(), reading, unused)?;
            test.has_local_id = true;
            if !suite.is_empty() {
                test.spec.suite.clone_from(&suite);
            }
            reading.add(test)?;
        }
        Ok(())
    }
}

/// Each test begins as a copy of `defaults`.
pub(crate) fn read_cases(
    header: &Row,
    body: &[Row],
    layout: &Layout,
    defaults: &Test,
    reading: &mut Reading,
    unused: &mut Unused,
) -> Result<(), Fault> {
    let (mut open, mut suite) = (None::<Open>, String::new());
    let is_one_case = !layout.has(Role::Title) && !layout.has(Role::Id);
    let mut has_warned = false;
    let close = |open: Option<Open>, reading: &mut Reading, unused: &mut Unused| {
        open.map_or(Ok(()), |open| open.close(defaults, reading, unused))
    };
    for row in body.iter().filter(|row| !row.cells().is_empty() && !row.repeats(header)) {
        if row.rearranges(header) {
            return reading.fault(row.line, "a second header has the columns in another order: split the file here");
        }
        let lines: usize = row.cells().iter().map(|cell| cell.text.matches(['\n', '<']).count() + 1).sum();
        reading.budget.spend(lines * size_of::<Line>(), row.line)?;
        if row.cells().iter().any(|cell| layout.column(cell.column).is_some() && has_struck_text(cell)) {
            unused.note(Kind::Struck, row.line);
        }
        let (id, name, parts) = (layout.text(row, Role::Id), layout.text(row, Role::Title), parts_of(row, layout));
        let (section, has_steps) = (layout.text(row, Role::Suite), parts.iter().any(|part| !part.steps.is_empty()));
        let has_content = has_steps || parts.iter().any(|part| !part.expected.is_empty());
        if !has_content && layout.cells(row, Role::Ignored).any(|(column, _)| column.key == "stepssharedstepid") {
            unused.note(Kind::SharedStep, row.line);
        }
        if !has_content && let Some(heading) = suite_heading(row, layout, &id, &name, &section) {
            // A row for each step may repeat the suite, also where the step is blank.
            close(open.take_if(|open| open.suite != heading), reading, unused)?;
            if layout.cells(row, Role::Preconditions).next().is_some() {
                unused.note(Kind::OutsideCases, row.line);
            }
            if heading.contains('"') && is_direct(&heading) {
                unused.note(Kind::StepAsHeading, row.line);
            }
            suite = heading;
            continue;
        }
        let goes_on = open.as_ref().is_some_and(|Open { case, .. }| match (id.is_empty(), name.is_empty()) {
            (true, true) => true,
            (false, _) => id == case.id && (name.is_empty() || name == case.name),
            (true, false) => name == case.name && is_next_step(row, layout, &parts, case),
        });
        if goes_on && id.is_empty() && !name.is_empty() && !layout.has(Role::StepNumber) && !has_warned {
            has_warned = true;
            reading.warn(row.line, "rows with the same title and no id are read as the steps of one test");
        }
        if !goes_on {
            if id.is_empty() && name.is_empty() && !is_one_case {
                let has = |role| layout.cells(row, role).next().is_some();
                if has_content {
                    reading.fault(row.line, "this row has steps, but no title or id, and follows no case")?;
                } else if [Role::Preconditions, Role::Postconditions, Role::Data].into_iter().any(has) {
                    unused.note(Kind::OutsideCases, row.line);
                }
                continue;
            }
            close(open.take(), reading, unused)?;
            let name = if is_one_case { defaults.suite.clone() } else { name };
            let suite = if section.is_empty() { suite.clone() } else { section };
            let case = Case { id, name, line: row.line, ..Case::default() };
            open = Some(Open {
                case,
                suite,
                left_out: why_no_test(row, layout),
                script: None,
                rows_with_steps: 0,
                step_number: 0,
            });
        }
        if let Some(open) = &mut open {
            if let Ok(number) = step_number(row, layout).parse()
                && std::mem::replace(&mut open.step_number, number) > number
            {
                unused.note(Kind::OutOfOrder, row.line);
            }
            open.rows_with_steps += usize::from(has_steps);
            if open.script.is_none() && parts.len() == 1 {
                open.script = Script::in_row(row, layout, open.case.parts.len());
            }
            add_row(&mut open.case, row, layout, parts);
        }
    }
    close(open, reading, unused)
}

/// `row` is the first of a case.
fn why_no_test(row: &Row, layout: &Layout) -> Option<Kind> {
    let name = layout.cells(row, Role::Title).chain(layout.cells(row, Role::Id)).next();
    if name.is_some_and(|(_, cell)| cell.is_struck) {
        return Some(Kind::StruckCase);
    }
    OTHER_KINDS.contains(&folded(&layout.text(row, Role::Kind)).as_str()).then_some(Kind::NoTest)
}

/// The name of the suite that a row without steps stands for, if it stands for one.
fn suite_heading(row: &Row, layout: &Layout, id: &str, name: &str, section: &str) -> Option<String> {
    let is_words = id.contains(' ') || !id.contains(|c: char| c.is_ascii_digit());
    if SUITE_KINDS.contains(&folded(&layout.text(row, Role::Kind)).as_str()) {
        Some(if name.is_empty() { section } else { name }.to_owned())
    } else if !name.is_empty() || !layout.text(row, Role::Data).is_empty() {
        None
    } else if !section.is_empty() && (id.is_empty() || layout.has(Role::Title) && row.cells().len() <= 2) {
        Some(section.to_owned())
    } else {
        // A heading across the sheet lands in the first column.
        (!id.is_empty() && is_words && row.cells().len() == 1 && layout.has(Role::Title)).then(|| id.to_owned())
    }
}

/// Whether a row that repeats its case's title is a further step of it, and not its namesake.
fn is_next_step(row: &Row, layout: &Layout, parts: &[Part], case: &Case) -> bool {
    match step_number(row, layout).as_str() {
        "1" => false,
        "" => {
            parts.iter().map(|part| part.steps.len()).sum::<usize>() == 1
                && case.parts.last().is_some_and(|last| last.steps.len() == 1)
        }
        _ => true,
    }
}

/// The 2 of "Step 2.", or nothing.
fn step_number(row: &Row, layout: &Layout) -> String {
    layout
        .text(row, Role::StepNumber)
        .trim_start_matches(|c: char| !c.is_ascii_digit())
        .trim_end_matches('.')
        .to_owned()
}

fn add_row(case: &mut Case, row: &Row, layout: &Layout, parts: Vec<Part>) {
    // A row for each step may repeat what belongs to the case.
    for (role, lines) in [(Role::Preconditions, &mut case.before), (Role::Postconditions, &mut case.after)] {
        let own: Vec<Line> = layout.cells(row, role).flat_map(|(_, cell)| lines_of(cell, row.line)).collect();
        if !own.iter().map(|line| &line.text).eq(lines.iter().take(own.len()).map(|line| &line.text)) {
            lines.extend(own);
        }
    }
    let tags = layout.cells(row, Role::Tags).flat_map(|(_, cell)| {
        let separators = if cell.text.contains([',', ';']) { &[',', ';', '\n'][..] } else { &[' ', '\n'] };
        cell.text.split(separators).map(str::trim)
    });
    case.tags.extend(tags.filter(|tag| !tag.is_empty()).map(str::to_owned));
    case.parts.extend(parts);
}
