//! The shared registry, through the binary and against a real server. Run it under `scripts/with-postgres.sh`.

mod changes;
#[path = "../support/database.rs"]
mod database;
mod faults;
mod fleet;
#[cfg(feature = "embeddings")]
mod meaning;
#[path = "../cli/sandbox.rs"]
#[allow(dead_code, reason = "the other tests use the rest")]
mod sandbox;
#[cfg(feature = "embeddings")]
#[path = "../support/toy_model.rs"]
mod toy_model;
