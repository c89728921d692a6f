//! Settles the roles of columns by what stands under them, and names the columns whose text is not read.

use std::collections::{BTreeMap, HashSet};

use super::cell::lines_of;
use super::columns::{Role, is_bookkeeping};
use super::layout::{Column, Layout, SINGLE_ROLES};
use super::row::{Cell, Row};
use crate::manual::{folded, gherkin_keyword, label_in, may_name_results, reads_as_check};
use crate::problem::quoted;

const VERDICTS: [&str; 10] =
    ["pass", "passed", "fail", "failed", "ok", "blocked", "skipped", "untested", "notrun", "na"];
const CELLS_TRIED: usize = 10;
const NAMES_SHOWN: usize = 30;

/// The cells under the header, by column.
struct Contents<'a>(BTreeMap<usize, Vec<&'a Cell>>);

impl Contents<'_> {
    fn is_filled(&self, column: usize) -> bool {
        self.0.contains_key(&column)
    }

    fn any(&self, column: usize, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.0.get(&column).is_some_and(|cells| cells.iter().any(|cell| is_wanted(&cell.text)))
    }

    /// False for an empty column.
    fn all(&self, column: usize, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.is_filled(column) && !self.any(column, |text| !is_wanted(text))
    }

    /// Whether most of its first cells begin with a direct check.
    fn has_checks(&self, column: usize) -> bool {
        let tried = self.0.get(&column).map_or(&[][..], |cells| &cells[..cells.len().min(CELLS_TRIED)]);
        let is_check = |cell: &&&Cell| lines_of(cell, 0).first().is_some_and(|line| reads_as_check(&line.text));
        tried.iter().filter(is_check).count() * 2 > tried.len()
    }
}

fn is_step_number(text: &str) -> bool {
    folded(text).trim_start_matches("step").bytes().all(|byte| byte.is_ascii_digit())
}

fn is_verdict(text: &str) -> bool {
    VERDICTS.contains(&folded(text).as_str())
}

impl Layout {
    /// Returns the warnings for the header's line.
    #[must_use]
    pub fn refine(&mut self, header: &Row, body: &[Row]) -> Vec<String> {
        let mut contents = Contents(BTreeMap::new());
        for cell in body.iter().filter(|row| !row.repeats(header)).flat_map(Row::cells) {
            contents.0.entry(cell.column).or_default().push(cell);
        }
        self.prefer_filled(&contents);
        let mut unread = self.settle_vague_names(&contents);
        self.take_scenarios_for_suites(body);
        let mut warnings = Vec::from_iter(self.find_results(&contents));
        self.number_steps();
        let titles = self.spares.iter().filter(|spare| spare.role == Role::Title && contents.is_filled(spare.at));
        unread.extend(titles.map(|spare| spare.name.clone()));
        let has_results = self.has_results(&contents);
        let matters =
            |other: &&Cell| !is_bookkeeping(&other.text) || (!has_results && contents.has_checks(other.column));
        for Cell { column, text, .. } in self.others.iter().filter(matters) {
            if folded(text).contains("expect") {
                warnings.push(not_read(&[text.trim().to_owned()]));
            } else if contents.is_filled(*column) {
                unread.push(text.trim().to_owned());
            }
        }
        warnings.extend((!unread.is_empty()).then(|| not_read(&unread)));
        let has_words = |at: &&usize| contents.any(**at, |text| text.contains(char::is_alphabetic));
        for (at, cells) in contents.0.keys().filter(has_words).map(|at| (*at, &contents.0[at])) {
            if header.cell(at).is_none() && warnings.len() < NAMES_SHOWN {
                let first = quoted(cells[0].text.trim());
                warnings.push(format!("the column that holds {first} has no name, and is not read: name it"));
            }
        }
        warnings
    }

    /// An export may have an empty `Issue Key` beside a filled `Issue ID`.
    fn prefer_filled(&mut self, contents: &Contents<'_>) {
        let is_empty = |column: &&mut Column| column.rank > 0 && !contents.is_filled(column.at);
        for column in self.columns.iter_mut().filter(|column| SINGLE_ROLES.contains(&column.role)).filter(is_empty) {
            let filled =
                self.spares.iter_mut().filter(|spare| spare.role == column.role && contents.is_filled(spare.at));
            if let Some(spare) = filled.min_by_key(|spare| spare.rank) {
                std::mem::swap(column, spare);
            }
        }
        self.columns.sort_by_key(|column| column.at);
    }

