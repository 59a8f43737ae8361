//! Whether a purpose can do without a trailing phrase.

use std::ops::Range;

use super::Finder;
use super::tail::{MIN_CLAUSE_WORDS, MIN_PHRASE_WORDS};
use crate::prose::guard::Guard;
use crate::prose::index::Key;
use crate::prose::lexicon::Cue;
use crate::prose::name_echo::{name_stems, stem};
use crate::prose::token::{Kind, Token};

impl Finder<'_> {
    /// Whether what comes before a purpose's trailing phrase is still whole, true and specific without it.
    pub(super) fn can_lose_phrase(&self, tail: Range<usize>, head_words: usize) -> bool {
        let (head, phrase) = (&self.tokens[self.start..tail.start], &self.tokens[tail.clone()]);
        let first = &phrase[0];
        let is_start =
            first.has(Cue::Phrase) && phrase.len() > 1 && (first.is_comma() || self.is_whole_word(tail.start));
        if !self.is_purpose || !is_start || !is_whole(head, first) || self.holds_main_verb(tail.clone()) {
            return false;
        }
        // In "the tray to sort by in rush hours", the "by" belongs to the verb before it.
        let is_stranded = first.text == "by" && phrase[1].has(Cue::Phrase) && phrase[1].has(Cue::Subordinate);
        // "Bake buns, a kind that keeps" cannot end on "a kind", nor "a tin or a tray that fits" on "a tray".
        let ends_on_apposition = matches!(head, [.., joint, article, _] if (joint.is_comma() || joint.text == "or") && article.has(Cue::Article))
            && first.has(Cue::Relative);
        if is_stranded || ends_on_apposition || (!self.reading.subject.is_tool && self.defines_parameter(tail.clone()))
        {
            return false;
        }
        let narrows_guard = match self.head_guard(tail.start) {
            None | Some(Guard::Distinction) => false,
            Some(Guard::Form) => {
                !matches!(first.text, "to" | "for" | "that") || phrase.iter().any(|t| t.kind == Kind::Number)
            }
            Some(_) => true,
        };
        let restricts =
            phrase[1..].iter().any(|token| (token.has(Cue::Restriction) || token.text == "all") && !token.is_nested);
        // In "a loaf for the shop or a bun", the bun is no part of the phrase.
        let has_alternative = head[0].has(Cue::Article)
            && !self.reading.subject.is_tool
            && phrase.windows(2).any(|pair| pair[0].text == "or" && pair[1].has(Cue::Article) && !pair[0].is_nested);
        !narrows_guard && !restricts && !has_alternative && self.is_specific(head, phrase, head_words)
    }

    /// Whether the phrase after a default or a limit names no more than the subject again: "At most 5 words in the label".
    pub(super) fn only_repeats(&self, tail: Range<usize>, head_words: usize) -> bool {
        let (subject, phrase) = (self.reading.subject, &self.tokens[tail.clone()]);
        let purpose = self.purpose_opening();
        let is_known = |token: &Token| {
            token.has(Cue::Article)
                || token.is_nested
                || (token.kind == Kind::Word
                    && (name_stems(subject.name).contains(&stem(token.text)) || mentions(purpose, stem(token.text))))
        };
        matches!(phrase, [first, _, ..] if matches!(first.text, "of" | "in" | "for" | "by"))
            && !subject.is_tool
            && !self.is_purpose
            && head_words >= MIN_PHRASE_WORDS
            && matches!(self.head_guard(tail.start), Some(Guard::Default | Guard::Form | Guard::Fallback))
            && self.is_whole_word(tail.start)
            && is_whole(&self.tokens[self.start..tail.start], &phrase[0])
            && !self.tokens[tail.start - 1].has(Cue::Quantity)
            && phrase[1..].iter().all(is_known)
    }

    /// Whether a purpose still says enough without a phrase.
    fn is_specific(&self, head: &[Token], phrase: &[Token], head_words: usize) -> bool {
        let subject = self.reading.subject;
        let is_long = head_words >= MIN_PHRASE_WORDS && phrase[0].text != "of";
        if subject.is_tool {
            // In "Gives detailed advice for rye, oat, spelt, corn", the list is all that is said.
            let is_list = phrase[1..].iter().filter(|token| token.is_outer_comma()).count() > 2;
            // A tool's name says what matters most about it.
            return is_long
                && !(is_list && head_words == MIN_PHRASE_WORDS)
                && !adds_name_word(subject.name, phrase, head);
        }
        // The caller sees the names too, so a phrase that repeats them can go from a shorter sentence.
        let is_noun_phrase = !head[1..].iter().any(|token| token.has(Cue::Article));
        let (own, tool) = (name_stems(subject.name), name_stems(subject.owner));
        let named = own.iter().filter(|&&word| mentions(head, word)).count();
        let names_itself = named > 0 && (head_words >= MIN_CLAUSE_WORDS || named == own.len());
        let said = || phrase.iter().filter(|token| token.is_content() && !token.is_nested && !token.has(Cue::Function));
        let in_tool_name = said().filter(|token| tool.contains(&stem(token.text))).count();
        // For `file_paths`, "to files or folders" says more than the name.
        let widens_name = phrase.windows(2).any(|pair| own.contains(&stem(pair[0].text)) && pair[1].text == "or");
        let repeats_own = head_words >= MIN_CLAUSE_WORDS && !widens_name && adds_name_word(subject.name, phrase, head);
        // One word is no purpose unless the tool's name gives its object: "Path" for "Path to the oven's log".
        let gives_object = head_words > 1 || said().next_back().is_some_and(|last| tool.contains(&stem(last.text)));
        let repeats_tool = names_itself && in_tool_name > 0 && 2 * in_tool_name >= said().count() && gives_object;
        // "A number representing the amount" has yet to say of what.
        let is_bare_quantity = matches!(head, [_, .., article, _] if article.has(Cue::Article));
        if (phrase[0].text == "of" || is_bare_quantity) && head[head.len() - 1].has(Cue::Quantity) {
            return false;
        }
        // So has "The number of days".
        if matches!(head, [.., count, of, unit] if count.has(Cue::Quantity) && of.text == "of" && unit.has(Cue::TimeUnit))
        {
            return false;
        }
        if head[0].has(Cue::Action) && (phrase[0].text == "by" || adds_name_word(subject.name, phrase, head)) {
            return false;
        }
        // "Up to 40 words" gives a limit, and not yet a purpose.
        let is_telling = head_words > MIN_PHRASE_WORDS && !head[0].has(Cue::Limit);
        let is_recognisable = named > 0 || repeats_own || is_telling || head.iter().any(|token| token.text == "of");
        // For `ref`, "Git reference" says as much as "Git reference for the run".
        let only_places = head_words >= MIN_CLAUSE_WORDS
            && matches!(phrase, [first, article, _] if first.text == "for" && article.text == "the");
        let name_suffices = named > 0 && named == own.len() && (own.len() > 1 || only_places);
        (is_long && is_recognisable) || (is_noun_phrase && (repeats_own || repeats_tool || name_suffices))
    }
}

