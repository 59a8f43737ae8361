//! `--eval` and its gate.

use std::collections::BTreeSet;

use super::format::Format;
use super::json_lines::JsonLines;
use super::select_answers::Answers;
use super::status::Status;
use super::terminal;
use crate::project::Failure;
use crate::select::{Evaluation, Run, evaluate, warn_of_doubtful_labels};

const USUAL_KS: [usize; 3] = [3, 5, 8];

/// A percentage. A bare number up to 1 is a fraction: as a percentage it would be a gate that never closes.
pub(super) fn parse_rate(text: &str) -> Result<f64, &'static str> {
    let percent = match (text.strip_suffix('%'), text.parse::<f64>()) {
        (Some(percent), _) => percent.parse(),
        // In decimal, because 100 times 0.07 is not 7 in binary.
        (None, Ok(fraction)) if fraction <= 1.0 => format!("{fraction}e2").parse(),
        (None, percent) => percent,
    };
    percent.ok().filter(|percent| (0.0..=100.0).contains(percent)).ok_or("expected a percentage from 0 to 100")
}

pub(super) fn run(
    answers: &Answers,
    lines: JsonLines,
    runs: &[Run],
    min_hit_rate: Option<f64>,
) -> Result<Status, Failure> {
    let Answers { store, k, format, is_quiet, .. } = *answers;
    let file = lines.name.clone();
    let (labelled, status) = lines.collect(|number, line| Ok((number, Run::of_line(line)?)))?;
    // A query that needs no tool cannot miss, and would only pad the rate.
    let (lines, labelled): (Vec<usize>, Vec<Run>) =
        labelled.into_iter().filter(|(_, run)| !run.tools.is_empty()).unzip();
    if labelled.is_empty() {
        return Err(Failure::about(file, "holds no query that needs a tool"));
    }
    warn_of_doubtful_labels(store, &labelled, runs, terminal::warning)?;

    let ks = Vec::from_iter(BTreeSet::from_iter(USUAL_KS.into_iter().chain([k])));
    let outcomes = evaluate(store, &labelled, &ks)?;
    let report = Evaluation { file, lines, outcomes, k, min_hit_rate };
    match format {
        Format::Json => terminal::print_json(&report.json())?,
        _ => terminal::print(&report.text(is_quiet))?,
    }
    Ok(status.max(if report.passes() { Status::Clean } else { Status::Findings }))
}

#[cfg(test)]
mod tests {
    use super::parse_rate;

    #[test]
    fn a_rate_is_a_percentage_or_a_fraction() {
        let rates = ["95", "95%", "0.95", "0.07", "1", "1%", "0"].map(|text| parse_rate(text).unwrap());
        assert_eq!(rates, [95.0, 95.0, 95.0, 7.0, 100.0, 1.0, 0.0]);
        assert!(["101", "-1", "NaN", "0,95", ""].iter().all(|text| parse_rate(text).is_err()));
    }
}
