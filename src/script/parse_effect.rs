//! Parses effects: a command's name, then its words.

use super::ItemId;
use super::lexer::quoted_length;
use super::parse_expr::{DEEPEST_NESTING, Parsed, Parser, syntax_fault};
use super::{Address, Dialect, Effect, EffectKind, Expr, Host, Ref, Snippet, Text, Value, parse_text};
use crate::diagnostic::{Code, Finding, Findings, did_you_mean};

/// Each effect, as its help line shows it.
const FORMS: [&str; 16] = [
    "give ITEM [N]",
    "take ITEM [N]",
    "set $variable = VALUE",
    "if CONDITION: EFFECT",
    "buy ITEM PRICE [CURRENCY]",
    "say TEXT",
    "start QUEST",
    "advance QUEST [STAGE]",
    "complete QUEST",
    "fail QUEST",
    "warp ADDRESS",
    "remove ADDRESS",
    "hurt N",
    "heal N",
    "rep FACTION N",
    "talk CONVERSATION",
];

fn name_of(form: &str) -> &str {
    form.split(' ').next().unwrap_or_default()
}

pub fn is_effect(name: &str) -> bool {
    FORMS.into_iter().any(|form| name_of(form) == name)
}

/// A fault gives one finding, and a command that keeps the words but whose meaning is [`EffectKind::Invalid`].
pub fn parse_effect(snippet: &Snippet, dialect: Dialect, host: &Host, findings: &mut Findings) -> Effect {
    EffectParser { dialect, host, findings, depth: 0 }.effect(&snippet.trimmed())
}

struct EffectParser<'a> {
    dialect: Dialect,
    host: &'a Host,
    findings: &'a mut Findings,
    depth: usize,
}

impl EffectParser<'_> {
    fn effect(&mut self, snippet: &Snippet) -> Effect {
        let kind = self.kind(snippet).unwrap_or_else(|fault| {
            self.findings.push(*fault);
            let meaning = Some(Box::new(Effect { kind: EffectKind::Invalid, span: snippet.span() }));
            EffectKind::Host { command: Text::plain(snippet.text, snippet.span()), meaning }
        });
        Effect { kind, span: snippet.span() }
    }

    fn kind(&mut self, snippet: &Snippet) -> Parsed<EffectKind> {
        let Some((name, rest)) = split_word(snippet.text) else {
            return Err(syntax_fault(
                snippet.span(),
                "this effect is empty",
                "remove it, or write one such as `give gold 5`",
            ));
        };
        let form = FORMS.into_iter().find(|form| name_of(form) == name);
        let hides_built_in = self.dialect == Dialect::Yarn && name != "set";
        match form {
            Some(form) if !(hides_built_in && self.host.has_command(name)) => {
                self.built_in(Words { snippet, rest, form, dialect: self.dialect })
            }
            _ if self.host.has_command(name) => Ok(self.host_command(snippet)),
            _ => Err(self.unknown_command(&snippet.part(name))),
        }
    }

    fn built_in(&mut self, mut words: Words) -> Parsed<EffectKind> {
        let snippet = words.snippet;
        let after_name = snippet.text.len() - words.rest.len();
        let kind = match name_of(words.form) {
            "set" => {
                let (variable, operator, value) = Parser::new(snippet, after_name, self.dialect).assignment()?;
                return Ok(EffectKind::Set { variable, operator, value });
            }
            "if" => return self.conditional(snippet, after_name),
            "say" => EffectKind::Say(parse_text(&words.all("a text")?, self.dialect, self.findings)),
            "give" => EffectKind::Give { item: words.item()?, count: words.count()? },
            "take" => EffectKind::Take { item: words.item()?, count: words.count()? },
            "buy" => EffectKind::Buy {
                item: words.item()?,
                price: words.price()?,
                currency: words.optional_name().unwrap_or_else(|| Ref::new("gold", snippet.span())),
            },
            "start" => EffectKind::Start(words.name("a quest")?),
            "advance" => EffectKind::Advance { quest: words.name("a quest")?, stage: words.optional_name() },
            "complete" => EffectKind::Complete(words.name("a quest")?),
            "fail" => EffectKind::Fail(words.name("a quest")?),
            "warp" => EffectKind::Warp(words.address()?),
            "remove" => EffectKind::Remove(words.address()?),
            "hurt" => EffectKind::Hurt(words.amount()?),
            "heal" => EffectKind::Heal(words.amount()?),
            "rep" => EffectKind::Rep { faction: words.name("a faction")?, change: words.amount()? },
            _ => {
                let name = without_quotes(&words.all("a conversation")?);
                EffectKind::Talk(Ref::new(name.text, name.span()))
            }
        };
        words.finish().map(|()| kind)
    }

    fn conditional(&mut self, snippet: &Snippet, from: usize) -> Parsed<EffectKind> {
        self.depth += 1;
        if self.depth > DEEPEST_NESTING {
            let message = format!("this effect nests more than {DEEPEST_NESTING} deep");
            return Err(Box::new(Finding::new(Code::FileLimit, snippet.span(), message)));
        }
        let (condition, end) = Parser::new(snippet, from, self.dialect).expression_before(":")?;
        Ok(EffectKind::If { condition, then: Box::new(self.effect(&snippet.part(snippet.text[end..].trim()))) })
    }

    fn host_command(&mut self, snippet: &Snippet) -> EffectKind {
        let command = parse_text(snippet, self.dialect, self.findings);
        let words: Vec<&str> = std::iter::successors(split_word(snippet.text), |(_, rest)| split_word(rest))
            .map(|(word, _)| word)
            .collect();
        let aliased = self.host.aliases.iter().find_map(|alias| Some((alias, alias.expand(&words)?)));
        let meaning = aliased.map(|(alias, meaning)| {
            let mut faults = Findings::default();
            // The meaning is parsed with no host, so that an alias cannot name another alias and loop.
            let effect = parse_effect(
                &Snippet::opaque(&meaning, snippet.span()),
                Dialect::Native,
                &Host::default(),
                &mut faults,
            );
            for fault in faults {
                self.findings.push(fault).related(alias.span, format!("this alias makes it `{meaning}`"));
            }
            Box::new(effect)
        });
        EffectKind::Host { command, meaning: meaning.filter(|meaning| !names_by_expression(meaning)) }
    }

    fn unknown_command(&self, name: &Snippet) -> Box<Finding> {
        let known = FORMS.into_iter().map(name_of).chain(self.host.commands.patterns());
        let advice = "if the game's own code provides it, list it in the manifest: `host: (commands: […])`";
        let mut finding = Finding::new(Code::RefUnknown, name.span(), format!("unknown command `{}`", name.text));
        finding.label("neither built in nor the host's").help(did_you_mean(name.text, known, advice));
        Box::new(finding)
    }
}

