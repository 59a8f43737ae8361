//! Shortening a description towards its cap.

use unicode_segmentation::UnicodeSegmentation;

use super::choose::{Choice, Plan};
use super::cue::Cue;
use super::echo::without_echoes;
use super::index::{WordIndex, keys};
use super::lexer::tokenize;
use super::references::lost_antecedents;
use super::render::render_with_ellipses;
use super::score::{VITAL, losses};
use super::segment::{Cut, Segments};
use super::subject::Subject;
use super::token::{Kind, Token};
use super::whitespace::tidy;
use crate::text::identifier::spelled_words;

/// What is left of a text is scored anew. One that still shrinks after this many rounds is left alone.
const MAX_ROUNDS: usize = 8;
/// How often a plan that turns out too long is made again with less room.
const MAX_TRIES: usize = 4;
/// What is restored for the sake of a reference may refer to something in turn. A longer chain leaves the text alone.
const MAX_RESTORINGS: usize = 12;

#[derive(Clone, Copy)]
pub(crate) struct Shortener<'a> {
    pub cap: usize,
    pub subject: &'a Subject<'a>,
    /// Whether the cap outranks what a caller needs.
    pub is_forced: bool,
    /// Another description, from which the result must differ in some word.
    pub rival: Option<&'a str>,
}

impl<'a> Shortener<'a> {
    pub fn new(cap: usize, subject: &'a Subject<'a>) -> Self {
        Self { cap, subject, is_forced: false, rival: None }
    }

    /// The text without what a caller does not need; `None` if nothing can go. If the result is still over the cap,
    /// a second call finds nothing more.
    pub fn shorten(&self, text: &str) -> Option<String> {
        let shorter = self.settle(text)?;
        if self.is_forced || !self.is_echo(&shorter) {
            return Some(shorter);
        }
        // An echo would be dropped next, and a description that said more should not vanish whole.
        Shortener { rival: Some(&shorter), ..*self }.settle(text).filter(|longer| !self.is_echo(longer))
    }

    fn is_echo(&self, text: &str) -> bool {
        without_echoes(text, self.subject).is_some_and(|rest| rest.is_empty())
    }

    fn settle(&self, text: &str) -> Option<String> {
        let mut shortest = None::<String>;
        for round in 0..MAX_ROUNDS {
            let text = shortest.as_deref().unwrap_or(text);
            match (round == 0 || !self.fits(text)).then(|| self.step(text)).flatten() {
                Some(shorter) => shortest = Some(self.clean(shorter)),
                None => return shortest,
            }
        }
        None
    }

    fn fits(&self, text: &str) -> bool {
        text.len() <= self.cap || text.chars().count() <= self.cap
    }

    /// The text after the lossless fixes.
    fn clean(&self, text: String) -> String {
        let text = tidy(&text).unwrap_or(text);
        let rest = without_echoes(&text, self.subject).filter(|rest| !rest.is_empty());
        rest.map_or(text, |rest| tidy(&rest).unwrap_or(rest))
    }

    fn step(&self, text: &str) -> Option<String> {
        let segments = Segments::new(text, self.subject);
        if segments.units.is_empty() {
            return self.is_forced.then(|| truncate(text, self.cap));
        }
        let mut losses = losses(&segments, self.subject, self.is_forced);
        if let Some(at) = self.rival.and_then(|rival| distinction(&segments, rival)) {
            losses[at] += 2 * VITAL;
        }
        if self.is_forced {
            return Some(self.forced(&segments, &losses));
        }
        for _ in 0..MAX_RESTORINGS {
            let (plan, shorter) = self.safe(&segments, &losses)?;
            let lost = lost_antecedents(&segments.outline, &plan.by_token(&segments), self.subject);
            if lost.is_empty() {
                return Some(shorter);
            }
            lost.into_iter().for_each(|at| losses[at] += VITAL);
        }
        None
    }

