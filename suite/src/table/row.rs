//! A row of a table, from whichever kind of file.

/// Holds only the cells that have text, so that a far corner of a sheet costs nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    pub line: u32,
    cells: Vec<Cell>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Cell {
    pub column: usize,
    pub text: String,
    /// Where its first line is, in a file in which each further one has a line of its own.
    pub line: Option<u32>,
    /// The last row that it covers, if it is merged with the cells below.
    pub merged_to: Option<u32>,
    pub is_struck: bool,
}

impl Row {
    pub fn at(line: u32) -> Self {
        Self { line, cells: Vec::new() }
    }

    /// Of cells in any order.
    pub fn of(line: u32, mut cells: Vec<Cell>) -> Self {
        let mut row = Self::at(line);
        cells.sort_by_key(|cell| cell.column);
        cells.into_iter().for_each(|cell| row.insert(cell));
        row
    }

    pub fn push(&mut self, column: usize, text: &str, line: Option<u32>) {
        self.insert(Cell { column, text: text.to_owned(), line, ..Cell::default() });
    }

    /// Behind any other cell of its column.
    pub fn insert(&mut self, mut cell: Cell) {
        cell.text.truncate(cell.text.trim_end().len());
        if !cell.text.is_empty() {
            self.cells.insert(self.cells.partition_point(|other| other.column <= cell.column), cell);
        }
    }

    pub fn remove(&mut self, column: usize) {
        self.cells.retain(|cell| cell.column != column);
    }

    /// From left to right.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub fn cell(&self, column: usize) -> Option<&Cell> {
        self.cells.binary_search_by_key(&column, |cell| cell.column).ok().map(|at| &self.cells[at])
    }

    /// Whether it has the header's names, in any order.
    pub fn rearranges(&self, header: &Self) -> bool {
        let is_name =
            |cell: &Cell| header.cells.iter().any(|name| cell.text.trim().eq_ignore_ascii_case(name.text.trim()));
        self.cells.len() > 1 && self.cells.len() == header.cells.len() && self.cells.iter().all(is_name)
    }

    /// Exports that were pasted together have the header more than once.
    pub fn repeats(&self, header: &Self) -> bool {
        let is_same = |(cell, name): (&Cell, &Cell)| cell.text.trim().eq_ignore_ascii_case(name.text.trim());
        self.cells.len() == header.cells.len() && self.cells.iter().zip(&header.cells).all(is_same)
    }
}
