//! `questwright explain`.

use super::{Outcome, Status, print};
use crate::diagnostic::{Code, Error, did_you_mean};
use crate::rules::Rule;

/// Say what a code means, and show how to mend its fault
#[derive(clap::Args)]
pub struct Args {
    /// Such as `warp::blocked-landing`
    code: String,
}

pub fn run(args: Args) -> Outcome {
    let rule = Code::from_name(&args.code).and_then(Rule::of).ok_or_else(|| {
        let names = Code::ALL.iter().map(|code| code.name());
        let ends_alike = |name: &&str| name.rsplit("::").next() == Some(&args.code);
        let help = match names.clone().find(ends_alike) {
            Some(name) => format!("did you mean `{name}`?"),
            None => did_you_mean(&args.code, names, "`questwright rules` lists them all"),
        };
        Error::Usage(format!("there is no code `{}`; {help}", args.code))
    })?;
    let code = rule.code;
    print(|out| write!(out, "{} ({} by default)\n\n{}", code.name(), code.severity(), rule.plain_explanation()))?;
    Ok(Status::Clean)
}
