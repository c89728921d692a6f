//! Cucumber's tag expressions: tags joined by `not`, `and` and `or`, in that order of precedence, and parentheses.

use std::iter::Peekable;
use std::str::FromStr;
use std::vec;

use troupe_protocol::{TestMark, printable};

const MAX_NESTING: usize = 100;

/// A leading `@` is optional, in the expression and on the test. The empty expression matches every test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TagExpression(Term, String);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TagExpressionError {
    #[error("expected a tag, \"not\" or \"(\", but found {0}")]
    ExpectedOperand(String),
    #[error("expected \"and\" or \"or\" before {0}")]
    ExpectedOperator(String),
    #[error("unmatched \"{0}\"")]
    Unmatched(char),
    #[error("a backslash may only come before \"(\", \")\", a space or another backslash")]
    IllegalEscape,
    #[error("nested deeper than {MAX_NESTING} levels")]
    TooDeep,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Term {
    Tag(String),
    Not(Box<Term>),
    All(Vec<Term>),
    Any(Vec<Term>),
}

impl TagExpression {
    pub fn matches(&self, tags: &[String]) -> bool {
        self.0.holds(tags)
    }

    /// As it was written.
    pub fn as_str(&self) -> &str {
        &self.1
    }
}

impl Term {
    fn holds(&self, tags: &[String]) -> bool {
        match self {
            Self::Tag(wanted) => {
                tags.iter().any(|tag| bare(tag) == wanted || TestMark::without_reason(bare(tag)) == wanted)
            }
            Self::Not(term) => !term.holds(tags),
            Self::All(terms) => terms.iter().all(|term| term.holds(tags)),
            Self::Any(terms) => terms.iter().any(|term| term.holds(tags)),
        }
    }
}

fn bare(tag: &str) -> &str {
    tag.strip_prefix('@').unwrap_or(tag)
}

impl FromStr for TagExpression {
    type Err = TagExpressionError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut parser = Parser(tokenize(text)?.into_iter().peekable());
        if parser.0.peek().is_none() {
            return Ok(Self(Term::All(Vec::new()), text.to_owned()));
        }
        let term = parser.any(0)?;
        match parser.0.next() {
            None => Ok(Self(term, text.to_owned())),
            Some(Token::Close) => Err(TagExpressionError::Unmatched(')')),
            other => Err(TagExpressionError::ExpectedOperator(describe(other))),
        }
    }
}

enum Token {
    Open,
    Close,
    Word(String),
}

fn describe(token: Option<Token>) -> String {
    match token {
        None => "the end".to_owned(),
        Some(Token::Open) => "\"(\"".to_owned(),
        Some(Token::Close) => "\")\"".to_owned(),
        Some(Token::Word(word)) => format!("\"{}\"", printable(&word)),
    }
}

fn tokenize(text: &str) -> Result<Vec<Token>, TagExpressionError> {
    let separates = |c: &char| c.is_whitespace() || "()".contains(*c);
    let mut tokens = Vec::new();
    let mut characters = text.chars().peekable();
    loop {
        let mut word = String::new();
        while let Some(character) = characters.next_if(|c| !separates(c)) {
            word.push(match character {
                '\\' => characters.next_if(|c| separates(c) || *c == '\\').ok_or(TagExpressionError::IllegalEscape)?,
                _ => character,
            });
        }
        if !word.is_empty() {
            tokens.push(Token::Word(word));
        }
        match characters.next() {
            None => return Ok(tokens),
            Some('(') => tokens.push(Token::Open),
            Some(')') => tokens.push(Token::Close),
            Some(_) => {}
        }
    }
}

struct Parser(Peekable<vec::IntoIter<Token>>);

impl Parser {
    fn any(&mut self, depth: usize) -> Result<Term, TagExpressionError> {
        let mut terms = vec![self.all(depth)?];
        while self.take("or") {
            terms.push(self.all(depth)?);
        }
        Ok(Term::Any(terms))
    }

    fn all(&mut self, depth: usize) -> Result<Term, TagExpressionError> {
        let mut terms = vec![self.operand(depth)?];
        while self.take("and") {
            terms.push(self.operand(depth)?);
        }
        Ok(Term::All(terms))
    }

    fn operand(&mut self, depth: usize) -> Result<Term, TagExpressionError> {
        if depth > MAX_NESTING {
            return Err(TagExpressionError::TooDeep);
        }
        match self.0.next() {
            Some(Token::Word(word)) if word == "not" => Ok(Term::Not(Box::new(self.operand(depth + 1)?))),
            Some(Token::Word(word)) if word != "and" && word != "or" => Ok(Term::Tag(bare(&word).to_owned())),
            Some(Token::Open) => {
                let term = self.any(depth + 1)?;
                match self.0.next() {
                    Some(Token::Close) => Ok(term),
                    None => Err(TagExpressionError::Unmatched('(')),
                    other => Err(TagExpressionError::ExpectedOperator(describe(other))),
                }
            }
            other => Err(TagExpressionError::ExpectedOperand(describe(other))),
        }
    }

    fn take(&mut self, operator: &str) -> bool {
        self.0.next_if(|token| matches!(token, Token::Word(word) if word == operator)).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(expression: &str, tags: &[&str]) -> bool {
        let tags: Vec<String> = tags.iter().map(|tag| (*tag).to_owned()).collect();
        expression.parse::<TagExpression>().unwrap().matches(&tags)
    }

    #[test]
    fn not_binds_tighter_than_and_and_that_tighter_than_or() {
        assert!(holds("smoke or cart and slow", &["smoke"]));
        assert!(!holds("(smoke or cart) and slow", &["smoke"]));
        assert!(!holds("not smoke and cart", &["smoke"]));
        assert!(holds("not(smoke and cart)", &["smoke"]));
        assert!(holds(" ", &[]));
    }

    #[test]
    fn the_at_sign_is_optional_and_escapes_join_a_tag() {
        assert!(holds("@smoke and cart and @not", &["smoke", "@cart", "not"]));
        assert!(holds(r"bug\(12\)\ open", &["bug(12) open"]));
    }

    #[test]
    fn a_malformed_expression_says_what_is_wrong() {
        let error = |text: &str| text.parse::<TagExpression>().unwrap_err().to_string();
        assert_eq!(error("smoke cart"), "expected \"and\" or \"or\" before \"cart\"");
        assert_eq!(error("smoke and"), "expected a tag, \"not\" or \"(\", but found the end");
        assert_eq!(error("(smoke"), "unmatched \"(\"");
        assert_eq!(error("smoke)"), "unmatched \")\"");
        assert!(error(r"smo\ke").contains("backslash"));
        assert!(error(&"(".repeat(100_000)).contains("nested"));
    }
}
