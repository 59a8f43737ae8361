//! `schemacomp registry`.

use std::path::PathBuf;

use super::file_args::FileArgs;
use super::format::Format;
use super::global::Global;
use super::lint_args::LintArgs;
use super::status::Status;
use crate::project::Failure;

#[derive(clap::Args)]
#[command(disable_help_subcommand = true)]
pub(crate) struct RegistryArgs {
    #[command(subcommand)]
    change: Change,
    /// The Postgres database, as postgres://USER@HOST/NAME [env: SCHEMACOMP_DATABASE_URL]
    #[arg(long, global = true, value_name = "URL")]
    database: Option<String>,
    // Its id is its own, since a global flag also counts as given to the linter.
    /// How to print what changed
    #[arg(id = "report", long = "format", global = true, alias = "output-format", value_name = "FORMAT")]
    #[arg(value_enum, default_value_t)]
    #[arg(value_parser = Format::among(&[Format::Text, Format::Json]))]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Change {
    /// Add tools, or replace those of the same names
    Push(Box<PushArgs>),
    /// Remove tools, and what was learned of them
    Remove {
        /// The tools' names
        #[arg(required = true, value_name = "NAME")]
        names: Vec<String>,
    },
    /// Learn from past runs
    Record {
        /// JSON Lines of {"query", "tools"}, a log that `audit` reads, or `-` for stdin
        #[arg(required = true, value_name = "FILE")]
        runs: Vec<PathBuf>,
        #[command(flatten)]
        model: EmbeddingArgs,
    },
}

#[derive(clap::Args)]
#[command(mut_group("LintArgs", |rules| rules.requires("compress")))]
struct PushArgs {
    /// Also remove every tool that is not among these
    #[arg(long)]
    prune: bool,
    /// Store the tools as --fix would leave them
    #[arg(long)]
    compress: bool,
    /// Embed the whole registry again with this run's model, or with --lexical drop its vectors
    #[arg(long)]
    reindex: bool,
    #[command(flatten)]
    model: EmbeddingArgs,
    #[command(flatten)]
    files: FileArgs,
    #[command(flatten)]
    lint: LintArgs,
}

#[derive(clap::Args)]
struct EmbeddingArgs {
    /// Index words alone, without the embedding model
    #[arg(long, conflicts_with = "model_dir")]
    lexical: bool,
    /// Read the embedding model from this folder instead of downloading it
    #[arg(long, value_name = "DIR")]
    model_dir: Option<PathBuf>,
}

#[cfg(not(feature = "postgres"))]
pub(crate) fn run(_: &RegistryArgs, _: &Global) -> Result<Status, Failure> {
    Err(super::database::not_built())
}

#[cfg(feature = "postgres")]
pub(crate) fn run(args: &RegistryArgs, global: &Global) -> Result<Status, Failure> {
    use super::database::{access, database_variable, refuse_stray_url};
    use super::select_inputs::{read_runs, with_registry};
    use super::terminal;
    use crate::config::Config;
    use crate::select::SelectionSettings;
    use crate::select::report::some_names;
    use crate::select::shared::{self, Changed, Push};
    use crate::tokens::Counter;

    match &args.change {
        Change::Push(push) => refuse_stray_url(&push.files.paths)?,
        Change::Record { runs, .. } => refuse_stray_url(runs)?,
        Change::Remove { names } => refuse_stray_url(names)?,
    }
    let url = args.database.clone().or_else(database_variable);
    let url = url.ok_or_else(|| Failure::new("name the database with --database URL or SCHEMACOMP_DATABASE_URL"))?;
    let (paths, model) = match &args.change {
        Change::Push(push) => (&push.files.paths[..], Some(&push.model)),
        Change::Record { model, .. } => (&[][..], Some(model)),
        Change::Remove { .. } => (&[][..], None),
    };
    let config = Config::load(&global.config_choice(), paths)?;
    let (lexical, model_dir) = model.map(|model| (model.lexical, model.model_dir.clone())).unwrap_or_default();
    let settings = SelectionSettings { lexical, model_dir, ..SelectionSettings::default() }.or(&config.selection);
    let access = access(&url, &settings, global)?;
    let print = |changed: Changed| {
        match args.format {
            Format::Json => terminal::print_json(&changed.json())?,
            _ if global.quiet => {}
            _ => terminal::print(&changed.text(&access.address))?,
        }
        Ok(Status::Clean)
    };
    // Half of the input would prune the other half, or count twice once it is mended and sent again.
    let need_all = |status| match status {
        Status::Failed => Err(Failure::new("the registry was left as it is")),
        _ => Ok(()),
    };
    match &args.change {
        Change::Push(push) => {
            let fix = push.compress.then(|| push.lint.options(&config)).transpose()?;
            with_registry(&push.files, &config, fix.as_ref(), Counter::default(), |registry, status| {
                need_all(status)?;
                print(shared::push(&access, registry, Push { prunes: push.prune, reindexes: push.reindex })?)
            })
        }
        Change::Remove { names } => print(shared::remove(&access, names)?),
        Change::Record { runs, .. } => {
            let (runs, status) = read_runs(runs)?;
            need_all(status)?;
            let (changed, unknown) = shared::record(&access, &runs)?;
            if !unknown.is_empty() {
                terminal::warning(format!("in the runs but not in the registry, so ignored: {}", some_names(unknown)));
            }
            print(changed)
        }
    }
}
