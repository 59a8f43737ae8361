//! `schemacomp rule`: the rules and their pages.

use serde_json::{Value, json};

use super::format::Format;
use super::status::Status;
use super::terminal;
use crate::project::Failure;
use crate::rules::Rule;
use crate::term::style::{BOLD, DIM, paint};

#[derive(clap::Args)]
pub(crate) struct RuleArgs {
    /// The rule whose page to print [default: list them all]
    name: Option<Rule>,
    /// How to print
    #[arg(long, alias = "output-format", value_enum, default_value_t)]
    #[arg(value_parser = Format::among(&[Format::Text, Format::Json]))]
    format: Format,
}

pub(crate) fn run(args: &RuleArgs) -> Result<Status, Failure> {
    let chosen = Rule::all().filter(|rule| args.name.is_none_or(|name| name == *rule));
    match (args.format, args.name) {
        (Format::Json, _) => {
            let entry = |rule: Rule| json!({"name": rule.name(), "fix": rule.fix_level(), "summary": rule.summary(), "page": rule.page()});
            terminal::print_json(&json!({"version": 1, "rules": Value::from_iter(chosen.map(entry))}))?;
        }
        (_, Some(rule)) => terminal::print(rule.page())?,
        (_, None) => terminal::print(&chosen.map(row).collect::<String>())?,
    }
    Ok(Status::Clean)
}

fn row(rule: Rule) -> String {
    let fix = if rule.fix_level().is_some() { "fix" } else { "   " };
    format!("{} {}  {}\n", paint(BOLD, format!("{rule:27}")), paint(DIM, fix), rule.summary())
}
