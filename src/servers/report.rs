//! Sorting the servers' findings by the file that the user has to look at.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::review::{Review, Reviewed};
use crate::lint::{Diagnostic, Linted};
use crate::project::source::Source;

/// By real path.
type Files = BTreeMap<PathBuf, (Source, Linted)>;

/// Each server's answer with its counts, and then each source file that has a finding or a change.
///
/// `after` is the review of what the servers serve once they are fixed. Its findings are the ones that are left.
pub(crate) fn by_file(before: &Review, after: Option<&Review>) -> Vec<(Source, Linted)> {
    let (mut answers, mut files) = (Vec::new(), Files::new());
    for (number, server) in before.servers.iter().enumerate() {
        let Linted { tools, tokens, undeferred, ignored, .. } = server.outcome;
        let found = share_out(before, server, &mut files, |outcome| &mut outcome.found);
        let kept = server.outcome.kept.clone();
        let mut outcome = Linted { tools, tokens, undeferred, ignored, found, kept, ..Linted::default() };
        let mut source = &server.source;
        if let Some((after, now)) = after.map(|after| (after, &after.servers[number])) {
            outcome.left = share_out(after, now, &mut files, |outcome| &mut outcome.left);
            (outcome.tokens.after, outcome.undeferred.after) =
                (now.outcome.tokens.before, now.outcome.undeferred.before);
            source = &now.source;
        }
        answers.push((source.clone(), outcome));
    }
    let old: BTreeMap<_, _> =
        before.code.files.iter().map(|file| (&file.source.input.identity, &file.source)).collect();
    let new: Vec<_> = match after {
        Some(after) => after.code.files.iter().map(|file| (&file.source, Some(&file.source.text))).collect(),
        None => before.code.files.iter().zip(&before.fixed).map(|(file, text)| (&file.source, text.as_ref())).collect(),
    };
    for (source, text) in new {
        let changed = old.get(&source.input.identity).zip(text).filter(|(old, text)| old.text != **text);
        let Some((old, text)) = changed else { continue };
        let (source, outcome) = entry(&mut files, old);
        (*source, outcome.fixed) = ((*old).clone(), Some(text.clone()));
        outcome.changes = vec![[0..old.text.len(), 0..text.len()]];
    }
    files.values_mut().for_each(|(source, outcome)| outcome.locate(&source.text));
    answers.extend(files.into_values());
    for (_, outcome) in &mut answers {
        outcome.found.iter().for_each(|finding| outcome.by_rule.count(finding));
    }
    answers
}

/// Gives the findings about written descriptions to their files, and returns the others.
fn share_out(
    review: &Review,
    server: &Reviewed,
    files: &mut Files,
    list: fn(&mut Linted) -> &mut Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    let mut others = Vec::new();
    for mut finding in server.outcome.found.iter().chain(&server.generated).cloned() {
        match server.sites.get(&finding.pointer) {
            Some(site) => {
                finding.span = review.code.span(site);
                list(&mut entry(files, &review.code.files[site.file].source).1).push(finding);
            }
            None => others.push(finding),
        }
    }
    others
}

fn entry<'a>(files: &'a mut Files, source: &Source) -> &'a mut (Source, Linted) {
    files.entry(source.input.identity.clone()).or_insert_with(|| (source.clone(), Linted::default()))
}
