//! A phrase's arguments, and how they get into its steps. A step is read with a mark in the place of each argument,
//! and the values go into the actions afterwards, so that no value can change the form of a step.

use std::collections::BTreeMap;

use troupe_protocol::{BrowserAction, StepSpec};

use super::outline::{Block, rows_of, without_stop};
use crate::steps::Names;
use crate::template::script::as_script_value;
use crate::template::syntax::{Piece, pieces, push_literal, push_placeholder};

pub(super) enum Argument {
    /// A template, like the step that it came from.
    Text(String),
    /// As written, a row to a line.
    Table(String),
}

pub(super) struct Arguments {
    by_name: BTreeMap<String, Argument>,
    /// The name of the step's table or doc string.
    block: Option<String>,
}

/// One of a phrase's steps, ready to be read.
pub(super) struct Marked<'a> {
    pub written: &'a StepSpec,
    /// It has `${_0}` for the first of the values, and so on.
    pub text: String,
    values: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum ArgumentError {
    #[error("is given a table or a doc string that none of its steps uses: use ${{{0}}} in one")]
    Unused(String),
    #[error("has ${{{0}}}, a table, inside a step: end the step with it, or use a column, as in ${{{0}.1}}")]
    TableAsText(String),
    #[error("uses the column `{0}`, which the table does not have")]
    NoColumn(String),
    #[error("names some columns by their heading and others by their number: use one of the two")]
    MixedColumns,
    #[error("is given a table with no rows below its headings")]
    NoRows,
}

/// A row of the table, with its first row.
type Row<'a> = (&'a [String], &'a [String]);

impl Arguments {
    pub fn new(mut by_name: BTreeMap<String, Argument>, block: Option<(String, Block)>) -> Self {
        let block = block.map(|(name, block)| {
            let argument = match block {
                Block::Table(table) => Argument::Table(table),
                Block::DocString(text) => Argument::Text(text),
            };
            by_name.insert(name.clone(), argument);
            name
        });
        Self { by_name, block }
    }

    /// Whether one of `parameters` took the step's table or doc string.
    pub fn has_block_among(&self, parameters: &[String]) -> bool {
        self.block.as_ref().is_some_and(|name| parameters.contains(name))
    }

    /// For arguments that were taken from a marked step: puts in what its marks stand for.
    pub fn filled_from(mut self, step: &Marked) -> Self {
        for argument in self.by_name.values_mut() {
            match argument {
                Argument::Text(text) => *text = step.fill(text, str::to_owned),
                Argument::Table(table) => {
                    *table = step.fill(table, |cell| cell.replace('|', "\\|").replace('\n', "\\n"));
                }
            }
        }
        self
    }

    /// Gives `take` each of `steps` in turn. Those from the first that uses a column of the table to the last that does
    /// are repeated for each row.
    pub fn for_each_step<'a, E>(
        &self,
        steps: &'a [StepSpec],
        blame: impl Fn(ArgumentError) -> E,
        mut take: impl FnMut(Marked<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        let uses = |name: &str| {
            let mut used = steps.iter().flat_map(|step| placeholders_in(&step.text));
            used.any(|inside| inside == name || self.column(inside).is_some())
        };
        if let Some(name) = self.block.as_ref().filter(|name| !steps.is_empty() && !uses(name)) {
            return Err(blame(ArgumentError::Unused(name.clone())));
        }
        let columns_in = |step: &'a StepSpec| placeholders_in(&step.text).filter_map(|inside| self.column(inside));
        let has_columns = |step: &'a StepSpec| columns_in(step).next().is_some();
        let mut rest = steps;
        while let Some(first) = rest.first() {
            let run;
            (run, rest) =
                rest.split_at(if has_columns(first) { rest.iter().rposition(has_columns).unwrap_or(0) + 1 } else { 1 });
            let Some(table) = self.table().filter(|_| has_columns(first)) else {
                take(self.mark(first, None).map_err(&blame)?)?;
                continue;
            };
            let (numbered, headed): (Vec<&str>, Vec<&str>) =
                run.iter().flat_map(columns_in).partition(|column| column.parse::<usize>().is_ok());
            let rows = rows_of(table);
            let body = rows.get(usize::from(numbered.is_empty())..).unwrap_or_default();
            if !numbered.is_empty() && !headed.is_empty() {
                return Err(blame(ArgumentError::MixedColumns));
            } else if body.is_empty() {
                return Err(blame(ArgumentError::NoRows));
            }
            for row in body {
                run.iter().try_for_each(|step| take(self.mark(step, Some((row, &rows[0]))).map_err(&blame)?))?;
            }
        }
        Ok(())
    }

