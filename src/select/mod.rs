//! Choosing the few tools that a query needs.

mod advice;
mod builder;
mod choice;
mod companions;
mod error;
mod evaluation;
mod evaluation_report;
mod history;
mod lexical;
#[cfg(any(feature = "embeddings", feature = "postgres"))]
mod meaning;
mod names;
mod open;
mod options;
pub(crate) mod report;
mod scores;
mod selector;
#[cfg(feature = "embeddings")]
mod semantic;
mod settings;
#[cfg(feature = "postgres")]
pub(crate) mod shared;
mod store;
mod terms;
#[cfg(test)]
mod tests;

pub use crate::registry::Enrichment;
pub(crate) use advice::{warn_of_doubtful_labels, warn_of_what_has_no_effect};
pub use builder::Builder;
pub use choice::{Choice, Reason};
pub use error::Error;
pub(crate) use evaluation::evaluate;
pub(crate) use evaluation_report::Evaluation;
pub(crate) use history::{History, query_of};
pub(crate) use open::{GET_EMBEDDINGS, finish_selector, open_selector};
pub use options::{Options, Run};
pub use selector::Selector;
pub(crate) use settings::SelectionSettings;
pub(crate) use store::{Answer, Embedded, Store};

#[cfg(feature = "embeddings")]
pub use crate::model::Embedder as Model;