    /// `Step` may hold a step's number, and `Result` how its last run went. Returns the names that lose their text.
    fn settle_vague_names(&mut self, contents: &Contents<'_>) -> Vec<String> {
        let is_vague =
            |column: &Column| column.rank > 0 && ["result", "testresult", "stepresult"].contains(&&*column.key);
        let has_plain = self.all(Role::Expected).any(|column| !is_vague(column));
        let mut unread = Vec::new();
        for column in &mut self.columns {
            let may_be_number = ["step", "teststep"].contains(&&*column.key) && column.rank > 0 && column.step == 0;
            if may_be_number && contents.all(column.at, is_step_number) {
                column.role = Role::StepNumber;
            } else if is_vague(column) && (has_plain || contents.all(column.at, is_verdict)) {
                column.role = Role::Ignored;
                unread.extend(contents.any(column.at, |text| !is_verdict(text)).then(|| column.name.clone()));
            }
        }
        // ALM names its steps "Step 1", "Step 2".
        let is_numbers =
            |name: &Cell| folded(&name.text).starts_with("stepname") && contents.all(name.column, is_step_number);
        self.give_role(Role::StepNumber, is_numbers);
        // PractiTest names the steps of a scenario "Given", "When" and "Then".
        let names_steps = |name: &&Cell| ["stepname", "keyword"].contains(&&*folded(&name.text));
        let is_keyword = |text: &str| gherkin_keyword(text).is_some();
        self.keywords = self.others.iter().find(names_steps).map(|name| name.column);
        self.others.retain(|name| Some(name.column) != self.keywords || !contents.all(name.column, is_keyword));
        unread
    }

    /// A scenario that stands over several cases, each with a description, groups them and is not their title.
    fn take_scenarios_for_suites(&mut self, body: &[Row]) {
        let is_scenario =
            |column: &Column| column.role == Role::Title && column.rank > 0 && column.key.contains("scenario");
        let Some(title) = self.columns.iter().position(is_scenario) else { return };
        let descriptions = self.spares.iter().enumerate().filter(|(_, spare)| spare.role == Role::Title);
        let Some((spare, description)) = descriptions.min_by_key(|(_, spare)| spare.rank) else { return };
        let (has_ids, mut scenario, mut case) = (self.has(Role::Id), String::new(), None);
        let begins_further_case = |row: &Row| {
            let (own, number) = (self.text(row, Role::Title), folded(&self.text(row, Role::StepNumber)));
            let is_under_same = own.is_empty() || own == scenario && !has_ids;
            let described = row.cell(description.at).map(|cell| cell.text.clone());
            let is_new = described.is_some() && case.is_some() && described != case;
            case = described.or(case.take());
            if !own.is_empty() {
                scenario = own;
            }
            let is_first_row = ["", "1"].contains(&number.trim_start_matches("step"))
                && (!has_ids || !self.text(row, Role::Id).is_empty());
            is_under_same && is_new && is_first_row
        };
        if body.iter().any(begins_further_case) {
            if self.has(Role::Suite) {
                std::mem::swap(&mut self.columns[title], &mut self.spares[spare]);
            } else {
                self.columns[title].role = Role::Suite;
                self.columns.push(self.spares.remove(spare));
            }
            self.columns.sort_by_key(|column| column.at);
        }
    }

    /// A table whose expected results are not read would pass with no check. So where no column of them is known, one
    /// is looked for by a looser name, and then by its text. Returns a warning of the latter.
    fn find_results(&mut self, contents: &Contents<'_>) -> Option<String> {
        if self.has_results(contents) {
            return None;
        }
        let has_sentences = |at| contents.any(at, |text| text.trim().contains([' ', '"']) && !is_verdict(text));
        if self.give_role(Role::Expected, |name| may_name_results(&name.text) && has_sentences(name.column)) {
            return None;
        }
        let is_unknown = |name: &&Cell| !is_bookkeeping(&name.text) && label_in(&name.text).is_none();
        let mut with_checks =
            self.others.iter().filter(is_unknown).take(NAMES_SHOWN).filter(|name| contents.has_checks(name.column));
        let only = with_checks.next().filter(|_| with_checks.next().is_none())?.clone();
        self.give_role(Role::Expected, |name| name.column == only.column);
        let advice = "confirm that with --columns expected=NAME, or give it the role \"ignore\"";
        Some(format!("the column {} holds checks, and is read as expected results: {advice}", quoted(only.text.trim())))
    }

    fn has_results(&self, contents: &Contents<'_>) -> bool {
        self.all(Role::Expected).any(|column| contents.is_filled(column.at))
    }

    /// To the columns without one that are wanted. Whether there were any.
    fn give_role(&mut self, role: Role, is_wanted: impl Fn(&Cell) -> bool) -> bool {
        let before = self.columns.len();
        let wanted = self.others.extract_if(.., |name| is_wanted(name));
        self.columns.extend(wanted.map(|name| Column::new(&name, role, usize::MAX)));
        self.columns.sort_by_key(|column| column.at);
        self.columns.len() > before
    }
}

fn not_read(names: &[String]) -> String {
    let mut seen = HashSet::new();
    let names: Vec<String> = names.iter().filter(|name| seen.insert(*name)).map(|name| quoted(name)).collect();
    let advice = "a role with --columns, as in expected=NAME, or the role \"ignore\"";
    match names.split_at(names.len().min(NAMES_SHOWN)) {
        ([name], _) => format!("the column {name} is not read: give it {advice}"),
        (shown, []) => format!("the columns {} are not read: give each {advice}", shown.join(", ")),
        (shown, rest) => {
            format!("the columns {} and {} more are not read: give each {advice}", shown.join(", "), rest.len())
        }
    }
}