    fn table(&self) -> Option<&str> {
        match self.by_name.get(self.block.as_ref()?)? {
            Argument::Table(table) => Some(table),
            Argument::Text(_) => None,
        }
    }

    /// `Price`, of `table.Price`.
    fn column<'a>(&self, placeholder: &'a str) -> Option<&'a str> {
        self.table().and(placeholder.strip_prefix(self.block.as_deref()?)?.strip_prefix('.'))
    }

    fn mark<'a>(&self, written: &'a StepSpec, row: Option<Row>) -> Result<Marked<'a>, ArgumentError> {
        let (mut text, mut values, mut unread) = (String::new(), Vec::new(), written.text.len());
        for (piece, spelling) in pieces(&written.text) {
            unread -= spelling.len();
            let Piece::Placeholder(inside) = piece else {
                text += spelling;
                continue;
            };
            let value = match (self.by_name.get(inside), self.column(inside).zip(row)) {
                (Some(Argument::Text(value)), _) => value,
                (Some(Argument::Table(table)), _) if unread == 0 => {
                    text = format!("{}\n{table}", text.trim_end());
                    continue;
                }
                (Some(Argument::Table(_)), _) => return Err(ArgumentError::TableAsText(inside.to_owned())),
                (None, Some((column, row))) => cell(row, column).ok_or(ArgumentError::NoColumn(column.to_owned()))?,
                // An author's variable that looks like a mark gets a mark of its own.
                (None, None) if inside.starts_with('_') => &spelling.to_owned(),
                (None, None) => {
                    text += spelling;
                    continue;
                }
            };
            text += &mark(values.len());
            values.push(value.clone());
        }
        Ok(Marked { written, text, values })
    }
}

fn mark(place: usize) -> String {
    format!("${{_{place}}}")
}

fn placeholders_in(text: &str) -> impl Iterator<Item = &str> {
    pieces(text).filter_map(|(piece, _)| if let Piece::Placeholder(inside) = piece { Some(inside) } else { None })
}

fn cell<'a>((row, headings): Row<'a>, column: &str) -> Option<&'a String> {
    let by_heading = || headings.iter().position(|heading| heading.to_lowercase() == column.to_lowercase());
    row.get(column.parse::<usize>().map_or_else(|_| by_heading(), |number| number.checked_sub(1))?)
}

