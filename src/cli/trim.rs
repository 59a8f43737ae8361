//! `schemacomp trim`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::cut_args::CutArgs;
use super::format::Format;
use super::global::Global;
use super::status::Status;
use super::terminal;
use crate::config::Config;
use crate::conversation::{Record, Records};
use crate::project::{Failure, shown, source};
use crate::trim::report::{self, Totals};
use crate::trim::{Error, Trimmed, Trimmer};

#[derive(clap::Args)]
pub(crate) struct TrimArgs {
    /// A request, or JSON Lines of them
    #[arg(default_value = "-")]
    file: PathBuf,
    /// How to print the savings on stderr
    #[arg(long, alias = "output-format", value_enum, default_value_t)]
    #[arg(value_parser = Format::among(&[Format::Text, Format::Json]))]
    format: Format,
    /// Leave all but the pinned tools to the provider's own tool search, where it has one
    #[arg(long)]
    defer: bool,
    #[command(flatten)]
    cuts: CutArgs,
}

pub(crate) fn run(args: &TrimArgs, global: &Global) -> Result<Status, Failure> {
    let mut options = args.cuts.options(&Config::load(&global.config_choice(), std::slice::from_ref(&args.file))?)?;
    options.defer |= args.defer;
    let mut trimmer = Trimmer::new(options);
    let name = shown(&args.file);
    let is_talkative = !global.quiet && args.format == Format::Text;
    let mut totals = Totals::default();
    for record in Records::new(source::open(&args.file).map_err(|error| Failure::about(&name, error))?) {
        let record = record.map_err(|error| Failure::about(&name, error))?;
        match trim_record(&mut trimmer, &record) {
            Ok(trimmed) => {
                answer(trimmed.text.as_bytes())?;
                let newly_skipped = totals.add(&trimmed);
                if is_talkative {
                    newly_skipped.into_iter().map(report::skipped).for_each(terminal::note);
                }
                if is_talkative && global.verbose {
                    terminal::eprint(&report::one_request(record.line, &trimmed));
                }
            }
            // Whoever waits for an answer to this line gets it back as it was.
            Err(cause) => {
                answer(&record.bytes)?;
                totals.bad_lines += 1;
                terminal::error(format!("{name}:{}: {cause}", record.line));
            }
        }
    }
    if totals.requests + totals.bad_lines == 0 {
        return Err(Failure::about(name, "holds no request"));
    }
    match args.format {
        Format::Json => terminal::eprint(&format!("{}\n", report::json(&totals))),
        _ if is_talkative && totals.requests > 0 => terminal::eprint(&report::text(&totals)),
        _ => {}
    }
    Ok(if totals.bad_lines > 0 { Status::Failed } else { Status::Clean })
}

fn trim_record(trimmer: &mut Trimmer, record: &Record) -> Result<Trimmed, String> {
    trimmer.trim(record.text().map_err(|fault| fault.to_string())?).map_err(|error| match error {
        Error::Syntax(error) => record.syntax_fault(&error).to_string(),
        error => error.to_string(),
    })
}

/// Writes one whole line or more, at once. Unlike a report, this stops when nobody reads it: the input may never end.
fn answer(text: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text)?;
    if !text.ends_with(b"\n") {
        stdout.write_all(b"\n")?;
    }
    stdout.flush()
}
