//! What the reports of `tokens` and `budget` share: the table of tools, what was counted, and what changed.

use serde_json::{Value, json};

use crate::budget::change::{Changes, WeightChange};
use crate::budget::inventory::{Inventory, Weight};
use crate::term::escape;
use crate::term::page::Page;
use crate::term::style::{ACCENT, CAUTION, DIM, counted, paint, thousands};
use crate::term::table::Column;

const NAME_WIDTH: usize = 48;
const BAR_WIDTH: usize = 24;
/// How many skipped files of one kind are named without `-v`.
const NAMED_FILES: usize = 3;

/// The first `top` of `tools`, which are heaviest first. With `has_total`, the others and the total follow.
pub(super) fn tool_table(page: &mut Page, inventory: &Inventory, tools: &[&Weight], top: usize, has_total: bool) {
    let instructions: Vec<_> = inventory.instructions_for(tools).iter().collect();
    let heaviest = tools.iter().chain(&instructions).map(|tool| tool.tokens).max().unwrap_or_default();
    let row = |name: String, tool: &Weight| {
        let numbers = [tool.tokens, tool.prose, tool.structure(), tool.after_fix].map(thousands);
        [name].into_iter().chain(numbers).collect::<Vec<_>>()
    };
    let tool_row = |tool: &&Weight| {
        let mut row = row(escape::clipped(&tool.name, NAME_WIDTH), tool);
        row.extend([split_bar(tool, heaviest), format!("{}:{}", tool.file, tool.line)]);
        row
    };
    let (listed, others) = tools.split_at(top.min(tools.len()));
    let mut rows: Vec<_> = instructions.iter().chain(listed).map(tool_row).collect();
    if has_total {
        rows.extend(
            (!others.is_empty()).then(|| row(format!("{} more", thousands(others.len())), &Weight::sum(others))),
        );
        rows.push(row("total".to_owned(), &Weight::sum(&[tools, &instructions].concat())));
    }
    let mut columns = vec![Column::Text("tool")];
    columns.extend(["tokens", "prose", "structure", "after fix"].map(Column::Number));
    columns.push(Column::Bar("█ prose ░ structure"));
    columns.extend((inventory.files > 1).then_some(Column::Text("file")));
    page.table(&columns, &rows, has_total);
}

fn split_bar(tool: &Weight, heaviest: usize) -> String {
    let cells = |tokens: usize| (tokens * BAR_WIDTH + heaviest / 2) / heaviest.max(1);
    let (prose, whole) = (cells(tool.prose), cells(tool.tokens).max(1));
    format!("{}{}", paint(ACCENT, "█".repeat(prose)), paint(DIM, "░".repeat(whole - prose)))
}

/// How many tools were counted and how, then the entries and each kind of file that were not.
pub(super) fn coverage(inventory: &Inventory, is_verbose: bool) -> Vec<String> {
    let Inventory { counter, tools, deferred, files, skipped, .. } = inventory;
    let deferred =
        if *deferred > 0 { format!(", and left out {}", counted(*deferred, "deferred tool")) } else { String::new() };
    let mut lines = vec![format!(
        "Counted {} in {} ({}){deferred}.",
        counted(tools.len(), "tool"),
        counted(*files, "file"),
        counter.label()
    )];
    let named = if is_verbose { usize::MAX } else { NAMED_FILES };
    if let tokens @ 1.. = Weight::sum(&inventory.instructions).tokens {
        lines.push(format!("Counted {} of server instructions with the tools.", counted(tokens, "token")));
    }
    if inventory.counted_as_json > 0 {
        let entries = counted(inventory.counted_as_json, "tool");
        lines.push(format!("Counted {entries} as plain JSON: free-text tools, namespaces or faulty definitions."));
    }
    for (files, noun, cause) in [
        (&skipped.entries, "tool list item", "that cannot be counted, such as a built-in tool or a cache point"),
        (&skipped.unreadable, "file", "that could not be read"),
        (&skipped.without_tools, "file", "without tools"),
        (&skipped.excluded, "path", "excluded by a pattern"),
        (&skipped.ignored, "path", "ignored by git, vendored or linked"),
    ] {
        lines.extend(
            (!files.is_empty())
                .then(|| format!("Skipped {} {cause}: {}.", counted(files.len(), noun), list(files, named))),
        );
    }
    if !skipped.by_extension.is_empty() {
        let total = skipped.by_extension.values().map(Vec::len).sum();
        let kinds = skipped.by_extension.iter().map(|(extension, files)| {
            let kind = if extension.is_empty() { "with none".to_owned() } else { format!(".{extension}") };
            let names =
                if is_verbose || total <= NAMED_FILES { format!(" ({})", files.join(", ")) } else { String::new() };
            format!("{} {kind}{names}", thousands(files.len()))
        });
        lines.push(format!(
            "Skipped {} by extension: {}.",
            counted(total, "file"),
            kinds.collect::<Vec<_>>().join(", ")
        ));
    }
    lines
}