impl Marked<'_> {
    pub fn bytes(&self) -> usize {
        self.text.len() + self.values.iter().map(String::len).sum::<usize>()
    }

    pub fn has_blank_value(&self) -> bool {
        self.values.iter().any(|value| value.trim().is_empty())
    }

    /// With each number that stands outside quotes written out, as `Wait ${n} seconds` needs. None if it has none.
    pub fn with_numbers(&self) -> Option<String> {
        let is_number = |value: &str| value.parse::<f64>().is_ok() && value.chars().all(|c| "0123456789.".contains(c));
        self.written_out(|value, before| is_number(value) && before.ends_with(' ') && is_outside_quotes(before))
    }

    /// Also with each plain word that is a whole quoted text, as `Press the "${key}" key` needs.
    pub fn with_quoted_words(&self) -> Option<String> {
        let is_word = |value: &str| value.chars().all(|c| c.is_alphanumeric() || "+-_".contains(c));
        self.written_out(|value, before| is_word(value) && before.ends_with('"') && !is_outside_quotes(before))
    }

    /// `is_wanted` is given a value and the text before its mark.
    fn written_out(&self, is_wanted: impl Fn(&str, &str) -> bool) -> Option<String> {
        let mut text = String::new();
        for (piece, spelling) in pieces(&self.text) {
            let value = self.value_of(piece).filter(|value| is_wanted(value, &text));
            text += value.unwrap_or(spelling);
        }
        (text != self.text).then_some(text)
    }

    /// `names`, in which a mark also names what its value does. None where no value is a name.
    pub fn names_with_marks(&self, names: &Names) -> Option<Names> {
        let mut with_marks: Option<Names> = None;
        for (place, value) in self.values.iter().enumerate() {
            if let Some(address) = names.page(value) {
                with_marks.get_or_insert_with(|| names.clone()).add_page(&mark(place), address);
            }
            if let Some(scopes) = names.region(value) {
                with_marks.get_or_insert_with(|| names.clone()).add_region(&mark(place), scopes.to_vec());
            }
        }
        with_marks
    }

    /// In a regular expression a value stands for itself, as a variable's does.
    pub fn fill_action(&self, action: &mut BrowserAction) {
        if let Some(name) = self.page_name_in(action) {
            *action = BrowserAction::GoToPage { name };
            return;
        }
        match action.bare_mut() {
            BrowserAction::RunScript(script) => {
                script.code = self.fill(&script.code, as_script_value);
                return;
            }
            BrowserAction::If(conditional) => {
                let mut check = BrowserAction::Verify((*conditional.condition).clone());
                conditional.then.iter_mut().chain([&mut check]).for_each(|part| self.fill_action(part));
                if let BrowserAction::Verify(filled) = check {
                    *conditional.condition = filled;
                }
                return;
            }
            _ => {}
        }
        let pattern = action.pattern().map(|pattern| self.fill(pattern, regex::escape));
        action.texts_mut().into_iter().for_each(|text| *text = self.fill(text, str::to_owned));
        if let Some((own, filled)) = action.pattern_mut().zip(pattern) {
            *own = filled;
        }
    }

    /// The grammar takes any placeholder for an address, but plain words in `Go to the ${name} page` are a page's name.
    fn page_name_in(&self, action: &BrowserAction) -> Option<String> {
        let BrowserAction::GoTo { url } = action else { return None };
        let value = self.value_of(pieces(url).next().filter(|(_, spelling)| spelling == url)?.0)?;
        let is_words = value.starts_with(char::is_alphabetic) && value.chars().all(|c| c.is_alphanumeric() || c == ' ');
        (is_words && without_stop(&self.text).to_lowercase().ends_with(" page")).then(|| value.to_owned())
    }

    /// `template` with the values in the place of their marks. Their literal parts pass through `spell`.
    pub fn fill(&self, template: &str, spell: impl Fn(&str) -> String) -> String {
        let mut filled = String::new();
        let mut push = |(piece, spelling), spell: &dyn Fn(&str) -> String| match piece {
            Piece::Literal(text) => push_literal(&mut filled, &spell(text)),
            Piece::Placeholder(inside) => push_placeholder(&mut filled, inside),
            Piece::Unclosed => filled.push_str(spelling),
        };
        for (piece, spelling) in pieces(template) {
            match self.value_of(piece) {
                Some(value) => pieces(value).for_each(|part| push(part, &spell)),
                None => push((piece, spelling), &str::to_owned),
            }
        }
        filled
    }

    fn value_of(&self, piece: Piece) -> Option<&str> {
        let Piece::Placeholder(inside) = piece else { return None };
        self.values.get(inside.strip_prefix('_')?.parse::<usize>().ok()?).map(String::as_str)
    }
}

fn is_outside_quotes(before: &str) -> bool {
    before.matches(['"', '“', '”']).count().is_multiple_of(2)
}
