//! Writing to stdout and stderr.
//!
//! A closed pipe is no error here, so that `schemacomp | head` still ends with the run's own status.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anstream::ColorChoice;
use anstream::stream::RawStream;
use anstyle::Style;
use serde::Serialize;

use crate::project::Failure;
use crate::term::escape;
use crate::term::style::{ACCENT, BAD, CAUTION, paint};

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

/// Workflow commands of our own on stderr.
pub(crate) fn eprint_annotations(annotations: &str) {
    let _ = write_all(io::stderr().lock(), annotations.as_bytes());
}

/// Data on stdout, byte for byte.
pub(crate) fn print_raw(data: &[u8]) -> Result<(), Failure> {
    write_all(io::stdout().lock(), data)
}

/// JSON or Markdown on stdout, spelled so that nothing in it is a command to a CI runner.
pub(crate) fn print_plain(text: &str) -> Result<(), Failure> {
    print_raw(escape::log(text).as_bytes())
}

/// As [`print_plain`], but streamed, since a report can be large.
pub(crate) fn print_json(value: &impl Serialize) -> Result<(), Failure> {
    let mut stdout = JsonForLog(BufWriter::new(io::stdout().lock()));
    finished(serde_json::to_writer_pretty(&mut stdout, value).map_err(io::Error::from))?;
    write_all(stdout, b"\n")
}

/// `serde_json` writes a string in one piece up to its next escape, so no command is split between two writes.
struct JsonForLog<W>(W);

impl<W: Write> Write for JsonForLog<W> {
    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        self.0.write_all(escape::within_log_line(&String::from_utf8_lossy(piece)).as_bytes()).map(|()| piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub(crate) fn is_on_github() -> bool {
    std::env::var("GITHUB_ACTIONS").as_deref() == Ok("true")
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
        write_all(anstream::AutoStream::always(stream), escape::log(report).as_bytes())
    } else {
        // Stripped first: the stream would make one write of every piece between two styles.
        write_all(stream, escape::log(&anstream::adapter::strip_str(report).to_string()).as_bytes())
    }
}

fn write_all(mut stream: impl Write, data: &[u8]) -> Result<(), Failure> {
    finished(stream.write_all(data).and_then(|()| stream.flush()))
}

fn finished(written: io::Result<()>) -> Result<(), Failure> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::about("cannot write the output", error))
        }
        _ => Ok(()),
    }
}
