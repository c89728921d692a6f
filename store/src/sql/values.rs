//! Parameters and rows, in rusqlite's terms for both databases.

use rusqlite::types::{FromSql, FromSqlResult, ValueRef};

pub(super) type Params<'a> = &'a [ValueRef<'a>];

pub(super) trait Param {
    fn value(&self) -> ValueRef<'_>;
}

macro_rules! params {
    ($($param:expr),*) => { &[$($crate::sql::values::Param::value(&$param)),*] };
}
pub(super) use params;

macro_rules! param {
    ($($kind:ty: $own:ident => $value:expr;)*) => {$(
        impl Param for $kind {
            fn value(&self) -> ValueRef<'_> {
                let $own = self;
                $value
            }
        }
    )*};
}

param! {
    str: text => text.into();
    String: text => text.as_str().into();
    Vec<u8>: bytes => ValueRef::Blob(bytes);
    i64: number => ValueRef::Integer(*number);
    u32: number => ValueRef::Integer((*number).into());
}

impl<T: Param + ?Sized> Param for &T {
    fn value(&self) -> ValueRef<'_> {
        (**self).value()
    }
}

impl<T: Param> Param for Option<T> {
    fn value(&self) -> ValueRef<'_> {
        self.as_ref().map_or(ValueRef::Null, T::value)
    }
}

/// Gives the value in a column.
pub(super) type Row<'a> = &'a dyn Fn(usize) -> ValueRef<'a>;

pub(super) trait FromRow: Sized {
    fn from_row(row: Row<'_>) -> FromSqlResult<Self>;
}

macro_rules! tuples {
    ($(($($column:ident $place:literal),*))*) => {$(
        impl<$($column: FromSql),*> FromRow for ($($column,)*) {
            fn from_row(row: Row<'_>) -> FromSqlResult<Self> {
                Ok(($($column::column_result(row($place))?,)*))
            }
        }
    )*};
}

tuples!((A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

/// The first column. Damaged text is left for its reader to refuse.
impl FromRow for String {
    fn from_row(row: Row<'_>) -> FromSqlResult<Self> {
        Ok(String::from_utf8_lossy(row(0).as_bytes().unwrap_or_default()).into_owned())
    }
}

/// Only that there is a row.
impl FromRow for () {
    fn from_row(_: Row<'_>) -> FromSqlResult<Self> {
        Ok(())
    }
}
