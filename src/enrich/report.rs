//! What `schemacomp enrich` prints.

use std::fmt::Write;

use serde_json::{Value, json};

use super::plan::Plan;
use super::sift::Sifted;
use crate::model::chat::Spending;
use crate::term::escape::{clipped, terminal};
use crate::term::style::{BOLD, DIM, counted, paint, thousands};

const VERSION: u32 = 1;
const WIDTH: usize = 100;

pub(crate) struct Report<'a> {
    pub plan: &'a Plan<'a>,
    pub written: &'a [Sifted<'a>],
    /// The configuration's name.
    pub file: &'a str,
    /// For a dry run.
    pub estimate: Option<Spending>,
}

impl Report<'_> {
    pub fn text(&self) -> String {
        let mut text = String::new();
        for Sifted { wanted, dropped, .. } in self.written {
            for (phrasing, found) in dropped {
                let (tool, found) = (paint(BOLD, clipped(wanted.name(), WIDTH)), clipped(found, WIDTH));
                let why = paint(DIM, format!("(finds {found} first)"));
                let _ = writeln!(text, "{tool}: dropped \"{}\" {why}", clipped(phrasing, WIDTH));
            }
        }
        let kept = counted(self.written.iter().map(|tool| tool.kept.len()).sum(), "phrasing");
        let (written, wanted) = (counted(self.written.len(), "tool"), counted(self.plan.wanted.len(), "tool"));
        text += &match self.estimate {
            _ if self.plan.wanted.is_empty() => "No tool needs phrasings.".to_owned(),
            _ if !self.written.is_empty() => format!("Wrote {kept} for {written} to {}.", terminal(self.file)),
            Some(estimate) => format!("Would ask about {wanted}: {estimate}."),
            None => "Wrote no phrasings.".to_owned(),
        };
        let skipped = [(self.plan.unchanged, "unchanged"), (self.plan.by_hand, "enriched by hand")];
        let skipped = skipped.into_iter().filter(|(count, _)| *count > 0);
        let skipped = Vec::from_iter(skipped.map(|(count, why)| format!("{} {why}", thousands(count))));
        if !skipped.is_empty() {
            let _ = write!(text, " Skipped {}.", skipped.join(" and "));
        }
        text + "\n"
    }

    pub fn json(&self) -> Value {
        let written = self.written.iter().map(|Sifted { wanted, kept, dropped }| {
            let dropped = dropped.iter().map(|(phrasing, found)| json!({"phrasing": phrasing, "finds": found}));
            json!({"tool": wanted.name(), "phrasings": kept, "dropped": Value::from_iter(dropped)})
        });
        json!({
            "version": VERSION,
            "file": self.file,
            "wanted": Value::from_iter(self.plan.wanted.iter().map(|wanted| wanted.name())),
            "unchanged": self.plan.unchanged,
            "by_hand": self.plan.by_hand,
            "written": Value::from_iter(written),
            "estimate": self.estimate,
        })
    }
}
