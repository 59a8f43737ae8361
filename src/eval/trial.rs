//! Asking each task on both sides.

use super::task::Task;
use super::toolset::Toolset;
use crate::model::chat::{Answer, Chat, ChatError, Prompt, Spending};

const INSTRUCTIONS: &str = "Do what the user asks by calling the one tool that fits. Do not ask back.";
const TOKENS_OF_A_CALL: usize = 50;
/// A model that calls no tool in so many tasks is not asked the rest.
const FIRST_TASKS: usize = 12;

pub(crate) struct Trial<'a> {
    pub chat: &'a Chat,
    pub before: &'a Toolset<'a>,
    pub after: &'a Toolset<'a>,
}

impl Trial<'_> {
    pub fn estimate(&self, tasks: &[Task]) -> Spending {
        let prompts =
            [self.before, self.after].into_iter().flat_map(|side| tasks.iter().map(|task| prompt(&task.query, side)));
        self.chat.estimate(prompts.map(|prompt| (prompt, TOKENS_OF_A_CALL)))
    }

    /// For tasks that are not written yet.
    pub fn estimate_unwritten(&self, count: usize) -> Spending {
        let prompts = [self.before, self.after].into_iter().flat_map(|side| (0..count).map(|_| prompt("", side)));
        self.chat.estimate(prompts.map(|prompt| (prompt, TOKENS_OF_A_CALL)))
    }

    /// The answers before and after. One side is asked at a time, so that the provider's prompt cache holds its tools.
    pub fn run(&self, tasks: &[Task]) -> Result<[Vec<Answer>; 2], ChatError> {
        let (first, rest) = tasks.split_at(tasks.len().min(FIRST_TASKS));
        let mut before = self.answers("Trying the model", first, self.before)?;
        if before.iter().all(|answer| answer.calls.is_empty()) {
            first.iter().for_each(|task| self.chat.forget(&prompt(&task.query, self.before)));
            let said = before.last().map(Answer::gist).unwrap_or_default();
            return Err(ChatError::new(format!("{} calls none of the tools; the last time, {said}", self.chat.name())));
        }
        before.extend(self.answers("Asking before", rest, self.before)?);
        Ok([before, self.answers("Asking after", tasks, self.after)?])
    }

    fn answers(&self, label: &str, tasks: &[Task], side: &Toolset<'_>) -> Result<Vec<Answer>, ChatError> {
        let mut answers = vec![Answer::default(); tasks.len()];
        // An answer without a call is a result too.
        let job = |task: &Task| self.chat.ask(&prompt(&task.query, side), |answer| Ok(answer.clone()));
        self.chat.each(label, tasks, job, |index, answer| answers[index] = answer.unwrap_or_default())?;
        Ok(answers)
    }
}

fn prompt<'a>(query: &str, side: &'a Toolset<'a>) -> Prompt<'a> {
    Prompt { system: INSTRUCTIONS, user: query.to_owned(), tools: &side.functions }
}
