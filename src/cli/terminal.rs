//! Writing to stdout and stderr.
//!
//! A closed pipe is no error here, so that `schemacomp | head` still ends with the run's own status.

use std::fmt::Display;
use std::io::{self, Write};

use anstream::ColorChoice;
use anstream::stream::RawStream;
use anstyle::Style;
use serde::Serialize;

use super::status::Failure;
use crate::report::escape;
use crate::report::style::{ACCENT, BAD, CAUTION, paint};

pub(super) fn choose_colour(flag: clap::ColorChoice) {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    // `anstream` reads NO_COLOR and CLICOLOR_FORCE by itself, but not FORCE_COLOR.
    let is_forced = is_set("FORCE_COLOR") && !is_set("NO_COLOR") && std::env::var("FORCE_COLOR").as_deref() != Ok("0");
    let choice = match flag {
        clap::ColorChoice::Always => ColorChoice::Always,
        clap::ColorChoice::Never => ColorChoice::Never,
        clap::ColorChoice::Auto if is_forced => ColorChoice::Always,
        clap::ColorChoice::Auto => ColorChoice::Auto,
    };
    choice.write_global();
}

pub(crate) fn has_colour(stream: &impl RawStream) -> bool {
    anstream::AutoStream::choice(stream) != ColorChoice::Never
}

/// A styled report on stdout.
pub(crate) fn print(report: &str) -> Result<(), Failure> {
    write_styled(io::stdout().lock(), report)
}

/// A styled report on stderr. With stderr gone there is nowhere left to complain.
pub(crate) fn eprint(report: &str) {
    let _ = write_styled(io::stderr().lock(), report);
}

/// Data on stdout, byte for byte.
pub(crate) fn print_raw(data: &[u8]) -> Result<(), Failure> {
    write_all(io::stdout().lock(), data)
}

pub(crate) fn print_json(value: &impl Serialize) -> Result<(), Failure> {
    let mut json = serde_json::to_vec_pretty(value).map_err(Failure::new)?;
    json.push(b'\n');
    print_raw(&json)
}

/// A message that may hold users' text, on stderr.
pub(crate) fn error(message: impl Display) {
    labelled(BAD, "error", &message);
}

pub(crate) fn warning(message: impl Display) {
    labelled(CAUTION, "warning", &message);
}

pub(crate) fn note(message: impl Display) {
    labelled(ACCENT, "note", &message);
}

fn labelled(style: Style, label: &str, message: &dyn Display) {
    let message = message.to_string();
    let lines: Vec<_> = message.lines().map(escape::terminal).collect();
    eprint(&format!("{}: {}\n", paint(style.bold(), label), lines.join("\n  ")));
}

fn write_styled(stream: impl RawStream + anstream::stream::AsLockedWrite, report: &str) -> Result<(), Failure> {
    if has_colour(&stream) {
        write_all(anstream::AutoStream::always(stream), report.as_bytes())
    } else {
        // Stripped first: the stream would make one write of every piece between two styles.
        write_all(stream, anstream::adapter::strip_str(report).to_string().as_bytes())
    }
}

fn write_all(mut stream: impl Write, data: &[u8]) -> Result<(), Failure> {
    match stream.write_all(data).and_then(|()| stream.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::about("cannot write the output", error))
        }
        _ => Ok(()),
    }
}
