//! Writing phrasings into `[selection.tools]`.

use std::error::Error;
use std::path::Path;

use toml_edit::{Array, InlineTable, Item, Table, Value};

use super::plan::is_by_hand;
use super::sift::Sifted;
use crate::config::Config;
use crate::project::{Failure, TomlFile, shown};

/// Leaves in `tools` those that were written. The file is read anew, since a person may have edited it meanwhile.
pub(crate) fn store(path: &Path, tools: &mut Vec<Sifted>) -> Result<(), Failure> {
    let configured = Config::read(path.exists().then(|| path.to_owned()))?.selection.tools;
    tools.retain(|tool| !configured.get(tool.wanted.name()).is_some_and(is_by_hand));
    if tools.is_empty() {
        return Ok(());
    }
    write(path, tools).map_err(|cause| Failure::about(shown(path), cause))
}

fn write(path: &Path, tools: &[Sifted]) -> Result<(), Box<dyn Error>> {
    let mut file = TomlFile::open(path)?;
    for Sifted { wanted, kept, .. } in tools {
        let name = wanted.name();
        let all = child(child(file.document.as_item_mut(), "selection"), "tools");
        if all.is_table() && all.get(name).is_none() {
            let mut table = Table::new();
            table.set_position(Some(isize::MAX));
            file.put_after_closing_comments(&mut table);
            file.document["selection"]["tools"][name] = Item::Table(table);
        }
        let entry = child(&mut file.document["selection"]["tools"], name);
        let list = if entry.is_table() { one_a_line(kept) } else { Array::from_iter(kept) };
        set(&mut entry["phrasings"], list.into());
        set(&mut entry["generated"], wanted.tool.stamp(kept).into());
    }
    Ok(file.save()?)
}

/// The table under a key, made in its parent's style if it is missing.
fn child<'a>(parent: &'a mut Item, key: &str) -> &'a mut Item {
    let mut implicit = Table::new();
    implicit.set_implicit(true);
    let empty = if parent.is_table() { Item::Table(implicit) } else { InlineTable::new().into() };
    parent[key].or_insert(empty)
}

fn one_a_line(texts: &[String]) -> Array {
    let mut list = Array::new();
    texts.iter().for_each(|text| list.push_formatted(Value::from(text).decorated("\n  ", "")));
    if !texts.is_empty() {
        list.set_trailing_comma(true);
        list.set_trailing("\n");
    }
    list
}

/// Keeps the comment beside the old value, and those inside an old list, which go to the end of the new one.
fn set(item: &mut Item, mut value: Value) {
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    if let (Some(old), Some(new)) = (item.as_array(), value.as_array_mut()) {
        let around = old.iter().flat_map(|value| [value.decor().prefix(), value.decor().suffix()]).flatten();
        let lines = around.chain([old.trailing()]).filter_map(|raw| raw.as_str()).flat_map(str::lines).map(str::trim);
        let comments = String::from_iter(lines.filter(|line| line.starts_with('#')).map(|line| format!("\n  {line}")));
        if !comments.is_empty() {
            new.set_trailing(comments + "\n");
        }
    }
    *item = Item::Value(value);
}
