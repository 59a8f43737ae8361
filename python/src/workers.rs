//! Running a job without the GIL, on threads that exist.
//!
//! A forked process inherits rayon's global pool but not its threads, and would wait on it for ever. Forking is how
//! `multiprocessing` and most web servers start their workers, so a forked process makes a pool of its own.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use schemacomp::runtime::Error;

use crate::error::raise;

#[derive(Clone, Copy)]
pub struct Workers {
    process: u32,
    /// `None` in the first process. It is never dropped, since that would signal threads that are gone.
    pool: Option<&'static ThreadPool>,
}

impl Workers {
    pub fn run<T: Send>(py: Python<'_>, argument: &str, job: impl FnOnce() -> Result<T, Error> + Send) -> PyResult<T> {
        let workers = Self::of_this_process(py)?;
        py.detach(|| workers.install(job)).map_err(|error| raise(argument, error))
    }

    /// Takes the GIL so that no other thread forks while the lock is held.
    pub fn of_this_process(_: Python<'_>) -> PyResult<Self> {
        static LATEST: Mutex<Option<Workers>> = Mutex::new(None);
        let (mut latest, process) = (LATEST.lock().unwrap_or_else(PoisonError::into_inner), std::process::id());
        let workers = latest.get_or_insert(Self { process, pool: None });
        if workers.process != process {
            let pool = ThreadPoolBuilder::new().build().map_err(|error| raise("", Error::new(error)))?;
            *workers = Self { process, pool: Some(Box::leak(Box::new(pool))) };
        }
        Ok(*workers)
    }

    /// A panic becomes an error, since `except Exception` would not catch the exception that pyo3 makes of it.
    pub fn install<T: Send>(self, job: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
        let run = || match self.pool {
            Some(pool) => pool.install(job),
            None => job(),
        };
        catch_unwind(AssertUnwindSafe(run))
            .unwrap_or_else(|_| Err(Error::new("a bug in schemacomp stopped the call; its place is on stderr")))
    }
}
