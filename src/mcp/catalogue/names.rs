//! Telling apart the tools, or the prompts, that several servers call the same.

use std::collections::{HashMap, HashSet};

pub(super) const SEPARATOR: &str = "__";

pub(super) fn prefixed(server: &str, name: &str) -> String {
    // Providers take few other characters in a tool's name.
    format!("{}{SEPARATOR}{name}", server.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_"))
}

/// A name, once given, never changes and never passes to another server's tool: users approve tools by name.
#[derive(Default)]
pub(in crate::mcp) struct Names {
    /// By the server's name and the tool's own.
    given: HashMap<(String, String), String>,
    taken: HashSet<String>,
}

impl Names {
    pub fn reserving(names: &[&str]) -> Self {
        Self { taken: names.iter().map(|&name| name.to_owned()).collect(), ..Self::default() }
    }

    /// The name to show for each pair of a server and a name of its own.
    pub fn assign(&mut self, owned: &[(&str, &str)]) -> Vec<String> {
        let mut servers: HashMap<&str, HashSet<&str>> = HashMap::new();
        owned.iter().for_each(|&(server, name)| _ = servers.entry(name).or_default().insert(server));
        let key = |&(server, name): &(&str, &str)| (server.to_owned(), name.to_owned());
        for pair @ (_, name) in owned {
            if servers[name].len() == 1 && !self.given.contains_key(&key(pair)) && self.taken.insert((*name).to_owned())
            {
                self.given.insert(key(pair), (*name).to_owned());
            }
        }
        let shown = |pair @ &(server, name): &(&str, &str)| {
            let free_name = || {
                let mut shown = prefixed(server, name);
                while !self.taken.insert(shown.clone()) {
                    shown.push('_');
                }
                shown
            };
            self.given.entry(key(pair)).or_insert_with(free_name).clone()
        };
        owned.iter().map(shown).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_clashing_names_get_a_prefix_and_none_ever_moves() {
        let mut names = Names::reserving(&["call_tool"]);
        let first = [("a", "x"), ("my b", "x"), ("a", "y"), ("a", "call_tool"), ("my b", "a__x")];
        assert_eq!(names.assign(&first), ["a__x_", "my_b__x", "y", "a__call_tool", "a__x"]);
        assert_eq!(names.assign(&[("my b", "y"), ("a", "x")]), ["my_b__y", "a__x_"]);
    }
}
