//! Parses expressions, with the operators and precedence of Yarn Spinner 3.

use super::Visits;
use super::lexer::{Token, TokenKind, token_at, unquoted};
use super::{Address, BinaryOp, Call, Case, Dialect, Expr, ExprKind, Ref, Snippet, Value, normalized};
use crate::diagnostic::{Code, Finding, Findings, Span};

/// How deep anything may nest, in any format.
pub const DEEPEST_NESTING: usize = 128;
/// A chain of operators is a tree as deep as it is long, and trees are walked by recursion.
const MOST_OPERATORS: usize = 1024;

pub type Parsed<T> = Result<T, Box<Finding>>;

/// A fault gives one finding and an [`ExprKind::Invalid`].
pub fn parse_expr(snippet: &Snippet, dialect: Dialect, findings: &mut Findings) -> Expr {
    Parser::new(snippet, 0, dialect).last_expression().unwrap_or_else(|fault| {
        findings.push(*fault);
        Expr::new(ExprKind::Invalid, snippet.span())
    })
}

pub fn syntax_fault(span: Span, message: impl Into<String>, help: impl Into<String>) -> Box<Finding> {
    Box::new(Finding::with_help(Code::ExprSyntax, span, message, help))
}

pub struct Parser<'a> {
    snippet: &'a Snippet<'a>,
    dialect: Dialect,
    token: Token<'a>,
    previous: Option<Token<'a>>,
    depth: usize,
    operators: usize,
}

