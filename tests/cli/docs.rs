//! The manual is true. These tests read its Markdown, so they follow every edit to it.

mod commands;
mod examples;
mod rule_examples;
mod tutorials;

use crate::support::{Game, NOTHING, files_under, repository};
use std::path::Path;

/// The crate archive leaves out the manual's pictures.
fn is_crate_archive() -> bool {
    repository("Cargo.toml.orig").exists()
}

fn read(name: &str) -> String {
    std::fs::read_to_string(repository(name)).unwrap().replace('\r', "")
}

struct Page {
    name: String,
    text: String,
}

impl Page {
    fn new(name: &str) -> Page {
        Page { name: name.to_owned(), text: read(name) }
    }

    fn all() -> Vec<Page> {
        let docs = files_under(&repository("docs")).into_iter().map(|name| format!("docs/{name}"));
        let names = ["README.md", "ARCHITECTURE.md", "CONTRIBUTING.md"].map(String::from).into_iter().chain(docs);
        names.filter(|name| name.ends_with(".md")).map(|name| Page::new(&name)).collect()
    }

    /// Each fenced block's language and text.
    fn blocks(&self) -> impl Iterator<Item = (&str, &str)> {
        self.text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
    }

    fn is_tutorial(&self) -> bool {
        self.name.starts_with("docs/tutorial")
    }

    /// The first block in a language.
    fn block(&self, language: &str) -> &str {
        self.blocks().find(|block| block.0 == language).unwrap().1
    }

    /// The lines outside fenced blocks.
    fn prose(&self) -> impl Iterator<Item = &str> {
        self.text.split("```").step_by(2).flat_map(str::lines)
    }

    /// All that stands between backticks in the prose.
    fn code_spans(&self) -> impl Iterator<Item = &str> {
        self.prose().flat_map(|line| line.split('`').skip(1).step_by(2))
    }

    fn has_anchor(&self, anchor: &str) -> bool {
        let slug = |heading: &str| {
            let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
            words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
        };
        self.prose().any(|line| line.starts_with('#') && slug(line) == anchor)
    }
}

/// A fenced block, with the prose that leads up to it.
struct Listing<'a> {
    prose: &'a str,
    language: &'a str,
    text: &'a str,
}

impl<'a> Listing<'a> {
    fn all(markdown: &'a str) -> Vec<Listing<'a>> {
        let parts: Vec<_> = markdown.split("```").collect();
        let listing = |[prose, block]: &[&'a str; 2]| {
            let (language, text) = block.split_once('\n').unwrap();
            Listing { prose, language, text }
        };
        parts.as_chunks().0.iter().map(listing).collect()
    }

    /// The paragraph just above the block.
    fn caption(&self) -> &'a str {
        self.prose.trim().rsplit("\n\n").next().unwrap()
    }

    /// The first file that the caption names.
    fn file(&self) -> &'a str {
        let mut spans = self.caption().split('`').skip(1).step_by(2);
        spans.find(|span| span.contains('.')).unwrap_or_else(|| panic!("no file is named above\n{}", self.text))
    }
}

/// Checks that the `shown` lines are part of the `real` ones, but for indentation. A line `…` stands for any others.
fn assert_excerpt(shown: &str, real: &str) {
    let trimmed = |text: &str| text.lines().map(|line| format!("\n{}\n", line.trim())).collect::<String>();
    let mut rest = &*trimmed(real);
    for part in trimmed(shown).split("\n…\n") {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("the manual shows\n{shown}\nbut it is\n{real}")).1;
    }
}

#[test]
fn relative_links_lead_somewhere() {
    let mut broken = Vec::new();
    for page in Page::all() {
        let links = page.prose().flat_map(|line| line.split("](").skip(1)).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let name = Path::new(&page.name);
            let target = if file.is_empty() { name.to_owned() } else { name.with_file_name(file) };
            let target = target.to_str().unwrap();
            let is_left_out = is_crate_archive() && (file.ends_with(".png") || file.ends_with(".gif"));
            let is_there = repository(target).exists() && (anchor.is_empty() || Page::new(target).has_anchor(anchor));
            if !is_there && !is_left_out {
                broken.push(format!("{}: {link}", page.name));
            }
        }
    }
    assert_eq!(broken, NOTHING);
}

fn long_flags(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '-');
    words.filter(|word| word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic)))
}

#[test]
fn every_command_and_flag_is_in_the_manual() {
    let (game, pages, overview) = (Game::new(&[]), Page::all(), Page::new("docs/cli.md"));
    let documented: Vec<_> = pages.iter().flat_map(|page| long_flags(&page.text)).collect();
    let help = game.run("--help").stdout;
    let listed = help.split_once("Commands:\n").unwrap().1.lines().take_while(|line| !line.is_empty());
    let commands = listed.filter(|line| !line.starts_with("   ")).flat_map(|line| line.split_whitespace().next());

    let mut missing = Vec::new();
    for command in commands.filter(|&command| command != "help").chain([""]) {
        if !command.is_empty() && !overview.code_spans().any(|span| span.split(' ').next() == Some(command)) {
            missing.push(command.to_owned());
        }
        let help = game.run(&format!("{command} --help")).stdout;
        missing.extend(long_flags(&help).filter(|flag| !documented.contains(flag)).map(|f| format!("{command} {f}")));
    }
    assert_eq!(missing, NOTHING);
}
