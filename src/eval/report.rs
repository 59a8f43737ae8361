//! Both scores, the tasks that changed, and whether that could be chance.

use serde::Serialize;
use serde_json::{Map, Value};

use super::chance::p_value;
use super::changes::{ChangedText, changed_texts};
use super::task::{Miss, Task};
use super::trial::Trial;
use crate::model::chat::{Answer, Call, Ending, Spending};
use crate::term::escape;
use crate::term::page::{Medium, Page};
use crate::term::style::{BAD, CAUTION, GOOD, counted, percent, thousands};
use crate::term::table::Column;
use crate::tool::dotted_name;

const SIGNIFICANCE: f64 = 0.05;
const LONGEST_TEXT: usize = 300;

#[derive(Serialize)]
pub(crate) struct EvalReport<'a> {
    model: &'a str,
    tasks: usize,
    before: Score,
    after: Score,
    /// In points of a hundred. Below zero for a gain.
    drop: f64,
    p_value: f64,
    max_drop: Option<f64>,
    pub passed: bool,
    changed: Vec<ChangedTask<'a>>,
    spent: Spending,
}

#[derive(Serialize)]
struct Score {
    correct: usize,
    /// Unless the provider did not say.
    input_tokens: Option<usize>,
}

#[derive(Serialize)]
struct ChangedTask<'a> {
    line: usize,
    query: &'a str,
    tool: &'a str,
    arguments: &'a Map<String, Value>,
    before: Marked<'a>,
    after: Marked<'a>,
    /// The changed descriptions that bear on the wrong call.
    descriptions: Vec<ChangedText<'a>>,
}

#[derive(Serialize)]
struct Marked<'a> {
    correct: bool,
    call: Option<&'a Call>,
    fault: Option<String>,
}

impl<'a> EvalReport<'a> {
    pub fn new(trial: &Trial<'a>, tasks: &'a [Task], answers: &'a [Vec<Answer>; 2], max_drop: Option<f64>) -> Self {
        let (mut correct, mut changed) = ([0, 0], Vec::new());
        for (index, task) in tasks.iter().enumerate() {
            let pair = answers.each_ref().map(|side| &side[index]);
            let misses = [(pair[0], trial.before), (pair[1], trial.after)]
                .map(|(answer, offered)| task.miss(answer, trial.before, offered));
            correct = [0, 1].map(|side| correct[side] + usize::from(misses[side].is_none()));
            let (miss, wrong) = match &misses {
                [None, Some(miss)] => (miss, pair[1]),
                [Some(miss), None] => (miss, pair[0]),
                _ => continue,
            };
            let [before, after] = [0, 1].map(|side| Marked {
                correct: misses[side].is_none(),
                call: pair[side].calls.first(),
                fault: misses[side].as_ref().map(in_words),
            });
            let (Task { line, query, tool, arguments }, descriptions) = (task, behind(trial, task, miss, wrong));
            changed.push(ChangedTask { line: *line, query, tool, arguments, before, after, descriptions });
        }
        changed.sort_by_key(|task| task.after.correct);
        let broken = changed.iter().filter(|task| task.before.correct).count();
        let drop = percent(correct[0] as f64 - correct[1] as f64, tasks.len() as f64);
        let [before, after] = [0, 1].map(|side| Score {
            correct: correct[side],
            input_tokens: answers[side].iter().map(|answer| answer.input_tokens).sum(),
        });
        Self {
            model: trial.chat.name(),
            tasks: tasks.len(),
            before,
            after,
            drop,
            p_value: p_value(broken, changed.len() - broken),
            max_drop,
            // A model that gets nothing right has shown nothing.
            passed: max_drop.is_none_or(|most| drop <= most && correct != [0, 0]),
            changed,
            spent: trial.chat.spending(),
        }
    }

