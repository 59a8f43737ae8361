//! One connection, used without `async`, and what to do about each of its errors.

use std::fmt::Display;
use std::time::Duration;

use sqlx::postgres::{PgArguments, PgConnection, PgRow};
use sqlx::query::Query;
use sqlx::{Connection, Error, FromRow, Postgres, SqlSafeStr};
use tokio::runtime::{self, Runtime};

use super::address::Address;
use crate::project::Failure;

const PATIENCE: Duration = Duration::from_secs(10);
const REACH: &str = "Check that the server is running, and the host and port in --database or SCHEMACOMP_DATABASE_URL.";
const GET_PGVECTOR: &str = "Install pgvector 0.5 or later on the server, and have a superuser run `CREATE EXTENSION vector` \
    in this database, in a schema on the search path. A registry that is pushed with --lexical needs no extension.";

type Statement<'q> = Query<'q, Postgres, PgArguments>;

/// Dropping it rolls back what is not committed.
pub(crate) struct Session {
    connection: PgConnection,
    runtime: Runtime,
    address: Address,
}

impl Session {
    pub fn connect(address: &Address) -> Result<Self, Failure> {
        let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
        let connecting = async { tokio::time::timeout(PATIENCE, PgConnection::connect_with(&address.0)).await };
        let (cause, remedy) = match runtime.block_on(connecting) {
            Ok(Ok(connection)) => return Ok(Self { connection, runtime, address: address.clone() }),
            Ok(Err(error)) => (cause(&error), remedy(&error).unwrap_or(REACH)),
            Err(_) => (format!("no answer in {} seconds", PATIENCE.as_secs()), REACH),
        };
        // A look-up of the host's name may still be waiting.
        runtime.shutdown_background();
        Err(Failure::new(format!("cannot connect to {address}: {cause}\n{remedy}")))
    }

    /// Leaves politely, so that the server logs no lost connection.
    pub fn close(self) {
        let _ = self.runtime.block_on(self.connection.close());
    }

    /// A message about this database.
    pub fn failure(&self, message: impl Display) -> Failure {
        Failure::about(&self.address, message)
    }

    /// Runs statements that take no parameters.
    pub(super) fn script(&mut self, sql: impl SqlSafeStr) -> Result<(), Failure> {
        let outcome = self.runtime.block_on(sqlx::raw_sql(sql).execute(&mut self.connection));
        outcome.map(drop).map_err(|error| self.explain(&error))
    }

    pub(super) fn need_pgvector(&mut self) -> Result<(), Failure> {
        let statement = sqlx::raw_sql("CREATE EXTENSION IF NOT EXISTS vector");
        let outcome = self.runtime.block_on(statement.execute(&mut self.connection));
        outcome.map(drop).map_err(|error| self.failure(format!("{}\n{GET_PGVECTOR}", cause(&error))))
    }

    pub(super) fn run(&mut self, statement: Statement) -> Result<(), Failure> {
        self.rows::<()>(statement).map(drop)
    }

    pub(super) fn rows<T: for<'r> FromRow<'r, PgRow>>(&mut self, statement: Statement) -> Result<Vec<T>, Failure> {
        let rows = self.runtime.block_on(statement.fetch_all(&mut self.connection));
        rows.and_then(|rows| rows.iter().map(T::from_row).collect()).map_err(|error| self.explain(&error))
    }

    pub(super) fn row<T: for<'r> FromRow<'r, PgRow>>(&mut self, statement: Statement) -> Result<T, Failure> {
        self.rows(statement)?.pop().ok_or_else(|| self.damaged("a row is missing"))
    }

    pub fn damaged(&self, cause: impl Display) -> Failure {
        let remedy = "Run `DROP SCHEMA schemacomp CASCADE`, and push again.";
        self.failure(format!("the registry is damaged: {cause}\n{remedy}"))
    }

    fn explain(&self, error: &Error) -> Failure {
        self.failure(format!("{}\n{}", cause(error), remedy(error).unwrap_or_default()))
    }
}

fn cause(error: &Error) -> String {
    match error {
        Error::Database(error) => error.message().to_owned(),
        Error::Io(error) => error.to_string(),
        Error::Tls(error) => error.to_string(),
        other => other.to_string(),
    }
}

/// The codes are those of "PostgreSQL Error Codes" in its manual.
fn remedy(error: &Error) -> Option<&'static str> {
    const TLS: &str =
        "Check `sslmode` in the URL, and name the certificate of the server's authority with `sslrootcert`.";
    Some(match error {
        Error::Tls(_) => TLS,
        // That is how a refused certificate is reported.
        Error::Io(error) if error.kind() == std::io::ErrorKind::InvalidData => TLS,
        Error::Io(_) => REACH,
        _ => match &*error.as_database_error()?.code()? {
            "28000" | "28P01" => "Check the user and the password in the URL, or set PGPASSWORD.",
            "3D000" => "Create the database, as with `createdb`, or correct its name in the URL.",
            "3F000" | "42P01" => "This database holds no registry. `schemacomp registry push` makes one.",
            "42704" => GET_PGVECTOR,
            "42501" => "Use a role that has the right, or have it granted on the schema `schemacomp` and its tables.",
            "25006" => "Use the primary server, and a role that may write.",
            _ => return None,
        },
    })
}
