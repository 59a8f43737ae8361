//! The HTTP client for every request that we make ourselves. (`rmcp` brings its own, for MCP over HTTP.)

use std::time::Duration;

use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

/// Uses the system's proxy and certificates. `patience` is how long a server may stay silent; a slow answer may take as
/// long as it needs.
pub(super) fn client(patience: Duration) -> Agent {
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
    Agent::config_builder()
        .tls_config(tls)
        .timeout_connect(Some(patience))
        .timeout_per_read(Some(patience))
        .build()
        .into()
}
