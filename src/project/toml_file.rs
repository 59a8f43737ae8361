//! Editing a TOML file, keeping its comments, line ends and encoding.

use std::error::Error;
use std::path::Path;

use toml_edit::{DocumentMut, Table};

use super::source::read_text;
use super::write;
use crate::text::Encoding;

pub(crate) struct TomlFile<'a> {
    path: &'a Path,
    text: String,
    encoding: Encoding,
    pub document: DocumentMut,
}

impl<'a> TomlFile<'a> {
    /// A file that does not exist opens empty.
    pub fn open(path: &'a Path) -> Result<Self, Box<dyn Error>> {
        let (text, encoding) =
            if path.exists() { read_text(path).map_err(|error| error.message)? } else { Default::default() };
        Ok(Self { path, document: text.parse()?, text, encoding })
    }

    pub fn save(self) -> std::io::Result<()> {
        let mut written = self.document.to_string();
        if self.text.contains("\r\n") {
            written = written.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        write::create(self.path, &self.encoding.encode(&written))
    }

    /// Comments that end the file stay ahead of a new table.
    pub fn put_after_closing_comments(&mut self, table: &mut Table) {
        if let Some(closing) = self.document.trailing().as_str().filter(|closing| !closing.is_empty()) {
            table.decor_mut().set_prefix(format!("{closing}\n"));
            self.document.set_trailing("");
        }
    }
}
