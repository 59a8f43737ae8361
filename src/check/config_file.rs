//! The ignores and accepted lengths in `schemacomp.toml`.

use std::collections::HashSet;
use std::error::Error;
use std::path::Path;

use toml_edit::{ArrayOfTables, Item, Table, Value};

use crate::lint::Ignore;
use crate::project::TomlFile;

const IGNORES: &str = "ignores";
const LENGTHS: &str = "accepted-lengths";

pub(super) struct ConfigFile<'a> {
    file: TomlFile<'a>,
    is_changed: bool,
}

impl<'a> ConfigFile<'a> {
    pub fn open(path: &'a Path) -> Result<Self, Box<dyn Error>> {
        Ok(Self { file: TomlFile::open(path)?, is_changed: false })
    }

    /// Whether an `[[ignores]]` entry has no glob and no comment, so that nothing a person wrote goes with it.
    pub fn is_plain_entry(&self, index: usize) -> bool {
        let entry = self.file.document.get(IGNORES).and_then(Item::as_array_of_tables).and_then(|all| all.get(index));
        entry.is_some_and(|entry| {
            let around = [entry.decor().prefix(), entry.decor().suffix()];
            !entry.to_string().contains(['#', '*'])
                && !around.into_iter().filter_map(|text| text?.as_str()).any(|text| text.contains('#'))
        })
    }

    pub fn remove_ignores(&mut self, indices: &HashSet<usize>) {
        let Some(entries) = self.file.document.get_mut(IGNORES).and_then(Item::as_array_of_tables_mut) else { return };
        let (before, mut index) = (entries.len(), 0..);
        entries.retain(|_| index.next().is_some_and(|index| !indices.contains(&index)));
        self.is_changed |= entries.len() < before;
    }

    pub fn add_ignore(&mut self, ignore: &Ignore) {
        let texts = [
            ("file", ignore.file.as_deref()),
            ("tool", ignore.tool.as_deref()),
            ("rule", ignore.rule.map(|rule| rule.name())),
            ("pointer", ignore.pointer.as_deref()),
        ];
        let mut table: Table = texts.into_iter().filter_map(|(key, text)| Some((key, text?))).collect();
        if !self.file.document.contains_key(IGNORES) {
            self.file.put_after_closing_comments(&mut table);
        }
        let entries = self.file.document.entry(IGNORES).or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
        if let Some(array) = entries.as_array_mut() {
            array.push_formatted(Value::from(table.into_inline_table()).decorated("\n  ", ""));
        } else if let Some(tables) = entries.as_array_of_tables_mut() {
            tables.push(table);
        }
        self.is_changed = true;
    }

    pub fn accept_length(&mut self, file: &str, place: &str, length: usize) -> Result<(), Box<dyn Error>> {
        if !self.file.document.contains_key(LENGTHS) {
            let mut table = Table::new();
            self.file.put_after_closing_comments(&mut table);
            self.file.document[LENGTHS] = Item::Table(table);
        }
        let files = &mut self.file.document[LENGTHS];
        if let Some(files) = files.as_table_mut().filter(|files| !files.contains_key(file)) {
            // With dotted keys a length takes one line, even where each file holds one tool.
            let mut places = Table::new();
            places.set_dotted(true);
            files.insert(file, Item::Table(places));
        }
        let (entry, length) = (&mut files[file][place], i64::try_from(length)?);
        if entry.as_integer() != Some(length) {
            let mut value = Value::from(length);
            *value.decor_mut() = entry.as_value().map(|old| old.decor().clone()).unwrap_or_default();
            (*entry, self.is_changed) = (Item::Value(value), true);
        }
        Ok(())
    }

    pub fn remove_length(&mut self, file: &str, place: &str) {
        let Some(files) = self.file.document.get_mut(LENGTHS).and_then(Item::as_table_like_mut) else { return };
        let Some(places) = files.get_mut(file).and_then(Item::as_table_like_mut) else { return };
        self.is_changed |= places.remove(place).is_some();
    }

    pub fn save(self) -> std::io::Result<()> {
        if self.is_changed { self.file.save() } else { Ok(()) }
    }
}
