//! Raising `schemacomp.Error`.

use pyo3::PyErr;
use schemacomp::runtime;

pyo3::import_exception!(schemacomp, Error);

/// The message starts with the place, from the name of the `argument` on.
pub fn raise(argument: &str, error: runtime::Error) -> PyErr {
    let place = error.pointer.as_ref().map(|pointer| format!("{argument}{pointer}: ")).unwrap_or_default();
    Error::new_err((place + &error.message, error.pointer))
}
