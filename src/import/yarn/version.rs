//! Holds a script to the version of Yarn that its project file names.
//!
//! Without a project file the version is unknown, and the reader accepts whatever either version does.

use super::file::YarnFile;
use crate::diagnostic::{Code, Findings, Spanned};

/// `version` is the project's `projectFileVersion`.
pub fn check(script: &YarnFile, version: u64, findings: &mut Findings) {
    if version >= 3 {
        // A broken node's title may have been reported already.
        for node in script.nodes.iter().filter(|node| !node.broken) {
            // Yarn 3 keeps the dot to join a title and a subtitle, and reads a title as an identifier.
            check_name(
                &node.title,
                "title",
                |sign| sign.is_ascii() && !sign.is_ascii_alphanumeric() && sign != '_',
                findings,
            );
            if let Some(subtitle) = &node.subtitle {
                check_name(subtitle, "subtitle", |sign| sign.is_whitespace() || ".[]<>{}|:#$".contains(sign), findings);
            }
        }
    } else if let Some(feature) = script.yarn3_features.iter().min_by_key(|feature| feature.span.start) {
        let message = format!("{} need Yarn 3, but this script's project is of version {version}", feature.value);
        findings
            .add(Code::FileYarnVersion, feature.span, message)
            .help("set `projectFileVersion` to 3 in the `.yarnproject`");
    }
}

fn check_name(name: &Spanned<String>, noun: &str, is_forbidden: fn(char) -> bool, findings: &mut Findings) {
    let message = match name.value.chars().find(|&sign| is_forbidden(sign)) {
        Some(sign) => format!("in Yarn 3, a {noun} cannot hold `{sign}`"),
        None if name.value.starts_with(|sign: char| sign.is_ascii_digit()) => {
            format!("in Yarn 3, a {noun} cannot start with a digit")
        }
        None => return,
    };
    findings.add(Code::FileSyntax, name.span, message).help("use letters, digits and `_`, and start with a letter");
}
