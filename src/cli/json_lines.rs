//! Reading JSON Lines of queries, labels and runs.

use std::io::Read;
use std::path::Path;

use serde_json::Value;

use super::status::Status;
use super::terminal;
use crate::conversation::Records;
use crate::project::{Failure, shown, source};

pub(super) struct JsonLines {
    pub name: String,
    records: Records<Box<dyn Read>>,
}

pub(super) fn open(path: &Path) -> Result<JsonLines, Failure> {
    let name = shown(path);
    let stream = source::open(path).map_err(|error| Failure::about(&name, error))?;
    Ok(JsonLines { name, records: Records::new(stream) })
}

impl JsonLines {
    /// Passes each line's number and value to `read` as it arrives, and the outcome to `take`. A bad line is reported,
    /// and fails the run once the others are done. A JSON array counts as its elements.
    pub fn read<T>(
        self,
        mut read: impl FnMut(usize, &Value) -> Result<T, &'static str>,
        mut take: impl FnMut(Result<T, &str>) -> Result<(), Failure>,
    ) -> Result<Status, Failure> {
        let mut status = Status::Clean;
        for record in self.records {
            let record = record.map_err(|error| Failure::about(&self.name, error))?;
            for value in &record.values() {
                let item = value.as_ref().map_err(String::as_str).and_then(|value| read(record.line, value));
                if let Err(cause) = &item {
                    terminal::error(format!("{}:{}: {cause}", self.name, record.line));
                    status = Status::Failed;
                }
                take(item)?;
            }
        }
        Ok(status)
    }

    /// What `read` makes of the good lines.
    pub fn collect<T>(
        self,
        read: impl FnMut(usize, &Value) -> Result<T, &'static str>,
    ) -> Result<(Vec<T>, Status), Failure> {
        let mut items = Vec::new();
        let status = self.read(read, |item| {
            items.extend(item);
            Ok(())
        })?;
        Ok((items, status))
    }
}
