//! From SQLite's statements and values to PostgreSQL's, and back.

use std::error::Error;

use bytes::BytesMut;
use rusqlite::types::ValueRef;
use tokio_postgres::Row;
use tokio_postgres::types::{IsNull, ToSql, Type, to_sql_checked};

use crate::sql::values::Params;

#[derive(Debug)]
pub(super) struct Param<'a>(ValueRef<'a>);

fn uncomment(sql: &str) -> String {
    sql.replace("/*pg", "").replace("*/", "")
}

/// No statement has a `?` that is not a parameter, or mixes numbered ones with others.
pub(super) fn statement(sqlite: &str) -> String {
    let sql = uncomment(sqlite);
    let mut pieces = sql.split('?');
    let head = pieces.next().unwrap_or_default().to_owned();
    (1..).zip(pieces).fold(head, |sql, (nth, piece)| match piece.starts_with(|next: char| next.is_ascii_digit()) {
        true => format!("{sql}${piece}"),
        false => format!("{sql}${nth}{piece}"),
    })
}

pub(super) fn migration(sqlite: &str) -> String {
    let types = [
        (" WITHOUT ROWID", ""),
        (" INTEGER PRIMARY KEY", " BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY"),
        (" INTEGER", " BIGINT"),
        (" BLOB", " BYTEA"),
        (" TEXT", " TEXT COLLATE \"C\""),
    ];
    types.iter().fold(uncomment(sqlite), |sql, (theirs, ours)| sql.replace(theirs, ours))
}

pub(super) fn params(params: Params<'_>) -> Vec<Param<'_>> {
    params.iter().copied().map(Param).collect()
}

pub(super) fn value(row: &Row, place: usize) -> ValueRef<'_> {
    let value = match *row.columns()[place].type_() {
        Type::INT8 => row.get::<_, Option<i64>>(place).map(ValueRef::Integer),
        Type::BYTEA => row.get::<_, Option<&[u8]>>(place).map(ValueRef::Blob),
        _ => row.try_get::<_, &str>(place).ok().map(ValueRef::from),
    };
    value.unwrap_or(ValueRef::Null)
}

impl ToSql for Param<'_> {
    fn to_sql(&self, wanted: &Type, out: &mut BytesMut) -> Result<IsNull, Box<dyn Error + Sync + Send>> {
        match self.0 {
            ValueRef::Null => Ok(IsNull::Yes),
            ValueRef::Integer(number) => number.to_sql_checked(wanted, out),
            ValueRef::Real(number) => number.to_sql_checked(wanted, out),
            // PostgreSQL's text cannot hold it. JSON escapes it, so only the name of a lock could.
            ValueRef::Text(text) => String::from_utf8_lossy(text).replace('\0', "\u{fffd}").to_sql_checked(wanted, out),
            ValueRef::Blob(bytes) => bytes.to_sql_checked(wanted, out),
        }
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}