/// Whether `phrase` has a word of the name that `head` lacks.
fn adds_name_word(name: &str, phrase: &[Token], head: &[Token]) -> bool {
    name_stems(name).into_iter().any(|word| mentions(phrase, word) && !mentions(head, word))
}

pub(super) fn mentions(tokens: &[Token], word: Key) -> bool {
    tokens.iter().any(|token| !token.has(Cue::Function) && stem(token.text) == word)
}

/// Whether the start of a sentence is grammatical, and claims no more, without the phrase that `next` starts.
fn is_whole(head: &[Token], next: &Token) -> bool {
    let has = |tokens: &[Token], cue| tokens.iter().any(|token| token.has(cue) && !token.is_nested);
    let last = &head[head.len() - 1];
    let ends_like_participle = last.text.ends_with("ed") || last.text.ends_with("ing");
    let is_participle = (ends_like_participle && !last.has(Cue::NounLikeVerb)) || last.has(Cue::IrregularParticiple);
    // "Trays accessible" has lost to whom.
    let is_adjective = (last.text.ends_with("ible") || last.text.ends_with("able")) && matches!(next.text, "by" | "to");
    let is_complement = matches!(next.text, "to" | "with" | "from" | "into" | "as") && has(head, Cue::NeedsComplement);
    // In "the branch that the job starts from", no word before the clause's end is a place to stop.
    let is_in_clause =
        has(&head[1..], Cue::Relative) && !next.is_comma() && !next.has(Cue::Restriction) && next.text != "based";
    // An "All" that opens the sentence is not narrowed by what follows a later noun.
    let skipped = usize::from(head[0].text == "All" && has(head, Cue::Article));
    let sweeps = has(&head[skipped..], Cue::Sweeping) && !next.is_comma();
    // An adverb belongs to the phrase after it, a quoted value is followed by its meaning, and "will try" by what.
    let is_bare_verb =
        next.text == "to" && head.len() > 1 && matches!(head[head.len() - 2].text, "will" | "can" | "may");
    let is_in_order = matches!(head, [.., before, _] if before.text == "in") && last.text == "order";
    let leads_on = is_bare_verb || is_in_order || last.text.ends_with("ly") || last.kind == Kind::Literal;
    // In "rye for buns or oats for cakes", the first phrase would seem to cover both.
    let is_parallel = head.iter().skip_while(|token| token.text != next.text).any(|token| token.text == "or");
    // ", you can find it" has yet to say where.
    let is_pointer = matches!(last.text, "it" | "this" | "them")
        && matches!(next.text, "from" | "in" | "by" | "using" | "via")
        && has(head, Cue::Verb);
    !(is_pointer || is_parallel || is_participle || is_adjective || leads_on || is_complement || is_in_clause || sweeps)
}
