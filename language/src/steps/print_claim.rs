//! Prints the claims that can be negated, and the scopes and time limit of any step.

use troupe_protocol::{
    Assertion, BrowserAction, By, Check, DataChange, DataItem, Extreme, Operand, Place, Qualifiers, Relation, Scope,
    Subject, Target,
};

use super::print::{print_counted, print_target, quote};

/// A step with its qualifiers. They go at the end, except in a step that gives a table or remembers a value.
pub(super) fn with_qualifiers(printed: String, action: &BrowserAction, qualifiers: &Qualifiers) -> String {
    // After these, "in" would name a list or a column.
    let takes_in = !matches!(
        action,
        BrowserAction::Choose { .. }
            | BrowserAction::Verify(Check::Holds {
                claim: Assertion::Selected { .. } | Assertion::EveryRow { .. } | Assertion::SomeRow { .. },
                ..
            })
    );
    let listed = |scopes: &[Scope]| -> String {
        scopes.iter().map(|scope| format!(" {}", print_scope(scope, takes_in))).collect()
    };
    let limit = qualifiers.within_ms.map(|ms| format!(" within {} seconds", ms as f64 / 1000.0)).unwrap_or_default();
    if let (BrowserAction::Remember { pattern: None, .. }, Some((value, name))) = (action, printed.rsplit_once(" as "))
    {
        return format!("{value}{} as {name}{limit}", listed(&qualifiers.scopes));
    }
    if !matches!(action, BrowserAction::Verify(Check::Holds { claim: Assertion::Table { .. }, .. })) {
        return format!("{printed}{}{limit}", listed(&qualifiers.scopes));
    }
    let table = match &qualifiers.scopes[..] {
        [Scope { place: Place::In, target, .. }, outer @ ..]
            if target.role.as_deref() == Some("table") && !target.text.is_empty() =>
        {
            print_target(target) + &listed(outer)
        }
        scopes => format!("the table{}", listed(scopes)),
    };
    printed.replacen(":\n", &format!("{limit}:\n"), 1).replacen("the table", &table, 1)
}

pub(super) fn print_scope(Scope { place, target, .. }: &Scope, takes_in: bool) -> String {
    if *place != Place::In {
        return format!("{place} {}", print_target(target));
    }
    let word = if takes_in { "in" } else { "within" };
    match (target.by, &target.role) {
        (By::Name, None) => {
            format!("{word} {}", print_target(&Target { role: Some("region".to_owned()), ..target.clone() }))
        }
        _ => format!("{word} {}", print_target(target)),
    }
}

pub(super) fn print_claim(claim: &Assertion, negated: bool) -> String {
    let either = |plain, denied| if negated { denied } else { plain };
    let (is, has) = (either("is", "is not"), either("has", "does not have"));
    let under =
        |column: &Option<String>| column.as_ref().map(|name| format!(" in {}", quote(name))).unwrap_or_default();
    match claim {
        Assertion::Compare { subject, relation, to } => {
            let operand = print_operand(to, subject.is_number());
            format!("{} {} {operand}", print_subject(subject), print_relation(*relation, negated))
        }
        Assertion::Differs { subject, by, more, than } => {
            let way = if *more { "more" } else { "less" };
            format!("{} {is} {} {way} than {}", print_subject(subject), print_number(by), print_operand(than, true))
        }
        Assertion::ListSorted { descending } => {
            format!("the list {is} sorted {}", if *descending { "descending" } else { "ascending" })
        }
        Assertion::StruckOut { target } => format!("{} {is} struck out", print_target(target)),
        Assertion::Invalid { target } => format!("{} {is} invalid", print_target(target)),
        Assertion::Exists { target } => format!("{} {}", print_target(target), either("exists", "does not exist")),
        Assertion::HasAttribute { target, name } => {
            format!("{} {has} the attribute {}", print_target(target), quote(name))
        }
        Assertion::Selected { target } => format!("{} {is} selected", print_target(target)),
        Assertion::Focused { target } => format!("{} {is} focused", print_target(target)),
        Assertion::HasOption { target, option } => {
            format!("{} {has} the option {}", print_target(target), quote(option))
        }
        Assertion::HasChosen { target, option } => format!("{} {has} {} selected", print_target(target), quote(option)),
        Assertion::Link { name, address } => {
            let name = if name.is_empty() { String::new() } else { format!(" {}", quote(name)) };
            format!("a link{name} with the URL {} {is} visible", quote(address))
        }
        Assertion::Stored { item } => format!("{} {}", print_item(item), either("exists", "does not exist")),
        Assertion::DialogOpened => format!("an alert {is} open"),
        Assertion::Order { texts } => {
            let mut texts = texts.iter().map(|text| quote(text));
            let first = texts.next().unwrap_or_default();
            let later: String = texts.map(|text| format!(" before {text}")).collect();
            format!("{first} {}{later}", either("appears", "does not appear"))
        }
        Assertion::Sorted { column, descending } => {
            format!("the {} column {is} sorted {}", quote(column), if *descending { "descending" } else { "ascending" })
        }
        Assertion::EveryRow { text, column } if text.is_empty() => {
            format!("{} row has a value{}", either("every", "not every"), under(column))
        }
        Assertion::EveryRow { text, column } => {
            format!("{} row has {}{}", either("every", "not every"), quote(text), under(column))
        }
        Assertion::SomeRow { text, column } => {
            format!("{} row has {}{}", either("some", "no"), quote(text), under(column))
        }
        Assertion::Table { rows, whole } => {
            let cell = |cell: &String| format!(" {} |", cell.replace('|', "\\|").replace('\n', "\\n"));
            let rows: String =
                rows.iter().map(|row| format!("\n|{}", row.iter().map(cell).collect::<String>())).collect();
            let verb = if *whole { "is" } else { "has the rows" };
            format!("{}the table {verb}:{rows}", either("", "it is not so that "))
        }
        other => format!("{}{other}", either("", "it is not so that ")),
    }
}

