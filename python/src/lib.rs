//! `schemacomp._native`: `schemacomp::runtime` for Python. Values come in and JSON text goes out.

mod error;
mod json;
mod workers;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::num::NonZeroUsize;
    use std::path::PathBuf;
    use std::sync::{Mutex, PoisonError};

    use pyo3::prelude::*;
    use schemacomp::runtime::{self, Error};
    use schemacomp::{Diagnostic, trim};
    use serde_json::{Value, json};

    use crate::error::raise;
    use crate::json::text_of;
    use crate::workers::Workers;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command, and ends the process.
    #[pyfunction]
    fn run_command_line(py: Python<'_>, arguments: Vec<OsString>) {
        std::process::exit(py.detach(|| schemacomp::run_command_line(&arguments)).into())
    }

    #[pyclass(frozen)]
    struct Settings(runtime::Settings);

    #[pymethods]
    impl Settings {
        #[new]
        fn new(py: Python<'_>, config: Option<PathBuf>, overrides: &Bound<'_, PyAny>) -> PyResult<Self> {
            let overrides = text_of(overrides, "settings")?;
            Workers::run(py, "settings", || runtime::Settings::load(config.as_deref(), &overrides)).map(Self)
        }

        fn warnings(&self) -> Vec<String> {
            self.0.warnings()
        }

        fn compress(&self, tools: &Bound<'_, PyAny>) -> PyResult<(String, String, usize, usize)> {
            let text = text_of(tools, "tools")?;
            Workers::run(tools.py(), "tools", || {
                let result = self.0.compress(&text)?;
                let findings = result.findings.iter().map(finding).collect::<Value>().to_string();
                Ok((result.output, findings, result.tokens_before, result.tokens_after))
            })
        }

        fn count_tokens(&self, tools: &Bound<'_, PyAny>) -> PyResult<usize> {
            let text = text_of(tools, "tools")?;
            Workers::run(tools.py(), "tools", || self.0.count_tokens(&text))
        }

        fn selector(&self, tools: &Bound<'_, PyAny>, compress: bool) -> PyResult<Selector> {
            let text = text_of(tools, "tools")?;
            Workers::run(tools.py(), "tools", || self.0.selector(&text, compress)).map(Selector)
        }

        fn trimmer(&self, py: Python<'_>) -> PyResult<Trimmer> {
            Workers::run(py, "settings", || self.0.trimmer()).map(Mutex::new).map(Trimmer)
        }
    }

    fn finding(finding: &Diagnostic) -> Value {
        json!({
            "rule": finding.rule.name(),
            "severity": finding.severity,
            "tool": finding.tool,
            "pointer": finding.pointer,
            "tool_pointer": finding.pointer_in_tool(),
            "message": finding.message,
            "fix": finding.fix,
        })
    }

    #[pyclass(frozen)]
    struct Selector(runtime::ToolSelector);

    #[pymethods]
    impl Selector {
        fn warnings(&self) -> Vec<String> {
            self.0.warnings().to_vec()
        }

        fn select(&self, query: &Bound<'_, PyAny>, k: &Bound<'_, PyAny>) -> PyResult<String> {
            let (text, k) = question(query, k)?;
            Workers::run(query.py(), "query", || self.0.select(&text, k))
        }

        fn rank(&self, query: &Bound<'_, PyAny>, k: &Bound<'_, PyAny>) -> PyResult<Vec<&str>> {
            let (text, k) = question(query, k)?;
            Workers::run(query.py(), "query", || Ok(self.0.rank(&text, k)?.iter().map(|choice| choice.name).collect()))
        }
    }

    fn question(query: &Bound<'_, PyAny>, k: &Bound<'_, PyAny>) -> PyResult<(String, Option<NonZeroUsize>)> {
        let query = query.extract().map_err(|_| raise("query", Error::at("", "expected a str of valid Unicode")))?;
        Ok((query, k.extract().map_err(|_| raise("k", Error::at("", "expected an int of at least 1")))?))
    }

    #[pyclass(frozen)]
    struct Trimmer(Mutex<trim::Trimmer>);

    #[pymethods]
    impl Trimmer {
        fn trim(&self, request: &Bound<'_, PyAny>) -> PyResult<(String, usize, usize, Vec<String>)> {
            let (text, workers) = (text_of(request, "request")?, Workers::of_this_process(request.py())?);
            // Locked outside the pool: a worker that held the lock could take up a job that waits for it.
            let trimmed = request.py().detach(|| {
                let trimmer = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
                workers.install(|| trimmer.trim(&text).map_err(|error| Error::at("", error)))
            });
            let trimmed = trimmed.map_err(|error| raise("request", error))?;
            let notes = trimmed.notes();
            Ok((trimmed.text, trimmed.tokens_before, trimmed.tokens_after, notes))
        }
    }
}