impl<'a> Parser<'a> {
    pub fn new(snippet: &'a Snippet<'a>, from: usize, dialect: Dialect) -> Parser<'a> {
        Parser { snippet, dialect, token: token_at(snippet.text, from), previous: None, depth: 0, operators: 0 }
    }

    /// An expression that runs to the end of the snippet.
    pub fn last_expression(&mut self) -> Parsed<Expr> {
        let expression = self.binary(0)?;
        if self.token.kind == TokenKind::End { Ok(expression) } else { Err(self.unexpected("an operator")) }
    }

    /// An expression that `closer` ends, and the offset past that.
    pub fn expression_before(&mut self, closer: &str) -> Parsed<(Expr, usize)> {
        let expression = self.binary(0)?;
        Ok((expression, self.expect(closer)?.range.end))
    }

    /// `$name = value`, `$name to value` or `$name += value`.
    pub fn assignment(&mut self) -> Parsed<(Ref<super::VariableId>, Option<BinaryOp>, Expr)> {
        if self.token.kind != TokenKind::Variable {
            return Err(self.unexpected("a variable such as `$name`"));
        }
        let variable = Ref::new(self.token.text, self.span());
        self.advance();
        let operator = match self.token.text {
            "=" | "to" => None,
            "+=" | "-=" | "*=" | "/=" | "%=" => binary_operator(&self.token.text[..1]),
            _ => return Err(self.unexpected("`=`, `to`, `+=` or `-=`")),
        };
        self.advance();
        Ok((variable, operator, self.last_expression()?))
    }

    fn span(&self) -> Span {
        self.snippet.span_of(self.token.range.clone())
    }

    fn advance(&mut self) -> Token<'a> {
        let next = token_at(self.snippet.text, self.token.range.end);
        self.previous.insert(std::mem::replace(&mut self.token, next)).clone()
    }

    fn expect(&mut self, sign: &str) -> Parsed<Token<'a>> {
        if self.token.text == sign { Ok(self.advance()) } else { Err(self.unexpected(&format!("`{sign}`"))) }
    }

    /// From `start` to the end of the last token that was taken.
    fn span_from(&self, start: usize) -> Span {
        self.snippet.span_of(start..self.previous.as_ref().map_or(start, |token| token.range.end))
    }

    fn binary(&mut self, looser: u8) -> Parsed<Expr> {
        let start = self.token.range.start;
        let mut left = self.operand()?;
        while let Some(operator) = binary_operator(self.token.text).filter(|operator| operator.precedence() > looser) {
            self.operators += 1;
            if self.operators > MOST_OPERATORS {
                return Err(self.limit(format!("this expression has more than {MOST_OPERATORS} operators")));
            }
            self.advance();
            let right = self.binary(operator.precedence())?;
            left = Expr::new(ExprKind::Binary(operator, Box::new(left), Box::new(right)), self.span_from(start));
        }
        Ok(left)
    }

    fn operand(&mut self) -> Parsed<Expr> {
        self.depth += 1;
        if self.depth > DEEPEST_NESTING {
            return Err(self.limit(format!("this expression nests more than {DEEPEST_NESTING} deep")));
        }
        let start = self.token.range.start;
        let operand = if self.token.text == "(" {
            self.advance();
            self.expression_before(")")?.0.kind
        } else {
            self.operand_kind()?
        };
        self.depth -= 1;
        let operand = Expr::new(operand, self.span_from(start));
        if !matches!(operand.kind, ExprKind::Literal(Value::Number(_))) {
            return Ok(operand);
        }
        let end = self.previous.as_ref().map_or(start, |last| last.range.end);
        Ok(match self.snippet.text[start..end].replace(['(', ')', ' '], "").parse() {
            Ok(exact) => operand.written_as(exact),
            Err(_) => operand,
        })
    }

    fn operand_kind(&mut self) -> Parsed<ExprKind> {
        let text = self.token.text;
        let span = self.span();
        let value = match (self.token.kind, text) {
            (TokenKind::Word | TokenKind::Sign, "not" | "!") => {
                self.advance();
                return Ok(ExprKind::Not(Box::new(self.operand()?)));
            }
            (TokenKind::Sign, "-") => {
                self.advance();
                let operand = self.operand()?;
                return Ok(match operand.as_literal() {
                    Some(Value::Number(number)) => ExprKind::Literal(Value::Number(-number)),
                    _ => ExprKind::Negate(Box::new(operand)),
                });
            }
            (TokenKind::Sign, ".") if self.dialect == Dialect::Yarn => return self.case(None),
            (TokenKind::Word, "true" | "false") => ExprKind::Literal(Value::Bool(text == "true")),
            (TokenKind::Word, _) if binary_operator(text).is_none() => return self.name_or_call(),
            (TokenKind::Variable, _) => ExprKind::Variable(Ref::new(text, span)),
            (TokenKind::Number, _) => match text.parse().ok().filter(|number: &f32| number.is_finite()) {
                Some(number) => ExprKind::Literal(Value::Number(number)),
                None => return Err(syntax_fault(span, "this number is too large", "write one of 38 digits at most")),
            },
            (TokenKind::Quoted, _) if self.dialect == Dialect::Yarn && text.starts_with('\'') => {
                return Err(syntax_fault(
                    span,
                    "Yarn does not take text in single quotes",
                    "write it in double quotes",
                ));
            }
            (TokenKind::Quoted, _) => ExprKind::Literal(Value::Text(normalized(&unquoted(text)).into())),
            _ => return Err(self.unexpected("a value")),
        };
        self.advance();
        Ok(value)
    }

    fn name_or_call(&mut self) -> Parsed<ExprKind> {
        let span = self.span();
        let name = self.advance().text;
        if self.token.text == "." && self.dialect == Dialect::Yarn {
            return self.case(Some(name));
        }
        if self.token.text != "(" {
            return Ok(ExprKind::Name(Box::new(Address::parse(name, span))));
        }
        self.advance();
        let mut arguments = Vec::new();
        while self.token.text != ")" {
            if !arguments.is_empty() {
                self.expect(",").map_err(|_| self.unexpected("`,` or `)`"))?;
            }
            arguments.push(self.binary(0)?);
        }
        self.advance();
        // Yarn's reader does the same for its own scripts, where a title may be computed.
        if let Some(question) = Visits::asked_by(name).filter(|_| self.dialect == Dialect::Native) {
            let title = if let [title] = &arguments[..] { title.as_literal().and_then(Value::as_text) } else { None };
            let fault = || syntax_fault(span, format!("`{name}` takes one title"), format!("write `{name}('Title')`"));
            return Ok(ExprKind::Variable(Ref::new(&question.variable(title.ok_or_else(fault)?), arguments[0].span)));
        }
        Ok(ExprKind::Call(Box::new(Call::new(name, span, arguments))))
    }

    /// Parses a case of an enum. The current token is its dot.
    fn case(&mut self, owner: Option<&str>) -> Parsed<ExprKind> {
        self.advance();
        if self.token.kind != TokenKind::Word {
            return Err(self.unexpected("the name of an enum's case"));
        }
        Ok(ExprKind::Case(Box::new(Case::new(owner, self.advance().text))))
    }

    fn limit(&self, message: String) -> Box<Finding> {
        Box::new(Finding::with_help(
            Code::FileLimit,
            self.span(),
            message,
            "split it, keeping parts of it in variables",
        ))
    }

    fn unexpected(&self, wanted: &str) -> Box<Finding> {
        let found = self.token.text;
        let (span, message) = match (self.token.kind, &self.previous) {
            (TokenKind::Unclosed, _) => {
                return syntax_fault(
                    self.span(),
                    "this text has no closing quote",
                    format!("end it with `{}`", &found[..1]),
                );
            }
            (TokenKind::End, Some(last)) => {
                (self.snippet.span_of(last.range.clone()), format!("expected {wanted} after `{}`", last.text))
            }
            (TokenKind::End, None) => (self.snippet.span(), format!("expected {wanted}, found nothing")),
            _ => (self.span(), format!("expected {wanted}, found `{found}`")),
        };
        let help = match found {
            "=" => "to compare two values, write `==`".to_owned(),
            "&" | "AND" => "write `and` or `&&`".to_owned(),
            "|" | "OR" => "write `or` or `||`".to_owned(),
            "‘" | "’" | "“" | "”" => "use plain quotes, not typographic ones".to_owned(),
            _ if wanted == "a value" => {
                "a value is a number, text in quotes, `true`, `false`, a `$variable` or a call".to_owned()
            }
            _ => format!("add {wanted}"),
        };
        syntax_fault(span, message, help)
    }
}

