//! Linting many files a few at a time, so that memory follows the largest of them and not their number.

use std::path::PathBuf;

use crate::lint::{self, LintFile, Linted, Mode, Options};
use crate::project::source::Source;
use crate::project::{FileError, Input, LoadedFile, Sources, absolute};
use crate::tokens::Counter;

/// Enough to keep every core busy. A larger file is a batch by itself.
const BYTES_PER_BATCH: u64 = 1 << 20;

pub(super) struct Batch<'a> {
    pub files: Vec<(&'a Source, Linted)>,
    pub without_tools: Vec<String>,
    /// Stdin as it came, which a fix passes on if it holds no tools.
    pub stdin: Option<&'a Source>,
    pub errors: Vec<FileError>,
}

/// Hands the linted files to `take`, folder by folder.
pub(super) fn lint_in_batches(
    inputs: &[Input],
    options: &Options,
    counter: &Counter,
    mode: Mode,
    mut take: impl FnMut(Batch<'_>) + Send,
) {
    let mut inputs: Vec<_> = inputs.iter().filter(|input| input.served.is_none()).cloned().collect();
    inputs.sort_by_cached_key(folder);
    // The files of a folder that are one tool each make a list, so they wait for the folder's last batch.
    let (mut rest, mut waiting) = (&inputs[..], Vec::new());
    while !rest.is_empty() {
        let mut bytes = 0;
        let fits = |input: &&Input| {
            bytes += input.path.metadata().map_or(0, |metadata| metadata.len());
            bytes <= BYTES_PER_BATCH
        };
        let batch;
        (batch, rest) = rest.split_at(rest.iter().take_while(fits).count().max(1));
        let (mut sources, unfinished) = (Sources::read(batch), rest.first().map(folder));
        if unfinished != Some(folder(&batch[0])) {
            sources.prepend(std::mem::take(&mut waiting));
        }
        let mut loaded = sources.parse_to_lint();
        let must_wait = |file: &mut LoadedFile| {
            unfinished.as_ref().is_some_and(|unfinished| *unfinished == folder(&file.source.input))
                && file.tools().iter().any(|tool| tool.list_pointer().is_none())
        };
        waiting.extend(loaded.files.extract_if(.., must_wait).map(|file| file.source.clone()));

        let outcomes = lint_together(&loaded.files, options, counter, mode);
        let files = loaded.files.iter().map(|file| file.source).zip(outcomes).collect();
        let batch = Batch { files, without_tools: loaded.without_tools, stdin: sources.stdin(), errors: loaded.errors };
        rayon::join(|| take(batch), || drop(loaded.files));
    }
}

pub(super) fn lint_together(files: &[LoadedFile], options: &Options, counter: &Counter, mode: Mode) -> Vec<Linted> {
    let tools: Vec<_> = files.iter().map(LoadedFile::tools).collect();
    let files = files.iter().zip(&tools);
    let files =
        files.map(|(file, tools)| LintFile { document: &file.document, tools, path: Some(&file.source.location) });
    lint::lint(&files.collect::<Vec<_>>(), options, counter, mode)
}

fn folder(input: &Input) -> PathBuf {
    absolute(&input.path.join(".."))
}