fn print_operand(operand: &Operand, is_number: bool) -> String {
    match operand {
        Operand::Text(text) if is_number => print_number(text),
        Operand::Text(text) => quote(text),
        Operand::Of(subject) => print_subject(subject),
        other => other.to_string(),
    }
}

fn print_number(text: &str) -> String {
    if text.parse::<u32>().is_ok() { text.to_owned() } else { quote(text) }
}

pub(super) fn print_subject(subject: &Subject) -> String {
    match subject {
        Subject::Text { target } => format!("the text of {}", print_target(target)),
        Subject::Value { target } => format!("the value of {}", print_target(target)),
        Subject::Attribute { target, name } => format!("the {} attribute of {}", quote(name), print_target(target)),
        Subject::Count { target } => format!("the count of {}", print_counted(target)),
        Subject::Stored { item } => print_item(item),
        Subject::Sum { column } => format!("the sum of the {} column", quote(column)),
        Subject::CheckedCount { target, checked } => {
            format!("the count of {}checked {}", if *checked { "" } else { "un" }, print_counted(target))
        }
        Subject::Number { target } => format!("the number in {}", print_target(target)),
        Subject::Response { part } => super::print_request::print_response_part(part, quote),
        Subject::Extreme { extreme } => print_extreme(extreme, |name| format!("value of the {} column", quote(name))),
        Subject::RowWith { extreme, column } => {
            let name = column.as_deref().map_or_else(|| "name".to_owned(), quote);
            format!("the {name} of the row with {}", print_extreme(extreme, quote))
        }
        other => other.to_string(),
    }
}

fn print_item(item: &DataItem) -> String {
    format!("the {} {}", item.area.item_noun(), quote(&item.name))
}

pub(super) fn print_data_change(change: &DataChange) -> String {
    match change {
        DataChange::Set { item, value } => format!("Set {} to {}", print_item(item), quote(value)),
        DataChange::Delete { item } => format!("Delete {}", print_item(item)),
        other => other.to_string(),
    }
}

fn print_extreme(Extreme { highest, column, among }: &Extreme, print_column: fn(&str) -> String) -> String {
    let value = column.as_deref().map_or_else(|| "amount".to_owned(), print_column);
    let among = among.as_ref().map(|text| format!(" among rows with {}", quote(text))).unwrap_or_default();
    format!("the {} {value}{among}", if *highest { "highest" } else { "lowest" })
}

fn print_relation(relation: Relation, negated: bool) -> String {
    let plain = relation.to_string();
    match relation {
        _ if !negated => plain,
        Relation::Contains => "does not contain".to_owned(),
        Relation::StartsWith => "does not start with".to_owned(),
        Relation::EndsWith => "does not end with".to_owned(),
        Relation::HasWord => "does not have the word".to_owned(),
        _ => plain.replacen("is", "is not", 1),
    }
}
