//! Which model is asked, where, and with which key.

use std::net::IpAddr;

use ureq::http::Uri;

use super::exchange::ChatError;
use super::wire::Wire;

/// The only key that is ever sent to an address that the user chose.
const OWN_KEY: &str = "SCHEMACOMP_LLM_KEY";

pub(crate) enum Endpoint {
    Api(Api),
    Command(String),
}

pub(crate) struct Api {
    pub(super) wire: Wire,
    pub(super) model: String,
    pub(super) url: Uri,
    /// Whether the address is the provider's own.
    pub(super) is_hosted: bool,
    pub(super) key: Option<String>,
}

impl Endpoint {
    /// `choice` is `PROVIDER:NAME`. `variable` reads the environment.
    pub fn api(choice: &str, url: Option<&str>, variable: impl Fn(&str) -> Option<String>) -> Result<Self, ChatError> {
        let named = choice.split_once(':').filter(|(_, model)| !model.is_empty());
        let Some((wire, model)) = named.and_then(|(provider, model)| Some((Wire::named(provider)?, model))) else {
            return Err(ChatError(format!("--llm takes anthropic:NAME, openai:NAME or gemini:NAME, not `{choice}`")));
        };
        let names = if url.is_some() { &[OWN_KEY] } else { wire.key_variables() };
        let key = names.iter().find_map(|name| Some(variable(name)?.trim().to_owned()).filter(|key| !key.is_empty()));
        // The address is not repeated, since it may hold a password.
        let bad = || ChatError("--llm-url takes an address such as http://localhost:11434/v1".to_owned());
        let address = address(wire, url.unwrap_or(wire.home()), model).ok_or_else(bad)?;
        Ok(Self::Api(Api { wire, model: model.to_owned(), url: address, is_hosted: url.is_none(), key }))
    }

    /// The model's name, for a report.
    pub fn name(&self) -> &str {
        match self {
            Self::Api(api) => &api.model,
            Self::Command(_) => "the model command",
        }
    }

    /// The API, if it is at the provider's own address.
    pub(super) fn hosted(&self) -> Option<&Api> {
        match self {
            Self::Api(api) if api.is_hosted => Some(api),
            _ => None,
        }
    }

    pub(super) fn check_key(&self) -> Result<(), ChatError> {
        match self.hosted().filter(|api| api.key.is_none()) {
            Some(api) => Err(ChatError(format!("{} needs a key; set {}", api.model, api.key_variable()))),
            None => Ok(()),
        }
    }
}

impl Api {
    pub(super) fn key_variable(&self) -> &'static str {
        if self.is_hosted { self.wire.key_variables()[0] } else { OWN_KEY }
    }

    pub(super) fn is_on_this_machine(&self) -> bool {
        let host = self.url.host().unwrap_or_default().trim_matches(['[', ']']);
        host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
    }

    /// The address without a password or a query, either of which may be a secret.
    pub(super) fn place(&self) -> String {
        let host = self.url.authority().and_then(|authority| authority.as_str().rsplit('@').next());
        format!("{}://{}{}", self.url.scheme_str().unwrap_or_default(), host.unwrap_or_default(), self.url.path())
    }

    /// A server may repeat the key that it refuses.
    pub(super) fn without_key(&self, text: &str) -> String {
        self.key.as_ref().map_or_else(|| text.to_owned(), |key| text.replace(key, "[key]"))
    }
}

/// `base` may be a bare host, the API's root, or the whole address.
fn address(wire: Wire, base: &str, model: &str) -> Option<Uri> {
    let base: Uri = base.parse().ok()?;
    let scheme = base.scheme_str().filter(|scheme| matches!(*scheme, "http" | "https"))?;
    let (version, method) = wire.route(model);
    let root = base.path().trim_end_matches('/');
    let root = if root.is_empty() { version } else { root.strip_suffix(&method).unwrap_or(root) };
    let query = base.query().map(|query| format!("?{query}")).unwrap_or_default();
    format!("{scheme}://{}{root}{method}{query}", base.authority()?).parse().ok()
}
