//! Telling a model what it can find, in a room that does not grow with the tools.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::term::style::counted;
use crate::text::identifier;
use crate::tokens::Counter;

/// Words of a name that do not say what the tool is about.
const IDLE_WORDS: &str = "a add all an and api by create delete fetch find for from get in list of on or patch post put \
    read remove retrieve search set the to tool update with write";
/// Two words that stand together less often may do so by chance.
const LEAST_PAIRS: usize = 3;
/// The least room in which a server is worth a line of its own.
const LINE: Room = Room { characters: 80, tokens: 20 };

pub(super) struct Group<'a> {
    /// Empty for a server that is alone.
    pub server: &'a str,
    /// Each tool's name, and its category.
    pub tools: Vec<(&'a str, Option<&'a str>)>,
}

#[derive(Clone, Copy)]
pub(super) struct Room {
    pub characters: usize,
    pub tokens: usize,
}

impl Room {
    /// What is left after the text, if it fits. Some clients count bytes.
    fn after(self, text: &str) -> Option<Self> {
        let characters = self.characters.checked_sub(text.len())?;
        Some(Self { characters, tokens: self.tokens.checked_sub(Counter::default().text(text))? })
    }

    fn share(self, among: usize) -> Self {
        Self { characters: self.characters / among, tokens: self.tokens / among }
    }
}

/// A line for each server: the names of its tools if they fit, and else their topics.
pub(super) fn of(mut groups: Vec<Group<'_>>, mut room: Room) -> String {
    groups.retain(|group| !group.tools.is_empty());
    if room.share(groups.len().max(1)).characters < LINE.characters || room.tokens < LINE.tokens * groups.len() {
        let heading = format!("\n{} of these servers:", counted(groups.iter().map(|it| it.tools.len()).sum(), "tool"));
        return as_many_as_fit(heading, groups.iter().map(|group| group.server), room);
    }
    // The small ones go first, and leave the room that they do not need to the large.
    groups.sort_by_key(|group| group.tools.len());
    let mut summary = String::new();
    for (index, group) in groups.iter().enumerate() {
        let line = group.line(room.share(groups.len() - index));
        if let Some(left) = room.after(&line) {
            room = left;
            summary += &line;
        }
    }
    summary
}

impl Group<'_> {
    fn line(&self, room: Room) -> String {
        let label = if self.server.is_empty() { "Tools" } else { self.server };
        let names = format!("\n{label}: {}", self.tools.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", "));
        if room.after(&names).is_some() {
            return names;
        }
        let heading = format!("\n{label}: {} in all, about", self.tools.len());
        as_many_as_fit(heading, self.topics().iter().map(String::as_str), room)
    }

    /// The categories and the words of the names. Those that stand for the most tools come first, so that a cut list
    /// still says something of nearly every tool.
    fn topics(&self) -> Vec<String> {
        let words = subjects(self.tools.iter().map(|(name, _)| *name));
        // By topic: the tools that it stands for, and the tools that have it.
        let mut counts: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
        words.iter().flatten().for_each(|word| counts.entry(word).or_default().1 += 1);
        for ((_, category), own) in self.tools.iter().zip(&words) {
            // A word that most names have, such as the product's, tells none apart.
            let weight = |word: &&str| Some(counts[word].1).filter(|&count| count * 2 <= words.len());
            if let Some(topic) = category.or_else(|| own.iter().map(String::as_str).max_by_key(weight)) {
                counts.entry(topic).or_default().0 += 1;
            }
        }
        let mut topics: Vec<_> = counts.into_iter().collect();
        topics.sort_by_key(|(_, counts)| Reverse(*counts));
        topics.into_iter().map(|(topic, _)| topic.to_owned()).collect()
    }
}

/// What each name is about. A plural joins its singular, and words that always go together are one, as in "pull request".
fn subjects<'a>(names: impl Iterator<Item = &'a str>) -> Vec<BTreeSet<String>> {
    let is_telling = |word: &String| {
        word.len() > 1 && word.contains(char::is_alphabetic) && !IDLE_WORDS.split(' ').any(|idle| idle == word)
    };
    let words: Vec<Vec<String>> =
        names.map(|name| identifier::words(name).into_iter().filter(is_telling).collect()).collect();
    let all: BTreeSet<&str> = words.iter().flatten().map(String::as_str).collect();
    let singular = |word: &'_ String| {
        let stem = word.strip_suffix("ies").map(|stem| format!("{stem}y"));
        let forms = stem.as_deref().into_iter().chain(word.strip_suffix('s')).chain(word.strip_suffix("es"));
        forms.filter_map(|form| all.get(form)).next().map_or_else(|| word.clone(), |form| (*form).to_owned())
    };
    let words: Vec<Vec<String>> = words.iter().map(|own| own.iter().map(singular).collect()).collect();
    let mut followers: BTreeMap<&str, Vec<Option<&String>>> = BTreeMap::new();
    for own in &words {
        for (index, word) in own.iter().enumerate() {
            followers.entry(word.as_str()).or_default().push(own.get(index + 1));
        }
    }
    followers.retain(|_, next| next.len() >= LEAST_PAIRS && next.iter().all(|other| *other == next[0]));
    let mut subjects = Vec::new();
    for own in &words {
        let (mut subject, mut rest) = (BTreeSet::new(), own.iter());
        while let Some(word) = rest.next() {
            let second = if followers.contains_key(word.as_str()) { rest.next() } else { None };
            subject.insert(second.map_or_else(|| word.clone(), |second| format!("{word} {second}")));
        }
        subjects.push(subject);
    }
    subjects
}

fn as_many_as_fit<'a>(mut text: String, items: impl Iterator<Item = &'a str>, room: Room) -> String {
    const MORE: &str = " and more";
    let Some(mut room) = room.after(&text).and_then(|room| room.after(MORE)) else { return text };
    for (index, item) in items.enumerate() {
        let piece = format!("{} {item}", if index == 0 { "" } else { "," });
        let Some(left) = room.after(&piece) else { return text + MORE };
        room = left;
        text += &piece;
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn topics_put_what_stands_for_most_tools_first() {
        let names = ["get_pull_request", "list_pull_requests", "merge_pull_request", "get_file", "list_files", "ping"];
        let mut tools = Vec::from_iter(names.map(|name| (name, None)));
        tools[5].1 = Some("health");
        assert_eq!(Group { server: "", tools }.topics(), ["pull request", "file", "health", "merge", "ping"]);
    }
}