    pub fn page(&self, medium: Medium) -> String {
        let mut page = Page::new(medium);
        self.changed.iter().for_each(|task| task.describe(&mut page));
        let row = |side: &str, Score { correct, input_tokens }: &Score| {
            let share = format!("{:.1}%", percent(*correct as f64, self.tasks as f64));
            let billed = input_tokens.map_or_else(|| "not reported".to_owned(), thousands);
            vec![side.to_owned(), format!("{} of {}", thousands(correct), thousands(self.tasks)), share, billed]
        };
        let [right, share, billed] = ["right calls", "share", "input tokens billed"].map(Column::Number);
        let rows = [row("before", &self.before), row("after", &self.after)];
        page.table(&[Column::Text("tools"), right, share, billed], &rows, false);
        page.line(&self.verdict());
        if self.before.correct + self.after.correct == 0 {
            page.labelled(CAUTION, "warning", "no call was right on either side, so this says nothing about the tools");
        }
        match self.max_drop {
            Some(most) if self.passed => {
                page.labelled(GOOD, "passed", &format!("the drop is within --max-drop {most}"))
            }
            Some(most) if self.drop > most => {
                page.labelled(BAD, "failed", &format!("the drop is past --max-drop {most}"))
            }
            Some(_) => page.labelled(BAD, "failed", "--max-drop needs a right call to compare"),
            None => {}
        }
        page.finish()
    }

    fn verdict(&self) -> String {
        if self.changed.is_empty() {
            return "No task changed.".to_owned();
        }
        let broken = self.changed.iter().filter(|task| task.before.correct).count();
        let net = match self.drop {
            0.0 => "no net change".to_owned(),
            drop => format!("a {} of {:.1} points", if drop > 0.0 { "drop" } else { "gain" }, drop.abs()),
        };
        let chance = if self.p_value < SIGNIFICANCE { "is unlikely to be chance" } else { "could be chance" };
        let p = if self.p_value < 0.001 { "p < 0.001".to_owned() } else { format!("p = {:.3}", self.p_value) };
        let (mended, broken) = (self.changed.len() - broken, counted(broken, "task"));
        format!("{broken} broke and {mended} got better: {net}. That {chance} ({p}, McNemar's exact test).")
    }
}

impl ChangedTask<'_> {
    fn describe(&self, page: &mut Page) {
        let clipped = |text: &str| escape::clipped(text, LONGEST_TEXT);
        let call = |tool: &str, arguments: &Value| clipped(&format!("{tool} {arguments}"));
        let (style, label, side, wrong) = match self.before.correct {
            true => (BAD, "broke", "after", &self.after),
            false => (GOOD, "got better", "before", &self.before),
        };
        page.labelled(style, label, &format!("line {}: {}", self.line, clipped(self.query)));
        page.item(&format!("wanted: {}", call(self.tool, &self.arguments.clone().into())));
        let made = wrong.call.map(|made| format!(": {}", call(&made.tool, &made.arguments))).unwrap_or_default();
        page.item(&format!("{side}, {}{made}", wrong.fault.as_deref().unwrap_or_default()));
        for ChangedText { tool, parameter, before, after } in &self.descriptions {
            let name = dotted_name(tool, parameter.as_deref());
            page.item(&format!("{name} was: {}", clipped(before)));
            page.item(&format!("{name} is:  {}", after.map_or_else(|| "(no description)".to_owned(), clipped)));
        }
        if self.descriptions.is_empty() {
            page.item("no description that bears on this call has changed");
        }
        page.gap();
    }
}

fn in_words(miss: &Miss) -> String {
    match miss {
        Miss::NoCall(Ending::Complete) => "no call".to_owned(),
        Miss::NoCall(Ending::CutOff) => "no call, as the answer was cut off".to_owned(),
        Miss::NoCall(Ending::Refused) => "no call, as the model refused".to_owned(),
        Miss::OtherTool(_) => "another tool".to_owned(),
        Miss::Arguments(names) => format!("wrong {}", names.join(", ")),
        Miss::Invalid => "an invalid call".to_owned(),
    }
}

/// The tool's own description, with that of the tool that was called instead or those of the arguments at fault.
fn behind<'a>(trial: &Trial<'a>, task: &Task, miss: &Miss, wrong: &Answer) -> Vec<ChangedText<'a>> {
    let is_at_fault = |name: &str| match miss {
        Miss::Arguments(names) => names.iter().any(|own| own == name),
        Miss::Invalid => wrong.calls[0].arguments.get(name).is_some(),
        Miss::NoCall(_) | Miss::OtherTool(_) => false,
    };
    let rival = if let Miss::OtherTool(name) = miss { Some(name) } else { None };
    let texts = [&task.tool].into_iter().chain(rival).flat_map(|name| changed_texts(name, trial.before, trial.after));
    texts
        .filter(|text| text.parameter.as_ref().is_none_or(|path| is_at_fault(path) || path.split('.').any(is_at_fault)))
        .collect()
}
