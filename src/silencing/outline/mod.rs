//! The shape of a source text: which item each comment stands before, and what its items are called.
//!
//! Works from the text alone and accepts anything, so that the readers need not keep comments and
//! only files with findings pay for it.

mod brackets;
mod xml;
mod yarn;

use std::ops::Range;

use crate::diagnostic::SourceFile;

#[derive(Debug, Default)]
pub struct Outline {
    pub comments: Vec<Comment>,
    /// Ordered by start, so an item comes before those inside it.
    named: Vec<(Range<usize>, String)>,
}

#[derive(Debug)]
pub struct Comment {
    pub text: Range<usize>,
    /// The item that follows, with all that is inside it.
    pub item: Range<usize>,
    /// Whether that is the file's first item, or the first inside the one that holds all the rest.
    pub leads_file: bool,
}

impl Outline {
    pub fn of(source: &SourceFile) -> Outline {
        let text = source.text.as_str();
        let path = source.path.to_ascii_lowercase();
        let mut outline = match text.trim_start().as_bytes().first() {
            _ if path.ends_with(".yarn") => yarn::outline(source),
            Some(b'<') => xml::outline(text),
            Some(b'{') if !path.ends_with(".ron") => brackets::outline(text, brackets::Syntax::Json),
            _ if path.ends_with(".testplan") => Outline::default(),
            _ => brackets::outline(text, brackets::Syntax::Ron),
        };
        outline.named.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
        outline
    }

    /// The names of the items around an offset, outermost first.
    pub fn names_around(&self, offset: usize) -> impl Iterator<Item = &str> {
        let begun = self.named.iter().take_while(move |(range, _)| range.start <= offset);
        begun.filter(move |(range, _)| offset < range.end).map(|(_, name)| name.as_str())
    }

    fn close(&mut self, item: OpenItem, end: usize) {
        let range = item.start..end;
        let comment = |text| Comment { text, item: range.clone(), leads_file: item.leads_file };
        self.comments.extend(item.comments.into_iter().map(comment));
        self.named.extend(item.name.map(|(_, name)| (range, name.to_owned())));
    }
}

/// An item whose end has not been seen yet.
#[derive(Default)]
struct OpenItem<'a> {
    start: usize,
    comments: Vec<Range<usize>>,
    leads_file: bool,
    name: Option<(Naming, &'a str)>,
}

/// The ways that an item is named, worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    /// An editor's own number or code.
    Serial,
    Caption,
    Id,
}

impl<'a> OpenItem<'a> {
    /// Takes the value of a field or attribute as the name, if it is the best so far.
    fn offer_name(&mut self, field: &str, value: &'a str) {
        let naming = match field {
            "id" if value.bytes().all(|byte| byte.is_ascii_digit()) => Naming::Serial,
            "iid" => Naming::Serial,
            "name" => Naming::Caption,
            "id" | "identifier" => Naming::Id,
            _ => return,
        };
        if !value.is_empty() && self.name.is_none_or(|(best, _)| naming > best) {
            self.name = Some((naming, value));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::diagnostic::Sources;

    fn outline(path: &str, text: &str) -> Outline {
        Outline::of(&Sources::default().add(path.into(), text.into()))
    }

    /// The item of each comment, with `^` before it if it leads the file.
    fn items(path: &str, text: &str) -> Vec<String> {
        let mut comments = outline(path, text).comments;
        comments.sort_by_key(|comment| comment.text.start);
        let item =
            |comment: Comment| format!("{}{}", if comment.leads_file { "^" } else { "" }, text[comment.item].trim());
        comments.into_iter().map(item).collect()
    }

    fn names(path: &str, text: &str) -> String {
        outline(path, text).names_around(text.find("HERE").unwrap()).collect::<Vec<_>>().join("/")
    }

    #[test]
    fn a_ron_item_runs_to_its_comma() {
        let text = "(a: 1, /* x /* nested */ */ b: [(1, 2), /* y */ N(c: \"),\")], c: [1 /* nothing follows */], d: 2)";
        assert_eq!(items("a.ron", text), ["b: [(1, 2), /* y */ N(c: \"),\")]", "N(c: \"),\")"]);
        assert_eq!(items("a.ron", "(a: 1, b: // x\n [2], c: 3)"), ["[2]"]);
        assert_eq!(items("a.ron", "// x\n#![enable(implicit_some)]\nMap(// y\n a: 1)"), ["^Map(// y\n a: 1)", "^a: 1"]);
    }

    #[test]
    fn ron_strings_hold_no_comments() {
        assert_eq!(
            items("a.ron", r###"(a: "\" // x", b: r#"" /* x */ \"#, c: '"', /* y */ d: "\\")"###),
            [r#"d: "\\""#]
        );
    }

    #[test]
    fn an_xml_item_is_an_element() {
        let text =
            r#"<?xml?><!-- x --><m><!-- x --><a b=">"/><![CDATA[<!-- no -->]]><!-- y --><a><a></a></a><!-- z --></m>"#;
        assert_eq!(items("a.tmx", text)[1..], [r#"^<a b=">"/>"#, "<a><a></a></a>"]);
        assert!(items("a.tmx", text)[0].starts_with("^<m>"));
    }

    #[test]
    fn a_yarn_item_is_a_node_or_a_statement_with_its_body() {
        let text = "title: A\n---\nHi {\"//\"} \\// there\n// x\n-> One\n    Yes\n\n-> Two\n// y\n<<if $a>>\n<<once>>\nB\n\
            <<endonce>>\n<<endif>>\nC\n// nothing follows\n===\ntitle: B\n// z\n---\nD\n===\n";
        let expected =
            ["-> One\n    Yes", "<<if $a>>\n<<once>>\nB\n<<endonce>>\n<<endif>>", "title: B\n// z\n---\nD\n==="];
        assert_eq!(items("a.yarn", text), expected);
    }

    #[test]
    fn items_are_known_by_their_keys_ids_and_titles() {
        assert_eq!(names("a.ron", r#"(nodes: {"a": (), "b": (choices: [(text: "HERE")])})"#), "b");
        assert_eq!(names("a.ron", r#"(e: [Npc(name: "Al", talk: ["HERE"], id: "al")])"#), "al");
        assert_eq!(
            names("a.tmj", r#"{"layers": [{"id": 2, "name": "L", "o": [{"id": 7, "name": "", "x": "HERE"}]}]}"#),
            "L/7"
        );
        assert_eq!(names("a.tmx", r#"<m><g id="2" name='L'><o id="6"/><o id="7"><p v="HERE"/></o></g></m>"#), "L/7");
        assert_eq!(names("a.yarn", "title: A\n---\n===\ntags: x\ntitle: B // b\n---\nHERE\n"), "B");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn any_text_has_an_outline_within_it(
            text in r##"(//|/\*|\*/|<!--|-->|<<if |<<endif>>|===\n|---\n|id|r#|[\[\](){}<>/"'\\,:=#! \né-]){0,40}"##,
            path in "a\\.(ron|tmx|yarn)",
        ) {
            for comment in outline(&path, &text).comments {
                prop_assert!(text.get(comment.text).is_some() && text.get(comment.item).is_some());
            }
        }
    }
}
