//! `schemacomp rule`: the rules and their pages.

use serde::Serialize;

use crate::cli::status::{Failure, Status};
use crate::cli::terminal;
use crate::report::style::{BOLD, DIM, paint};
use crate::rules::{Level, Rule};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The rule whose page to print [default: list them all]
    name: Option<Rule>,
    /// How to print
    #[arg(long, alias = "output-format", value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

#[derive(Serialize)]
struct Listing {
    version: u32,
    rules: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    name: &'static str,
    /// The lowest level with a fix.
    fix: Option<Level>,
    summary: &'static str,
    page: &'static str,
}

pub(crate) fn run(args: &Args) -> Result<Status, Failure> {
    let chosen = Rule::all().filter(|rule| args.name.is_none_or(|name| name == *rule));
    match (args.format, args.name) {
        (Format::Json, _) => {
            let entry = |rule: Rule| Entry {
                name: rule.name(),
                fix: rule.fix_level(),
                summary: rule.summary(),
                page: rule.page(),
            };
            terminal::print_json(&Listing { version: 1, rules: chosen.map(entry).collect() })?;
        }
        (Format::Text, Some(rule)) => terminal::print(rule.page())?,
        (Format::Text, None) => terminal::print(&chosen.map(row).collect::<String>())?,
    }
    Ok(Status::Clean)
}

fn row(rule: Rule) -> String {
    let fix = if rule.fix_level().is_some() { "fix" } else { "   " };
    format!("{} {}  {}\n", paint(BOLD, format!("{rule:27}")), paint(DIM, fix), rule.summary())
}
