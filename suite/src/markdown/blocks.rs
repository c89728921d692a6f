//! Flattens Markdown into headings, lines and tables, each with its place in the file.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::inline::Inline;
use super::margins::with_plain_margins;
use super::struck::{Struck, is_closed_on_its_line, is_leftover};
use crate::limits::{MAX_DEPTH, MAX_VALUES, too_deep, too_many};
use crate::manual::{Line, Marker, label_in};
use crate::problem::{Fault, line_number};
use crate::table::{Cell, Row};

/// Tags that only arrange or decorate. Any other, such as `<name>`, is a part of what the author says.
const LAYOUT_TAGS: [&str; 19] = [
    "p", "div", "span", "b", "i", "u", "em", "strong", "kbd", "code", "sub", "sup", "details", "summary", "ol", "ul",
    "li", "br", "hr",
];

pub(super) enum Block {
    Heading {
        level: usize,
        text: String,
        line: u32,
    },
    /// Its depth is 0 outside lists.
    Text {
        line: Line,
        starts_bold: bool,
        starts_paragraph: bool,
    },
    Code {
        text: String,
        line: u32,
        depth: usize,
    },
    Table(Vec<Row>),
}

struct Flattener<'a> {
    source: &'a str,
    line_ends: Vec<usize>,
    blocks: Vec<Block>,
    inline: Inline,
    /// Where the line that is being gathered began.
    line: u32,
    /// The next number of each open list, if it has numbers.
    lists: Vec<Option<u64>>,
    /// Of an item that has had no text yet.
    marker: Option<Marker>,
    starts_paragraph: bool,
    /// The source has a line end here, which may be only where the text was wrapped.
    may_break: bool,
    in_heading: bool,
    /// The rows so far and the next column, inside a table.
    table: Option<(Vec<Row>, usize)>,
    /// In the source, of the latest one.
    end_of_cell: usize,
    /// The text so far, inside a block of code or of HTML.
    raw: Option<String>,
    /// What follows the text of each open link.
    links: Vec<String>,
    struck: Struck,
}

/// Also returns the first line from which something is left out because it is struck out.
pub(super) fn blocks(source: &str) -> Result<(Vec<Block>, Option<u32>), Fault> {
    let source = &with_plain_margins(source)?;
    let mut flattener = Flattener {
        source,
        line_ends: source.match_indices('\n').map(|(at, _)| at).collect(),
        blocks: Vec::new(),
        inline: Inline::default(),
        line: 1,
        lists: Vec::new(),
        marker: None,
        starts_paragraph: true,
        may_break: false,
        in_heading: false,
        table: None,
        end_of_cell: 0,
        raw: None,
        links: Vec::new(),
        struck: Struck::default(),
    };
    let mut depth = 0_usize;
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    for (count, (event, range)) in Parser::new_ext(source, options).into_offset_iter().enumerate() {
        match &event {
            Event::Start(tag) if !matches!(tag, Tag::Item) => depth += 1,
            Event::End(tag) if !matches!(tag, TagEnd::Item) => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Err(too_deep(flattener.line_at(range.start)));
        } else if count > MAX_VALUES {
            return Err(too_many("elements", flattener.line_at(range.start)));
        }
        flattener.take(event, range);
    }
    Ok((flattener.blocks, flattener.struck.first_line))
}

