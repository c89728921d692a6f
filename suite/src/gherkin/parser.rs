//! Reads a feature file line by line. A line that fits nowhere is a fault, and reading goes on behind it.

use super::keywords::{Dialect, Keyword, Match};
use super::lines::{self, Fence};
use super::scenario::{Argument, Examples, Row, Scenario, Scope, Step};
use crate::direct::is_direct;
use crate::limits::check_lines;
use crate::problem::{Fault, line_number, quoted};
use crate::reading::Reading;

/// The kind of the latest heading.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Start,
    /// Of a feature or a rule.
    Scope,
    Background,
    Scenario,
    Examples,
}

struct Parser<'a> {
    reading: &'a mut Reading,
    dialect: Dialect,
    place: Place,
    /// No step or row has followed the latest heading, so that any text describes it.
    in_description: bool,
    has_description: bool,
    /// Some step of the file has its keyword in Cucumber's letter case.
    has_exact_steps: bool,
    /// Those that wait for their heading.
    tags: Option<Vec<String>>,
    /// The feature, and the rule if there is one.
    scopes: Vec<Scope>,
    scenario: Option<Scenario>,
}

pub(crate) fn read(source: &str, reading: &mut Reading) -> Result<(), Fault> {
    check_lines(source)?;
    let dialect = dialect_of(source)?;
    let is_exact_step = |line: &str| {
        !line.starts_with('*') && dialect.find(line).is_some_and(|found| found.keyword.is_step() && found.is_exact)
    };
    let mut parser = Parser {
        reading,
        has_exact_steps: source.lines().map(str::trim).any(is_exact_step),
        dialect,
        place: Place::Start,
        in_description: false,
        has_description: false,
        tags: None,
        scopes: Vec::new(),
        scenario: None,
    };
    let end = line_number(source.lines().count() + 1);
    let mut lines = (1..).zip(source.lines());
    while let Some((number, line)) = lines.next() {
        let Some(fence) = Fence::opened_by(line).filter(|_| parser.takes_doc_string()) else {
            parser.line(number, line.trim())?;
            continue;
        };
        let mut content = Vec::new();
        loop {
            let never_closed =
                || Fault::at(end, format!("the file ends inside the doc string that begins on line {number}"));
            match fence.content(lines.next().ok_or_else(never_closed)?.1) {
                Some(text) => content.push(text),
                None => break,
            }
        }
        let argument = Argument::DocString { fence: fence.mark, content: content.join("\n") };
        if let Some(step) = parser.last_step() {
            step.arguments.push(argument);
        }
    }
    parser.finish(end)
}

pub(super) fn dialect_of(source: &str) -> Result<Dialect, Fault> {
    let lines = (1..).zip(source.lines().map(str::trim));
    let mut head = lines.take_while(|(_, line)| line.is_empty() || line.starts_with('#'));
    let (line, code) = head.find_map(|(number, line)| Some((number, lines::language(line)?))).unwrap_or((1, "en"));
    Dialect::of(code).map_err(|advice| Fault::at(line, format!("Gherkin has no language {}: {advice}", quoted(code))))
}

/// With no keyword in front, or with a misspelt one.
fn holds_direct_step(line: &str) -> bool {
    is_direct(line) || line.split_once(' ').is_some_and(|(_, rest)| is_direct(rest))
}

