//! A scratch database on the server that `scripts/with-postgres.sh` starts.

use std::sync::atomic::{AtomicUsize, Ordering};

use sqlx::{AssertSqlSafe, Connection, PgConnection, Row};
use tokio::runtime::{self, Runtime};

pub struct Database {
    pub name: String,
    pub url: String,
}

pub struct Client(PgConnection, Runtime);

fn server() -> String {
    std::env::var("SCHEMACOMP_TEST_DATABASE_URL").expect("run this under scripts/with-postgres.sh")
}

impl Database {
    pub fn create() -> Self {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let name = format!("scratch_{}_{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        Client::connect(&server()).run(&format!("CREATE DATABASE {name}"));
        Self { url: format!("{}&dbname={name}", server()), name }
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        Client::connect(&server()).run(&format!("DROP DATABASE {} (FORCE)", self.name));
    }
}

impl Client {
    pub fn connect(url: &str) -> Self {
        let runtime = runtime::Builder::new_current_thread().enable_all().build().unwrap();
        Self(runtime.block_on(PgConnection::connect(url)).unwrap(), runtime)
    }

    /// The first column of each row, as text.
    pub fn run(&mut self, sql: &str) -> Vec<String> {
        let rows = self.1.block_on(sqlx::raw_sql(AssertSqlSafe(sql)).fetch_all(&mut self.0)).unwrap();
        rows.iter().map(|row| row.get_unchecked(0)).collect()
    }
}
