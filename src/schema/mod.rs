//! JSON Schema: its subschemas, references and dialects.

mod call;
mod dialect;
mod instance;
pub(crate) mod keywords;
mod node;
mod outline;
mod references;
mod resolve;
mod types;
mod validity;

pub(crate) use call::CallChecker;
pub(crate) use dialect::Dialect;
pub(crate) use instance::refusing_keyword;
pub(crate) use node::Node;
pub(crate) use outline::Outline;
pub(crate) use references::{Link, Target};
pub(crate) use types::Types;
pub(crate) use validity::{Invalid, accepts, as_json_schema, check_validity, warm_up};