impl Parser<'_> {
    fn line(&mut self, number: u32, line: &str) -> Result<(), Fault> {
        if line.is_empty() || line.starts_with('#') {
            return Ok(());
        }
        if line.starts_with('@') {
            let Some(tags) = lines::tags(line) else {
                return self.reading.fault(number, "a tag cannot have a space in it");
            };
            self.reading.budget.spend(tags.len() * size_of::<String>(), number)?;
            self.tags.get_or_insert_default().extend(tags);
            return Ok(());
        }
        let found = self.dialect.find(line);
        let fits = match &found {
            _ if line.starts_with('|') => self.tags.is_none() && self.row(number, line)?,
            Some(found) if found.keyword.is_step() => self.tags.is_none() && self.step(number, line, found)?,
            Some(found) => self.heading(number, found)?,
            None => false,
        };
        if fits {
            Ok(())
        } else if self.in_description && self.tags.is_none() {
            self.describe(number, line, found);
            Ok(())
        } else {
            self.reading.fault(number, format!("expected {}, but found {}", self.expected(), quoted(line)))
        }
    }

    /// Cucumber passes over a description without a word, also where it is a step with a slip in it.
    fn describe(&mut self, number: u32, line: &str, found: Option<Match<'_>>) {
        self.has_description = true;
        let advice = match (self.place, found) {
            (Place::Background | Place::Scenario, _) if holds_direct_step(line) => Some(format!(
                "a step would begin with a keyword such as \"{}\"",
                self.dialect.name(Keyword::When).trim()
            )),
            (Place::Background | Place::Scenario, Some(Match { keyword: Keyword::And | Keyword::But, rest, .. }))
                if rest.starts_with("I ") || rest.contains('"') =>
            {
                Some("a step's keyword would begin with a capital letter".to_owned())
            }
            (Place::Background | Place::Scenario, _) => {
                self.dialect.slip_in(line).map(|keyword| format!("a step would begin with \"{keyword} \""))
            }
            (_, Some(Match { keyword, is_exact: true, .. })) if keyword.is_step() && !line.starts_with('*') => {
                Some(format!("a step would stand under \"{}:\"", self.dialect.name(Keyword::Scenario)))
            }
            _ => None,
        };
        if let Some(advice) = advice {
            self.reading.warn(number, format!("{} is read as a description and does not run: {advice}", quoted(line)));
        }
    }

    fn expected(&self) -> String {
        let heading = |keyword| format!("\"{}:\"", self.dialect.name(keyword));
        let scenario = heading(Keyword::Scenario);
        match self.place {
            Place::Start => format!("{} or a line such as \"# language: fr\"", heading(Keyword::Feature)),
            _ if self.tags.is_some() => format!("a heading such as {scenario} after the tags"),
            Place::Examples => format!("a row of the table or a heading such as {scenario}"),
            _ => format!("a step, its one table or doc string, or a heading such as {scenario}"),
        }
    }

    fn heading(&mut self, line: u32, found: &Match<'_>) -> Result<bool, Fault> {
        let place = match (found.keyword, self.place) {
            (Keyword::Feature, Place::Start) => Place::Scope,
            (Keyword::Feature, _) | (_, Place::Start) => return Ok(false),
            (Keyword::Rule, _) => Place::Scope,
            (Keyword::Background, Place::Scope) if self.tags.is_none() => Place::Background,
            (Keyword::Scenario | Keyword::ScenarioOutline, _) => Place::Scenario,
            (Keyword::Examples, Place::Scenario | Place::Examples) => Place::Examples,
            _ => return Ok(false),
        };
        if place != Place::Examples {
            self.end_scenario()?;
        }
        let (tags, name) = (self.tags.take().unwrap_or_default(), found.rest.to_owned());
        match (place, &mut self.scenario) {
            (Place::Scope, _) => {
                if found.keyword == Keyword::Feature && !name.is_empty() {
                    self.reading.suite.name = name;
                }
                self.scopes.truncate(1);
                self.scopes.push(Scope { tags, background: Vec::new() });
            }
            (Place::Scenario, scenario) => {
                let is_outline = found.keyword == Keyword::ScenarioOutline;
                *scenario = Some(Scenario { line, name, is_outline, tags, steps: Vec::new(), examples: Vec::new() });
            }
            (Place::Examples, Some(scenario)) => scenario.examples.push(Examples { line, tags, rows: Vec::new() }),
            _ => {}
        }
        (self.place, self.in_description, self.has_description) = (place, true, false);
        Ok(true)
    }

    fn steps(&mut self) -> Option<&mut Vec<Step>> {
        match self.place {
            Place::Background => self.scopes.last_mut().map(|scope| &mut scope.background),
            Place::Scenario => self.scenario.as_mut().map(|scenario| &mut scenario.steps),
            _ => None,
        }
    }

    fn last_step(&mut self) -> Option<&mut Step> {
        self.steps()?.last_mut()
    }

    fn takes_doc_string(&mut self) -> bool {
        let has_none = |step: &mut Step| !step.arguments.iter().any(|had| matches!(had, Argument::DocString { .. }));
        self.tags.is_none() && self.last_step().is_some_and(has_none)
    }

    fn step(&mut self, line: u32, whole: &str, found: &Match<'_>) -> Result<bool, Fault> {
        // A description may wrap in front of "and" or "when". So may a title, but `when` may as well begin the steps.
        let continues_title = self.has_exact_steps
            && found.keyword >= Keyword::And
            && whole.starts_with(char::is_lowercase)
            && !is_direct(found.rest);
        let is_wrapped = self.in_description && !found.is_exact && (self.has_description || continues_title);
        if self.steps().is_none() || is_wrapped {
            return Ok(false);
        }
        if found.rest.is_empty() {
            return self.reading.fault(line, format!("nothing follows {}", quoted(whole))).map(|()| true);
        }
        self.reading.budget.spend(size_of::<Step>(), line)?;
        let is_outcome = Some(found.keyword == Keyword::Then).filter(|_| found.keyword < Keyword::And);
        let step = Step { line, is_outcome, text: found.rest.to_owned(), arguments: Vec::new() };
        if let Some(steps) = self.steps() {
            steps.push(step);
        }
        self.in_description = false;
        Ok(true)
    }

    /// The table that a row here belongs to.
    fn table(&mut self) -> Option<&mut Vec<Row>> {
        if self.place == Place::Examples {
            return Some(&mut self.scenario.as_mut()?.examples.last_mut()?.rows);
        }
        let arguments = &mut self.last_step()?.arguments;
        if !arguments.iter().any(|argument| matches!(argument, Argument::Table(_))) {
            arguments.push(Argument::Table(Vec::new()));
        }
        match arguments.last_mut()? {
            Argument::Table(rows) => Some(rows),
            Argument::DocString { .. } => None,
        }
    }

    fn row(&mut self, line: u32, text: &str) -> Result<bool, Fault> {
        self.reading.budget.spend(text.matches('|').count() * size_of::<String>(), line)?;
        let Some(rows) = self.table() else { return Ok(false) };
        let (cells, outside) = lines::cells(text);
        let (has, wanted) = (cells.len(), rows.first().map_or(cells.len(), |first| first.cells.len()));
        if has != wanted {
            self.reading.fault(line, format!("the table's first row has {wanted} cells, and this one has {has}"))?;
        } else {
            rows.push(Row { line, cells });
            if !outside.is_empty() && !outside.starts_with('#') {
                self.reading.warn(line, format!("{} is no part of the table: a row ends with \"|\"", quoted(outside)));
            }
        }
        self.in_description = false;
        Ok(true)
    }

    fn end_scenario(&mut self) -> Result<(), Fault> {
        self.scenario.take().map_or(Ok(()), |scenario| scenario.add_to(&self.scopes, self.reading))
    }

    fn finish(mut self, end: u32) -> Result<(), Fault> {
        if self.tags.is_some() {
            self.reading.fault(end, "the file ends after tags, where a heading must follow")?;
        }
        self.end_scenario()?;
        if self.reading.suite.tests.is_empty() && self.reading.faults.is_empty() {
            self.reading.warn(1, "this file has no scenario to run");
        }
        Ok(())
    }
}