/// Whether the command has a computed name in it, as `give {$prize}` has. Only the game can make sense of that.
fn names_by_expression(effect: &Effect) -> bool {
    let name = match &effect.kind {
        EffectKind::Give { item, .. } | EffectKind::Take { item, .. } | EffectKind::Buy { item, .. } => &item.name,
        EffectKind::Start(quest)
        | EffectKind::Complete(quest)
        | EffectKind::Fail(quest)
        | EffectKind::Advance { quest, .. } => &quest.name,
        EffectKind::Rep { faction, .. } => &faction.name,
        EffectKind::Talk(conversation) => &conversation.name,
        EffectKind::Warp(address) | EffectKind::Remove(address) => &address.to_string(),
        _ => return false,
    };
    name.contains('{')
}

/// The first word and what follows it. Spaces inside quotes or braces do not end a word.
fn split_word(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    let enclosed = match text.chars().next()? {
        '"' | '\'' => quoted_length(text),
        '{' => text.find('}'),
        _ => None,
    };
    let from = enclosed.unwrap_or(0);
    Some(text.split_at(text[from..].find(char::is_whitespace).map_or(text.len(), |end| from + end)))
}

fn without_quotes<'a>(word: &Snippet<'a>) -> Snippet<'a> {
    let inside = ['"', '\''].into_iter().find_map(|quote| word.text.strip_prefix(quote)?.strip_suffix(quote));
    word.part(inside.unwrap_or(word.text))
}

/// The words of one built-in effect that are still to be read.
struct Words<'a> {
    snippet: &'a Snippet<'a>,
    rest: &'a str,
    form: &'static str,
    dialect: Dialect,
}

impl<'a> Words<'a> {
    fn lacks(&self, wanted: &str) -> Box<Finding> {
        syntax_fault(
            self.snippet.span(),
            format!("`{}` needs {wanted}", name_of(self.form)),
            format!("write `{}`", self.form),
        )
    }

    fn next(&mut self) -> Option<Snippet<'a>> {
        let (word, rest) = split_word(self.rest)?;
        self.rest = rest;
        Some(self.snippet.part(word))
    }

    fn all(&mut self, wanted: &str) -> Parsed<Snippet<'a>> {
        let text = std::mem::take(&mut self.rest).trim();
        if text.is_empty() { Err(self.lacks(wanted)) } else { Ok(self.snippet.part(text)) }
    }

    fn optional_name<I: Copy>(&mut self) -> Option<Ref<I>> {
        let name = without_quotes(&self.next()?);
        Some(Ref::new(name.text, name.span()))
    }

    fn name<I: Copy>(&mut self, wanted: &str) -> Parsed<Ref<I>> {
        self.optional_name().ok_or_else(|| self.lacks(wanted))
    }

    fn item(&mut self) -> Parsed<Ref<ItemId>> {
        let item = self.name("an item")?;
        let other = self.rest.trim();
        let is_name = other.starts_with(char::is_alphabetic) && !other.contains([' ', '(']);
        if is_name && item.name.bytes().all(|byte| byte.is_ascii_digit()) {
            let help = format!("write `{} {other} {}`", name_of(self.form), item.name);
            return Err(syntax_fault(item.span, "the item comes before the number", help));
        }
        Ok(item)
    }

    fn address(&mut self) -> Parsed<Address> {
        let address = without_quotes(&self.all("an address")?);
        Ok(Address::parse(address.text, address.span()))
    }

    fn count(&mut self) -> Parsed<Expr> {
        if self.rest.trim().is_empty() {
            Ok(Expr::literal(Value::Number(1.0), self.snippet.span()))
        } else {
            self.amount()
        }
    }

    fn amount(&mut self) -> Parsed<Expr> {
        let amount = self.all("an amount")?;
        self.number(&amount)
    }

    fn price(&mut self) -> Parsed<Expr> {
        let price = self.next().ok_or_else(|| self.lacks("a price"))?;
        self.number(&price)
    }

    /// `5`, `+5`, `-5`, or any expression, with or without braces.
    fn number(&self, word: &Snippet) -> Parsed<Expr> {
        let bare = word.text.strip_prefix('{').and_then(|text| text.strip_suffix('}')).unwrap_or(word.text);
        Parser::new(&word.part(bare.strip_prefix('+').unwrap_or(bare)), 0, self.dialect).last_expression()
    }

    fn finish(mut self) -> Parsed<()> {
        let Some(extra) = self.next() else { return Ok(()) };
        let message = format!("`{}` does not take `{}` here", name_of(self.form), extra.text);
        Err(syntax_fault(extra.span(), message, format!("write `{}`; a name with spaces goes in quotes", self.form)))
    }
}
