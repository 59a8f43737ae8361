//! The product from outside: through the binary, and through the library's entry points.

mod accepted_lengths;
mod audit;
mod billing;
mod budget;
mod cases;
mod config;
mod files;
mod formats;
mod keywords;
mod modes;
mod promises;
mod sandbox;
mod saved_forms;
mod schemas;
mod select;
mod trim;
mod trim_faults;