    fn safe(&self, segments: &Segments, losses: &[u64]) -> Option<(Plan, String)> {
        let choice = Choice::new(segments, losses);
        let cautious = choice.unbounded();
        let shorter = cautious.stays.contains(&false).then(|| write(segments, &cautious));
        let fits = self.fits(shorter.as_deref().unwrap_or(segments.outline.text));
        let bolder = (!fits).then(|| self.capped(segments, &choice, |plan| plan.is_worth_more_than(&cautious)));
        bolder.flatten().or(shorter.map(|shorter| (cautious, shorter)))
    }

    fn forced(&self, segments: &Segments, losses: &[u64]) -> String {
        let finer = segments.finer(self.subject);
        let mut choice = Choice::new(&finer, losses);
        choice.loosen(self.subject.is_tool);
        match self.capped(&finer, &choice, |_| true) {
            Some((_, capped)) => capped,
            None => truncate(&write(segments, &Choice::new(segments, losses).unbounded()), self.cap),
        }
    }

    /// The best text within the cap, if its plan is acceptable.
    fn capped(&self, segments: &Segments, choice: &Choice, accepts: impl Fn(&Plan) -> bool) -> Option<(Plan, String)> {
        let mut room = self.cap;
        for _ in 0..MAX_TRIES {
            let plan = choice.within(room).filter(&accepts)?;
            let capped = write(segments, &plan);
            if self.fits(&capped) {
                return (!capped.is_empty()).then_some((plan, capped));
            }
            room = room.saturating_sub(capped.chars().count() - self.cap);
        }
        None
    }
}

fn write(segments: &Segments, plan: &Plan) -> String {
    let rests = segments.units.iter().zip(&plan.stays).filter(|&(unit, &stays)| unit.cut == Cut::Rest && !stays);
    let shown = rests.filter(|(unit, _)| unit.parent.is_some_and(|parent| plan.stays[parent]));
    render_with_ellipses(
        &segments.outline,
        &plan.by_token(segments),
        &shown.map(|(unit, _)| unit.tokens.start).collect::<Vec<_>>(),
    )
}

/// Whether a remark has a word that the description lacks, and would stay as its last sentence.
pub(crate) fn adds_to(description: &str, remark: &str, subject: &Subject) -> bool {
    let known = WordIndex::new([description].into_iter().chain(spelled_words(subject.name)));
    let joined = format!("{description}\n\n{remark}");
    let segments = Segments::new(&joined, subject);
    if segments.units.is_empty() {
        return false;
    }
    let plan = Choice::new(&segments, &losses(&segments, subject, false)).unbounded();
    let mut tokens = segments.outline.tokens.iter().zip(&segments.owners);
    tokens.any(|(token, &unit)| {
        plan.stays[unit] && keys(token.text).any(|word| !known.contains(word)) && !token.has(Cue::Article)
    })
}

/// The first token with a word that the rival lacks.
fn distinction(segments: &Segments, rival: &str) -> Option<usize> {
    let shared = WordIndex::new([rival]);
    let own = segments.outline.tokens.iter().zip(0..);
    let own = own.filter(|(token, _)| keys(token.text).any(|word| !shared.contains(word)));
    own.min_by_key(|(token, _)| token.has(Cue::Function)).map(|(_, at)| at)
}

/// The start of a text: up to a comma or a stop, else to a word that can end it, else in whole graphemes, else in characters.
fn truncate(text: &str, cap: usize) -> String {
    let text = if text.trim().is_empty() { text } else { text.trim_start() };
    let limit = text.char_indices().nth(cap).map_or(text.len(), |(at, _)| at);
    let tokens = tokenize(text);
    let can_end = |token: &&Token| {
        token.end() <= limit && (token.kind == Kind::Close || (token.is_telling() && !token.is_nested))
    };
    let ends_clause =
        |[last, mark]: &&[Token; 2]| can_end(&last) && (mark.is_comma() || matches!(mark.text, "." | ";"));
    let ends = [tokens.array_windows().rfind(ends_clause).map(|[last, _]| last), tokens.iter().rfind(can_end)];
    let by_word = ends.into_iter().flatten().map(Token::end).find(|&end| 2 * end > limit);
    let graphemes = text.grapheme_indices(true).map(|(at, grapheme)| at + grapheme.len());
    text[..by_word.or_else(|| graphemes.take_while(|&end| end <= limit).last()).unwrap_or(limit)].to_owned()
}
