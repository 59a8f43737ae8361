//! The flags that choose a chat model, for the commands that ask one.

use std::env;
use std::num::{NonZeroU32, NonZeroUsize};
use std::time::Duration;

use super::global::Global;
use super::terminal;
use crate::config::Config;
use crate::model::chat::{Chat, ChatError, ChatSettings, Endpoint};
use crate::model::default_cache;
use crate::project::Failure;

// None of these has a setting in `schemacomp.toml`, which a cloned repository writes. The variables are read by hand,
// since `--help` would print their values and a flag must win over the other kind's variable.
#[derive(clap::Args)]
pub(crate) struct LlmArgs {
    /// The model to ask: anthropic:NAME, openai:NAME or gemini:NAME [env: SCHEMACOMP_LLM]
    #[arg(long, value_name = "PROVIDER:NAME", help_heading = "Model")]
    llm: Option<String>,
    /// Ask this server in place of the provider, with the key in SCHEMACOMP_LLM_KEY [env: SCHEMACOMP_LLM_URL]
    #[arg(long, value_name = "URL", help_heading = "Model")]
    llm_url: Option<String>,
    /// Ask a shell command that reads a prompt and prints the answer [env: SCHEMACOMP_LLM_COMMAND]
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["llm", "llm_url"], help_heading = "Model")]
    llm_command: Option<String>,
    /// How many calls to make at once
    #[arg(long, value_name = "N", default_value = "4", help_heading = "Model")]
    llm_jobs: NonZeroUsize,
    /// How long to wait for one answer
    #[arg(long, value_name = "SECONDS", default_value = "300", help_heading = "Model")]
    llm_timeout: NonZeroU32,
    /// Estimate the tokens and dollars, and call and write nothing
    #[arg(long, help_heading = "Model")]
    pub dry_run: bool,
}

impl LlmArgs {
    /// `None` if no model is chosen.
    pub fn chat(&self, config: &Config, global: &Global) -> Result<Option<Chat>, Failure> {
        let Some(endpoint) = self.endpoint()? else { return Ok(None) };
        let timeout = Duration::from_secs(self.llm_timeout.get().into());
        let settings =
            ChatSettings { jobs: self.llm_jobs, timeout, cache: default_cache(), shows_progress: !global.quiet };
        let chat = Chat::new(endpoint, settings, &config.models());
        if !self.dry_run {
            chat.check_key()?;
        }
        Ok(Some(chat))
    }

    fn endpoint(&self) -> Result<Option<Endpoint>, Failure> {
        let variable = |name: &str| env::var(name).ok().filter(|value| !value.is_empty());
        let (llm, command) = match (&self.llm, &self.llm_command) {
            (None, None) if self.llm_url.is_some() => (variable("SCHEMACOMP_LLM"), None),
            (None, None) => (variable("SCHEMACOMP_LLM"), variable("SCHEMACOMP_LLM_COMMAND")),
            (llm, command) => (llm.clone(), command.clone()),
        };
        match (llm, command, self.llm_url.clone().or_else(|| variable("SCHEMACOMP_LLM_URL"))) {
            (Some(_), Some(_), _) => {
                Err(Failure::new("SCHEMACOMP_LLM and SCHEMACOMP_LLM_COMMAND are both set; unset one"))
            }
            (Some(llm), None, url) => Ok(Some(Endpoint::api(&llm, url.as_deref(), variable)?)),
            (None, Some(command), _) => Ok(Some(Endpoint::Command(command))),
            (None, None, Some(_)) => Err(Failure::new("--llm-url needs the model's name too: --llm openai:NAME")),
            (None, None, None) => Ok(None),
        }
    }
}

/// Says on stderr what a run has spent, however it ended, and passes its failure on.
pub(super) fn settle<T>(chat: &Chat, outcome: Result<T, ChatError>, global: &Global) -> Result<T, Failure> {
    if let Some(fault) = chat.cache_fault() {
        terminal::warning(format!("cannot keep the answers, so another run will ask again: {fault}"));
    }
    let spending = chat.spending();
    if !global.quiet && spending.calls + spending.reused > 0 {
        terminal::note(format!("asked {}: {spending}", chat.name()));
    }
    let sequel =
        if chat.can_resume() { "\nThe usable answers so far are kept; run the command again to go on." } else { "" };
    outcome.inspect(|_| chat.finish()).map_err(|error| Failure::new(format!("{error}{sequel}")))
}