fn list(names: &[String], most: usize) -> String {
    match names.split_at_checked(most) {
        Some((named, others @ [_, ..])) => {
            format!("{} and {} more (-v names them)", named.join(", "), thousands(others.len()))
        }
        _ => names.join(", "),
    }
}

/// What the reader should know before trusting the figures or fixing the tools.
pub(super) fn warnings(inventory: &Inventory) -> Vec<String> {
    let cache = inventory.cache_minimum_lost().map(|minimum| {
        format!(
            "--fix takes the tools under the {} tokens that {} caches at least; they are then cached only with what follows them",
            thousands(minimum),
            inventory.counter.model().name
        )
    });
    let examples = (inventory.with_uncounted_examples > 0).then(|| {
        let tools = counted(inventory.with_uncounted_examples, "tool");
        format!("the input_examples of {tools} are not counted; Anthropic bills them, and a Claude --model counts them")
    });
    inventory.counter.fallback_note().into_iter().chain(examples).chain(cache).collect()
}

pub(super) fn write_warnings(page: &mut Page, inventory: &Inventory) {
    warnings(inventory).iter().for_each(|warning| page.labelled(CAUTION, "warning", warning));
}

pub(super) fn signed(gain: i64) -> String {
    format!("{}{}", if gain > 0 { "+" } else { "" }, thousands(gain))
}

pub(super) fn changes_summary(changes: &Changes) -> String {
    match changes.tools.len() {
        0 => format!("No tool's count has changed since {}.", changes.since),
        tools => {
            let noun = if changes.gain().abs() == 1 { "token" } else { "tokens" };
            format!("Since {}: {} {noun} in {}.", changes.since, signed(changes.gain()), counted(tools, "tool"))
        }
    }
}

/// The `top` largest changes, gains first.
pub(super) fn write_changes(page: &mut Page, changes: &Changes, top: usize) {
    page.gap();
    page.line(&changes_summary(changes));
    let mut listed: Vec<_> = changes.tools.iter().collect();
    listed.sort_by_key(|change| -change.gain().abs());
    let others = listed.split_off(top.min(listed.len()));
    listed.sort_by_key(|change| -change.gain());
    let rows = listed.iter().map(|change| {
        let count = |tokens: Option<usize>, missing: &str| tokens.map_or_else(|| missing.to_owned(), thousands);
        let name = escape::clipped(&change.name, NAME_WIDTH);
        vec![name, count(change.before, "new"), count(change.now, "removed"), signed(change.gain())]
    });
    let mut rows: Vec<_> = rows.collect();
    if !others.is_empty() {
        let gain = signed(others.iter().map(|change| change.gain()).sum());
        rows.push(vec![format!("{} more", thousands(others.len())), String::new(), String::new(), gain]);
    }
    if !rows.is_empty() {
        page.table(
            &[Column::Text("tool"), Column::Number("before"), Column::Number("now"), Column::Number("change")],
            &rows,
            false,
        );
    }
}

/// The members that both commands' JSON has.
pub(super) fn inventory_json(inventory: &Inventory, changes: Option<&Changes>) -> Value {
    let Inventory { counter, tools, skipped, .. } = inventory;
    let tool = |tool: &Weight| {
        let Weight { name, file, line, tokens, prose, after_fix, .. } = tool;
        json!({
            "name": name, "file": file, "line": line,
            "tokens": tokens, "prose": prose, "structure": tool.structure(), "after_fix": after_fix,
        })
    };
    let change =
        |tool: &WeightChange| json!({"name": tool.name, "before": tool.before, "now": tool.now, "change": tool.gain()});
    let since = changes.map(|changes| {
        let tools = Value::from_iter(changes.tools.iter().map(change));
        json!({"revision": changes.since, "change": changes.gain(), "tools": tools})
    });
    json!({
        "count": counter.label(),
        "model": Some(&counter.model().name).filter(|name| !name.is_empty()),
        "estimated": !counter.is_exact(),
        "files": inventory.files,
        "tool_count": tools.len(),
        "instruction_tokens": Weight::sum(&inventory.instructions).tokens,
        "deferred_tool_count": inventory.deferred,
        "counted_as_json": inventory.counted_as_json,
        "calls": inventory.calls().len(),
        "skipped": {
            "unreadable": skipped.unreadable,
            "without_tools": skipped.without_tools,
            "excluded": skipped.excluded,
            "ignored": skipped.ignored,
            "by_extension": skipped.by_extension,
            "entries": skipped.entries,
        },
        "warnings": warnings(inventory),
        "since": since,
        "tools": Value::from_iter(tools.iter().map(tool)),
    })
}