fn binary_operator(text: &str) -> Option<BinaryOp> {
    Some(match text {
        "and" | "&&" => BinaryOp::And,
        "or" | "||" => BinaryOp::Or,
        "xor" | "^" => BinaryOp::Xor,
        "==" | "is" | "eq" => BinaryOp::Equal,
        "!=" | "neq" => BinaryOp::NotEqual,
        "<" | "lt" => BinaryOp::Less,
        "<=" | "lte" => BinaryOp::LessOrEqual,
        ">" | "gt" => BinaryOp::Greater,
        ">=" | "gte" => BinaryOp::GreaterOrEqual,
        "+" => BinaryOp::Add,
        "-" => BinaryOp::Subtract,
        "*" => BinaryOp::Multiply,
        "/" => BinaryOp::Divide,
        "%" => BinaryOp::Remainder,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> (Expr, Findings) {
        let mut findings = Findings::default();
        (parse_expr(&Snippet::opaque(text, Span::NOWHERE), Dialect::Native, &mut findings), findings)
    }

    fn bracketed(expr: &Expr) -> String {
        match &expr.kind {
            ExprKind::Binary(op, left, right) => format!("({} {} {})", bracketed(left), op.symbol(), bracketed(right)),
            ExprKind::Not(operand) => format!("(not {})", bracketed(operand)),
            ExprKind::Variable(variable) => variable.name.clone(),
            ExprKind::Literal(value) => value.literal(),
            other => format!("{other:?}"),
        }
    }

    #[test]
    fn precedence_is_yarns() {
        assert_eq!(bracketed(&parse("$a or $b and $c").0), "(($a or $b) and $c)");
        assert_eq!(bracketed(&parse("not $a == $b").0), "((not $a) == $b)");
        assert_eq!(bracketed(&parse("1 - -2 * 3 lt 4 is true").0), "(((1 - (-2 * 3)) < 4) == true)");
        assert_eq!(bracketed(&parse(r#"'it\'s' + "and""#).0), "('it's' + 'and')");
    }

    #[test]
    fn faults_say_what_was_expected() {
        let message = |text| parse(text).1[0].message.clone();
        assert_eq!(message("count('a') >= "), "expected a value after `>=`");
        assert_eq!(message("$a = 1"), "expected an operator, found `=`");
        assert_eq!(message("has('a"), "this text has no closing quote");
        assert_eq!(message("has('a'"), "expected `,` or `)` after `'a'`");
        assert_eq!(message(""), "expected a value, found nothing");
    }

    #[test]
    fn huge_expressions_hit_a_limit() {
        for text in ["(".repeat(100_000), "not ".repeat(100_000), "1+".repeat(100_000)] {
            assert_eq!(parse(&text).1[0].code, Code::FileLimit);
        }
    }
}