impl Flattener<'_> {
    fn line_at(&self, offset: usize) -> u32 {
        line_number(self.line_ends.partition_point(|end| *end < offset) + 1)
    }

    fn add(&mut self, block: Block) {
        if !self.struck.covers(&block) {
            self.blocks.push(block);
        }
    }

    /// The source from the start of the line that is being gathered.
    fn rest_of_source(&self) -> &str {
        let end_above = (self.line as usize).checked_sub(2).and_then(|above| self.line_ends.get(above));
        &self.source[end_above.map_or(0, |end| end + 1)..]
    }

    fn take(&mut self, event: Event<'_>, range: Range<usize>) {
        let (before, typed) = (self.source.get(..range.start).unwrap_or_default(), self.source.get(range.clone()));
        let mark = |length: usize| typed.and_then(|typed| typed.get(..length)).unwrap_or_default();
        if std::mem::take(&mut self.may_break) {
            let goes_on = matches!(&event, Event::Text(text) if text.starts_with(char::is_lowercase));
            if goes_on || self.in_heading || self.inline.is_in_quotes() {
                self.inline.push(" ")
            } else {
                self.end_line()
            }
        }
        if self.inline.is_empty() && self.raw.is_none() && !matches!(event, Event::End(_)) {
            self.line = self.line_at(range.start);
        }
        match event {
            // In `"~~a~~"` the marks are a part of the value, and one tilde means "about".
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough)
                if mark(2) != "~~" || self.inline.is_in_quotes() && !self.struck.is_open() =>
            {
                self.inline.push(mark(if mark(2) == "~~" { 2 } else { 1 }));
            }
            Event::Start(Tag::Strikethrough) => self.struck.mark(true),
            Event::End(TagEnd::Strikethrough) => self.struck.mark(false),
            Event::Text(text) | Event::Code(text) if self.struck.is_open() && self.raw.is_none() => {
                self.struck.push(&text, self.line);
            }
            Event::Text(text) | Event::Html(text) => match &mut self.raw {
                Some(raw) => raw.push_str(&text),
                None => self.inline.push_text(&text, before),
            },
            Event::Code(code) => self.inline.push_code(&code),
            Event::InlineHtml(tag) => self.tag(&tag),
            Event::SoftBreak => self.may_break = true,
            Event::HardBreak => self.end_line(),
            Event::Start(Tag::Emphasis) => self.inline.open_emphasis(mark(1)),
            Event::Start(Tag::Strong) => self.inline.open_emphasis(mark(2)),
            Event::End(TagEnd::Emphasis) => self.inline.close_emphasis(mark(1)),
            Event::End(TagEnd::Strong) => self.inline.close_emphasis(mark(2)),
            Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) => {
                let shows_itself = matches!(link_type, LinkType::Autolink | LinkType::Email)
                    || typed.is_some_and(|typed| typed.starts_with(&format!("[{dest_url}]")));
                // A reference's address is written once and may be used without end.
                let is_written_here = link_type == LinkType::Inline && !dest_url.starts_with('#');
                let says_more = is_written_here
                    && !self.struck.is_open()
                    && !shows_itself
                    && !self.in_heading
                    && !self.inline.is_in_quotes();
                self.links.push(if says_more { format!(" ({dest_url})") } else { String::new() });
            }
            Event::End(TagEnd::Link | TagEnd::Image) => self.inline.push(&self.links.pop().unwrap_or_default()),
            Event::End(TagEnd::TableCell) => {
                self.end_of_cell = range.end;
                self.close(TagEnd::TableCell)
            }
            Event::End(TagEnd::TableRow) => self.keep_extra_cells(range.end),
            Event::Start(tag) => self.open(&tag, range.start),
            Event::End(tag) => self.close(tag),
            _ => {}
        }
    }

    /// Markdown drops the cells beyond a table's header. They are kept as one, so that the table's reader tells of it.
    fn keep_extra_cells(&mut self, end_of_row: usize) {
        let extra = self.source.get(self.end_of_cell..end_of_row).unwrap_or_default();
        if let Some((rows, column)) = &mut self.table
            && let Some(row) = rows.last_mut()
        {
            row.push(*column, extra.trim_matches(|c: char| c == '|' || c.is_whitespace()), None);
        }
    }

    fn open(&mut self, tag: &Tag<'_>, offset: usize) {
        self.end_line();
        (self.starts_paragraph, self.line) = (true, self.line_at(offset));
        match tag {
            Tag::Heading { .. } => self.in_heading = true,
            Tag::List(first) => self.lists.push(*first),
            Tag::Item => {
                let number =
                    self.lists.last_mut().and_then(Option::as_mut).map(|next| std::mem::replace(next, *next + 1));
                self.marker = Some(number.map_or(Marker::Bullet, |number| Marker::Number(number as u32)));
            }
            Tag::CodeBlock(_) | Tag::HtmlBlock => self.raw = Some(String::new()),
            Tag::Table(_) => self.table = Some((Vec::new(), 0)),
            Tag::TableHead | Tag::TableRow => {
                if let Some((rows, column)) = &mut self.table {
                    rows.push(Row::at(self.line));
                    *column = 0;
                }
            }
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Heading(level) => {
                let text = std::mem::take(&mut self.inline).finish();
                if self.struck.take().is_empty() || !is_leftover(&text, false) {
                    self.add(Block::Heading { level: level as usize, text, line: self.line });
                } else {
                    self.struck.begin_heading(level as usize);
                }
                self.in_heading = false;
            }
            TagEnd::TableCell => {
                let text = std::mem::take(&mut self.inline).finish();
                let struck = self.struck.take();
                let (is_struck, text) = if text.is_empty() { (true, struck) } else { (false, text) };
                if let Some((rows, column)) = &mut self.table {
                    if let Some(row) = rows.last_mut() {
                        row.insert(Cell { column: *column, text, is_struck, ..Cell::default() });
                    }
                    *column += 1;
                }
            }
            TagEnd::Table => self.table.take().into_iter().for_each(|(rows, _)| self.add(Block::Table(rows))),
            TagEnd::CodeBlock => {
                let text = self.raw.take().unwrap_or_default();
                self.add(Block::Code { text, line: self.line, depth: self.lists.len() });
            }
            TagEnd::HtmlBlock => self.html_block(),
            TagEnd::List(_) => {
                self.lists.pop();
                self.marker = None;
            }
            _ => self.end_line(),
        }
    }

    /// Markdown does not look inside one, but steps may be there.
    fn html_block(&mut self) {
        let (html, first) = (self.raw.take().unwrap_or_default(), self.line);
        let mut in_comment = false;
        for (nth, line) in (0..).zip(html.lines()) {
            self.line = first + nth;
            for piece in line.split_inclusive('>') {
                let (text, tag) = piece.split_at(piece.find('<').unwrap_or(piece.len()));
                if !in_comment {
                    if self.struck.is_open() {
                        self.struck.push(text, self.line)
                    } else {
                        self.inline.push(text)
                    }
                    in_comment = tag.starts_with("<!--");
                }
                match in_comment {
                    true => in_comment = !piece.ends_with("-->"),
                    false => self.tag(tag),
                }
            }
            self.end_line();
        }
    }

    fn tag(&mut self, tag: &str) {
        let name = tag.trim_start_matches(['<', '/']).split([' ', '>', '/']).next().unwrap_or_default().to_lowercase();
        match name.as_str() {
            _ if self.inline.is_in_quotes() => self.inline.push(tag),
            "s" | "del" | "strike" if tag.starts_with("</") || is_closed_on_its_line(&name, self.rest_of_source()) => {
                self.struck.mark(!tag.starts_with("</"))
            }
            "br" if self.table.is_some() => self.inline.push("\n"),
            "br" | "li" | "p" => self.end_line(),
            name if LAYOUT_TAGS.contains(&name)
                || name.starts_with("!--")
                || tag.starts_with("<a ")
                || tag == "</a>" => {}
            _ => self.inline.push(tag),
        }
    }

    fn end_line(&mut self) {
        if self.in_heading || self.table.is_some() {
            return self.inline.push(" ");
        }
        let inline = std::mem::take(&mut self.inline);
        let (starts_bold, text) = (inline.starts_bold, inline.finish());
        let is_struck = !self.struck.take().is_empty() && is_leftover(&text, self.marker.is_some());
        if is_struck && self.marker.take().is_some() {
            self.struck.begin_item(self.lists.len());
        }
        if text.is_empty() || is_struck {
            return;
        }
        let mut line = Line::read(&text, self.line, self.lists.len());
        if line.text.is_empty() {
            (line.text, line.marker) = (text, Marker::None);
        }
        line.marker = self.marker.take().unwrap_or(line.marker);
        // To Markdown, a label right under a list is more of its last item.
        if line.marker == Marker::None
            && !self.rest_of_source().starts_with([' ', '\t'])
            && label_in(&line.text).is_some_and(|(_, rest)| rest.is_empty())
        {
            line.depth = 0;
        }
        let starts_paragraph = std::mem::take(&mut self.starts_paragraph);
        self.add(Block::Text { line, starts_bold, starts_paragraph });
    }
}
