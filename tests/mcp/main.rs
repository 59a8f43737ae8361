//! `pull` and `proxy` against a small server, which is this test binary run again.

#![cfg(unix)]

#[cfg(feature = "http")]
mod http;
mod in_code;
mod lazy;
mod proxy;
mod pull;
mod server;
mod servers;
mod stage;
mod support;
mod traffic;
