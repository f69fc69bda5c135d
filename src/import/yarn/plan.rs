//! Reads a `.testplan`, in the syntax of Yarn Spinner 3 or of Yarn Spinner 2.

use super::file::lines;
use crate::diagnostic::{Finding, SourceFile, Spanned, did_you_mean};
use crate::import::syntax_fault;
use crate::script::normalized;
use crate::world::{PlanStep, Saliency};

const STEPS: [&str; 9] = ["line", "option", "select", "command", "stop", "set", "node", "run", "saliency"];

type Steps = Vec<Spanned<PlanStep>>;

/// The step that is malformed, and how it should be written.
struct Malformed<'a>(&'a str, String);

/// Gives the steps, and whether they are in Yarn 2's syntax.
pub fn read_plan(source: &SourceFile) -> Result<(Steps, bool), Box<Finding>> {
    let is_yarn2 = lines(&source.text).any(is_yarn2_step);
    let steps = if is_yarn2 { yarn2_steps(source) } else { yarn3_steps(source) };
    steps.map(|steps| (steps, is_yarn2)).map_err(|Malformed(step, help)| {
        Box::new(syntax_fault(source, source.span_of(step), "this is not a step of a test plan", help))
    })
}

fn is_yarn2_step(line: &str) -> bool {
    match line.split_once(':').map(|(name, value)| (name.trim(), value.trim())) {
        Some(("line" | "option" | "command", value)) => !value.is_empty() && !value.starts_with(['`', '*']),
        Some(("set", value)) => !value.contains('='),
        Some(("stop" | "run", _)) => true,
        Some((name, _)) => !STEPS.contains(&name) && STEPS.contains(&name.to_lowercase().as_str()),
        None => false,
    }
}

fn yarn2_steps(source: &SourceFile) -> Result<Steps, Malformed<'_>> {
    let written = lines(&source.text).map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let read = |line| {
        let (name, value) = str::split_once(line, ':').map_or((line, ""), |(name, value)| (name.trim(), value.trim()));
        let (text, disabled) = value.strip_suffix(" [disabled]").map_or((value, false), |text| (text, true));
        let step = step(&name.to_lowercase(), value, (value != "*").then_some(text), disabled);
        Ok(Spanned { value: step.map_err(|help| Malformed(line, help))?, span: source.span_of(line) })
    };
    written.map(read).collect()
}

fn yarn3_steps(source: &SourceFile) -> Result<Steps, Malformed<'_>> {
    let mut steps = Vec::new();
    let mut words = Words(&source.text);
    while let Some(name) = words.next() {
        let arguments = match name {
            "stop" | "---" => 0,
            _ if !words.take_if(":") => 0,
            "set" => 3,
            _ => 1,
        };
        let first = if arguments > 0 { words.next() } else { None };
        let last = (1..arguments).filter_map(|_| words.next()).last().or(first);
        let span = source.span_of(name).to(source.span_of(last.unwrap_or(name)));
        let value =
            first.zip(last).map_or("", |(first, last)| source.slice(source.span_of(first).to(source.span_of(last))));
        let text = value.strip_prefix('`').and_then(|value| value.strip_suffix('`'));
        let is_sound = text.is_some() || value == "*" || !matches!(name, "line" | "option" | "command");
        let step = if is_sound {
            step(name, text.unwrap_or(value), text, words.take_if("[disabled]"))
        } else {
            Err("put the text between backticks".to_owned())
        };
        steps.push(Spanned { value: step.map_err(|help| Malformed(source.slice(span), help))?, span });
    }
    Ok(steps)
}

/// `text` is `None` for `*`.
fn step(name: &str, value: &str, text: Option<&str>, disabled: bool) -> Result<PlanStep, String> {
    Ok(match name {
        "line" => PlanStep::Line(text.map(str::to_owned)),
        "option" => PlanStep::Option { text: text.map(str::to_owned), disabled },
        "select" => PlanStep::Select(value.parse().map_err(|_| "write the option's number, as in `select: 1`")?),
        "command" => PlanStep::Command(value.to_owned()),
        "stop" => PlanStep::Stop,
        "---" => PlanStep::NewRun,
        "node" | "run" => PlanStep::Node(normalized(value).into_owned()),
        "set" => {
            let (variable, value) = value.split_once([' ', '\t', '=']).ok_or("write `set: $name = value`")?;
            let value = value.trim_start().trim_start_matches('=').trim();
            PlanStep::Set { variable: normalized(variable).into_owned(), value: value.to_owned() }
        }
        "saliency" => PlanStep::Saliency(match value {
            "first" => Saliency::First,
            "best" => Saliency::Best,
            "best_least_recently_seen" => Saliency::BestLeastSeen,
            _ => return Err("the strategies are `first`, `best` and `best_least_recently_seen`".to_owned()),
        }),
        _ => return Err(did_you_mean(name, STEPS, format!("the steps are {}", STEPS.join(", ")))),
    })
}

/// The tokens of a Yarn 3 plan, without its comments.
#[derive(Clone, Copy)]
struct Words<'a>(&'a str);

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let mut text = self.0.trim_start();
        while text.starts_with('#') {
            text = text[text.find(['\n', '\r'])?..].trim_start();
        }
        let length = match text.chars().next()? {
            quote @ ('`' | '"') => text[1..].find(quote).map_or(1, |end| end + 2),
            ':' | '=' => 1,
            _ => text.find(|sign: char| sign.is_whitespace() || ":=#`".contains(sign)).unwrap_or(text.len()),
        };
        self.0 = &text[length..];
        Some(&text[..length])
    }
}

impl Words<'_> {
    fn take_if(&mut self, word: &str) -> bool {
        let mut ahead = *self;
        let found = ahead.next() == Some(word);
        if found {
            *self = ahead;
        }
        found
    }
}
