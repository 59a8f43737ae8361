//! From flags and settings to a selector.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::registry::Registry;
use super::{Args, lines};
use crate::cli::args::Global;
use crate::cli::config::Config;
use crate::cli::status::{Failure, Status};
use crate::cli::terminal;
use crate::report::select::some_names;
use crate::select::{Builder, History, Options, Run, Selector};

pub(super) fn read_runs(args: &Args, config: &Config) -> Result<(Vec<Run>, Status), Failure> {
    let configured: Vec<_> = config.selection.runs.iter().map(|path| config.resolve(path)).collect();
    let mut history = History::default();
    let mut status = Status::Clean;
    for path in if args.runs.is_empty() { &configured } else { &args.runs } {
        status = status.max(lines::open(path)?.read(|_, line| history.add(line), |_| Ok(()))?);
    }
    let runs = history.into_runs();
    if runs.is_empty() && !(args.runs.is_empty() && configured.is_empty()) {
        terminal::warning("the runs hold no query with a tool call, so nothing was learned from them");
    }
    Ok((runs, status))
}

pub(super) fn build(
    registry: &Registry,
    runs: &[Run],
    args: &Args,
    config: &Config,
    global: &Global,
) -> Result<Selector, Failure> {
    let settings = &config.selection;
    let mut options = settings.options();
    options.always.extend(args.always.iter().cloned());
    options.expand = args.expand.unwrap_or(options.expand);
    if !global.quiet {
        warn_of_what_has_no_effect(registry, runs, &options);
    }
    let builder = registry.builder().options(&options).runs(runs);
    if args.lexical || (settings.lexical && args.model_dir.is_none()) {
        return builder.build().map_err(Failure::new);
    }
    let folder = args.model_dir.clone().or_else(|| settings.model_dir.as_ref().map(|folder| config.resolve(folder)));
    build_with_model(builder, folder, global.quiet)
}

fn warn_of_what_has_no_effect(registry: &Registry, runs: &[Run], options: &Options) {
    let warn = |place: &str, names: &mut dyn Iterator<Item = &String>| {
        let unknown: BTreeSet<&str> = names.map(String::as_str).filter(|name| !registry.has(name)).collect();
        if !unknown.is_empty() {
            terminal::warning(format!("{place} but not among the tools, so ignored: {}", some_names(unknown)));
        }
    };
    warn("in [selection.tools]", &mut options.tools.keys());
    warn("in the runs", &mut runs.iter().flat_map(|run| &run.tools));
    if options.expand > 0 && runs.is_empty() {
        terminal::warning("--expand adds nothing without --runs");
    }
}

#[cfg(feature = "embeddings")]
fn build_with_model(builder: Builder, folder: Option<PathBuf>, is_quiet: bool) -> Result<Selector, Failure> {
    use crate::select::Model;

    let without_model = |cause: &dyn std::fmt::Display| {
        Failure::new(format!("{cause}\n--lexical ranks without the model, and --model-dir reads it from a folder."))
    };
    let cache = Model::default_cache();
    let model = match (folder, &cache) {
        (Some(folder), _) => Model::from_folder(&folder, !is_quiet).map_err(Failure::new)?,
        (None, Some(cache)) => Model::fetch(cache, !is_quiet).map_err(|error| without_model(&error))?,
        (None, None) => return Err(without_model(&"there is no cache folder for the model; set SCHEMACOMP_CACHE_DIR")),
    };
    let model = cache.iter().fold(model, |model, cache| model.cached_in(cache));
    let selector = builder.model(model.clone()).build().map_err(Failure::new)?;
    if let Some(fault) = model.cache_fault() {
        terminal::warning(format!("cannot store the vectors, so each run will compute them again: {fault}"));
    }
    Ok(selector)
}

#[cfg(not(feature = "embeddings"))]
fn build_with_model(builder: Builder, folder: Option<PathBuf>, is_quiet: bool) -> Result<Selector, Failure> {
    const HOW: &str = "add `--features embeddings` to the `cargo install` command";
    if folder.is_some() {
        return Err(Failure::new(format!("this build cannot run a model; pass --lexical, or get one that can: {HOW}")));
    }
    let selector = builder.build().map_err(Failure::new)?;
    if !is_quiet {
        terminal::note(format!("ranking by words only, as --lexical does; to rank by meaning too, {HOW}"));
    }
    Ok(selector)
}
