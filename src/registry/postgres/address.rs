//! Where a database is.

use std::fmt;

use sqlx::postgres::PgConnectOptions;

use crate::project::Failure;

const EXPECTED: &str = "write it as postgres://USER:PASSWORD@HOST:PORT/DATABASE, \
    with any of @ : / ? # % in a name or password percent-encoded";

/// Shown without its password.
#[derive(Clone)]
pub(crate) struct Address(pub(super) PgConnectOptions);

impl Address {
    pub fn parse(url: &str) -> Result<Self, Failure> {
        // The parser's own messages may quote a part of the URL.
        let invalid = || Failure::new(format!("the database URL is not valid; {EXPECTED}"));
        let rest = ["postgres://", "postgresql://"].iter().find_map(|scheme| url.strip_prefix(scheme));
        // After a bare `/`, `?` or `#` in a password, pieces of it would pass for the port and the database, and be shown.
        match rest.map(|rest| rest.split_once(['/', '?', '#'])) {
            Some(Some((_, after_host))) if after_host.contains('@') => Err(invalid()),
            Some(_) => url.parse().map(Self).map_err(|_| invalid()),
            None => Err(invalid()),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(options) = self;
        let host = options.get_socket().map_or(options.get_host().into(), |folder| folder.to_string_lossy());
        write!(f, "{host}:{}/{}", options.get_port(), options.get_database().unwrap_or(options.get_username()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_of_a_password_is_shown() {
        let shown = |url| Address::parse(url).map_or_else(|failure| format!("{failure:?}"), |at| at.to_string());
        for url in ["postgres://me:s3%2Fcret@db:1/tools", "postgresql://db:1/tools?password=s3cret"] {
            assert_eq!(shown(url), "db:1/tools");
        }
        for url in [
            "postgres://me:33/s3cret@db/tools",
            "postgres://me:33#s3cret@db/tools",
            "postgres://me:s3cret@db:x/tools",
            "postgres://db/tools?sslmode=s3cret",
            "mysql://me:s3cret@db/tools",
            "host=db password=s3cret",
        ] {
            assert!(shown(url).contains("is not valid") && !shown(url).contains("s3cret"), "{}", shown(url));
        }
    }
}
