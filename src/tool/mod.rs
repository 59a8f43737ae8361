//! Tool definitions, whatever envelope they come in.

mod apis;
mod breaches;
mod definition;
mod descriptions;
mod draft;
mod envelope;
mod file;
mod find;
mod headers;
mod inspected;
mod level;
pub(crate) mod limits;
pub(crate) mod listing;
mod provider;
mod recognise;

pub(crate) use definition::Tool;
pub(crate) use descriptions::{Description, dotted_name, parameter_at};
pub(crate) use draft::{Draft, Edit, EditError, Placement, Trace};
pub(crate) use envelope::Envelope;
pub(crate) use file::{Change, DuplicateKey, Obstacle, ToolFile};
pub(crate) use find::{KNOWN_SHAPES, find, has_nameless, mentions_schema_key};
pub(crate) use headers::HEADER;
pub(crate) use inspected::Inspected;
pub use level::Level;
pub use provider::Provider;
pub(crate) use recognise::fold;
