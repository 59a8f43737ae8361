//! Where a text can be cut, whatever the model would choose. `fixtures/prose/cuts.toml` has the cases.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{parameter, tool};
use crate::prose::render::render;
use crate::prose::segment::{Cut, Segments};
use crate::prose::subject::Subject;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Cases {
    is_parameter: bool,
    first: Vec<[String; 2]>,
    leaves: Vec<[String; 2]>,
    only: Vec<Vec<String>>,
    never: Vec<[String; 2]>,
    needs: Vec<[String; 3]>,
}

/// The text without each unit that can go by itself, articles aside.
fn cuts(text: &str, subject: &Subject) -> Vec<String> {
    let segments = Segments::new(text, subject);
    let free = segments.units.iter().enumerate().filter(|(_, unit)| !unit.is_tied && unit.cut != Cut::Article);
    let stays =
        |gone: std::ops::Range<usize>| segments.owners.iter().map(|unit| !gone.contains(unit)).collect::<Vec<_>>();
    free.map(|(index, unit)| render(&segments.outline, &stays(index..unit.end))).collect()
}

#[test]
fn a_text_is_cut_only_where_the_rest_stays_whole() {
    let groups: BTreeMap<String, Cases> = toml::from_str(include_str!("../../../fixtures/prose/cuts.toml")).unwrap();
    let mut faults = Vec::new();
    for (why, cases) in &groups {
        let subject = if cases.is_parameter { parameter("x") } else { tool("bake") };
        let mut check = |text: &str, holds: &dyn Fn(&[String]) -> bool| {
            let results = cuts(text, &subject);
            faults.extend((!holds(&results)).then(|| format!("{why}: {text:?} gave {results:?}")));
        };
        cases.first.iter().for_each(|[text, left]| check(text, &|all| all.first() == Some(left)));
        cases.leaves.iter().for_each(|[text, left]| check(text, &|all| all.contains(left)));
        cases.only.iter().for_each(|row| check(&row[0], &|all| all == &row[1..]));
        cases.never.iter().for_each(|[text, words]| check(text, &|all| !all.iter().any(|left| left.contains(words))));
        for [text, words, needed] in &cases.needs {
            check(text, &|all| all.iter().all(|left| !left.contains(words) || left.contains(needed)));
        }
    }
    assert!(!groups.is_empty() && faults.is_empty(), "{}", faults.join("\n"));
}
