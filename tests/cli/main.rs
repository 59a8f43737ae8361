//! The product from outside: through the binary, and through the library's entry points.

mod accepted_lengths;
mod audit;
mod billing;
mod budget;
mod cases;
mod comments;
mod config;
mod defaults;
mod defer;
#[cfg(unix)]
mod enrich;
mod eval;
mod facts;
mod files;
mod formats;
mod help;
mod keywords;
mod large;
mod logs;
#[path = "../support/mock_model.rs"]
mod mock_model;
mod modes;
mod promises;
mod refusals;
mod rewrite;
mod rewrites_file;
mod sandbox;
mod saved_forms;
mod schemas;
mod select;
mod trim;
mod trim_faults;
#[cfg(target_os = "linux")]
mod writes;
