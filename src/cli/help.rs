//! The first page of `--help`, which lists the commands in groups. clap alone knows only one group.

use std::fmt::Write;

use clap::Command;

/// The linter comes first.
const GROUPS: &[(&str, &[&str])] = &[
    ("Lint and fix tool definitions", &["check", "rewrite", "rule"]),
    ("Measure", &["tokens", "budget", "eval", "audit"]),
    ("Work with MCP servers", &["pull", "proxy"]),
    ("Send less from a running agent", &["trim", "select", "enrich", "registry"]),
    ("Set up", &["completions"]),
];

pub(super) fn with_groups(definition: Command) -> Command {
    let (heading, literal) = (definition.get_styles().get_header(), definition.get_styles().get_literal());
    let width = definition.get_subcommands().map(|command| command.get_name().len()).max().unwrap_or_default();
    let mut groups = String::new();
    for (title, names) in GROUPS {
        let _ = writeln!(groups, "{heading}{title}:{heading:#}");
        // A build can lack a command.
        for command in names.iter().filter_map(|name| definition.find_subcommand(name)) {
            let (name, about) = (command.get_name(), command.get_about().cloned().unwrap_or_default());
            let _ = writeln!(groups, "  {literal}{name:width$}{literal:#}  {about}");
        }
        groups.push('\n');
    }
    let template = ["{about-with-newline}\n{usage-heading} {usage}\n\n", &groups, "{all-args}{after-help}"].concat();
    // clap itself lists any command that has no group.
    let hide_if_grouped = |command: Command| {
        let is_grouped = GROUPS.iter().any(|(_, names)| names.contains(&command.get_name()));
        if is_grouped { command.hide(true) } else { command }
    };
    definition.help_template(template).mut_subcommands(hide_if_grouped)
}
