//! The layout that `docs/architecture.md` describes: a folder imports only from those above it, and files form no circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Item, UseTree};

/// A path from the crate's root, such as `["lint", "engine"]`.
type Module = Vec<String>;
type Imports = BTreeMap<Module, BTreeSet<Module>>;

/// The paths that a file names, outside its tests.
#[derive(Default)]
struct Paths(Vec<Module>);

impl Paths {
    fn add_tree(&mut self, mut path: Module, tree: &UseTree) {
        match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                self.add_tree(path, &step.tree);
            }
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.add_tree(path.clone(), tree)),
            UseTree::Name(syn::UseName { ident }) | UseTree::Rename(syn::UseRename { ident, .. }) => {
                self.0.push([path, vec![ident.to_string()]].concat());
            }
            UseTree::Glob(_) => self.0.push(path),
        }
    }
}

impl Visit<'_> for Paths {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Use(import) => self.add_tree(Module::new(), &import.tree),
            Item::Mod(module) if module.ident == "tests" => {}
            _ => visit::visit_item(self, item),
        }
    }

    /// `pub(in crate::prose)` imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        // A single word is a local name.
        if path.segments.len() > 1 {
            self.0.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }
}

/// For each file, given as its path below `src` and its text, the other files that it names.
fn imports(files: &[(String, String)]) -> Imports {
    let module = |path: &str| -> Module {
        path.trim_end_matches(".rs").split('/').filter(|step| !["mod", "lib"].contains(step)).map(Into::into).collect()
    };
    let modules: BTreeSet<_> = files.iter().map(|(path, _)| module(path)).collect();
    let target = |from: &Module, path: &Module| {
        let mut at = from.clone();
        for step in path {
            match step.as_str() {
                "crate" => at.clear(),
                "super" => drop(at.pop()),
                "self" => {}
                _ if modules.contains(&[&at[..], std::slice::from_ref(step)].concat()) => at.push(step.clone()),
                _ => break,
            }
        }
        at
    };
    let of_file = |(path, text): &(String, String)| {
        let (from, mut paths) = (module(path), Paths::default());
        paths.visit_file(&syn::parse_file(text).unwrap());
        let targets = paths.0.iter().map(|path| target(&from, path)).filter(|to| *to != from).collect();
        (from, targets)
    };
    files.iter().map(of_file).filter(|(from, _)| !from.iter().any(|step| step == "tests")).collect()
}

fn out_of_order(imports: &Imports, order: &[&str]) -> Vec<String> {
    // The crate's root comes after every folder.
    let rank = |module: &Module| {
        let listed = |top| order.iter().position(|name| name == top);
        module.first().map_or(order.len(), |top| listed(top).unwrap_or_else(|| panic!("`{top}` is not in the table")))
    };
    let pairs = imports.iter().flat_map(|(from, targets)| targets.iter().map(move |to| (from, to)));
    let wrong = pairs.filter(|(from, to)| rank(to) > rank(from));
    wrong.map(|(from, to)| format!("{} imports {}", from.join("::"), to.join("::"))).collect()
}

/// Peeling off the files that import none of the others, or that none imports, leaves the circles.
fn in_circles(mut imports: Imports) -> Vec<String> {
    loop {
        let left = imports.clone();
        imports.retain(|file, targets| {
            targets.iter().any(|to| left.contains_key(to)) && left.values().any(|targets| targets.contains(file))
        });
        if imports.len() == left.len() {
            return imports.keys().map(|file| file.join("::")).collect();
        }
    }
}

#[test]
fn the_source_keeps_the_documented_order_and_has_no_circle() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let paths = ignore::Walk::new(&root).map(|entry| entry.unwrap().into_path());
    let read = |path: std::path::PathBuf| {
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        (name.ends_with(".rs") && name != "main.rs").then(|| (name, fs::read_to_string(&path).unwrap()))
    };
    let imports = imports(&paths.filter_map(read).collect::<Vec<_>>());
    let rows = include_str!("../docs/architecture.md").lines().filter_map(|line| line.strip_prefix("| `src/"));
    let order: Vec<_> = rows.filter_map(|row| row.split(['/', '.']).next()).collect();
    assert!(imports.len() > order.len() && order.len() > 1, "the source or the table was not found");
    assert_eq!(out_of_order(&imports, &order), [""; 0]);
    assert_eq!(in_circles(imports), [""; 0]);
}

#[test]
fn an_import_from_below_and_a_circle_through_a_parent_are_found() {
    let files = [
        ("text/mod.rs", "mod lines; mod words; pub use lines::Line; pub struct Text;"),
        ("text/lines.rs", "use super::{Text, words::Word};"),
        ("text/words.rs", "pub(super) fn count() { crate::cli::print() }"),
        ("cli.rs", "mod tests { use crate::text::Text; }"),
    ];
    let imports = imports(&files.map(|(path, text)| (path.to_owned(), text.to_owned())));
    assert_eq!(out_of_order(&imports, &["text", "cli"]), ["text::words imports cli"]);
    assert_eq!(in_circles(imports), ["text", "text::lines"]);
}
