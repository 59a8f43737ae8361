//! A tool's descriptions, and what people call the place of each.

use super::definition::Tool;
use crate::schema::Outline;
use crate::text::pointer;

pub(crate) struct Description<'a> {
    /// From the tool.
    pub pointer: String,
    pub text: &'a str,
}

impl<'a> Tool<'a> {
    /// The tool's own, and then those in its input schema.
    pub fn descriptions(&self) -> Vec<Description<'a>> {
        let outline = Outline::new(self.schema(), self.schema_pointer());
        let own = self.description().map(|text| Description { pointer: self.description_pointer().to_owned(), text });
        let inner = outline.nodes.iter().filter_map(|node| {
            node.text("description").map(|text| Description { pointer: outline.pointer_to(node, "description"), text })
        });
        own.into_iter().chain(inner).collect()
    }
}

/// The parameter to which a place in a tool belongs, such as `filter.query`.
pub(crate) fn parameter_at(place: &str) -> Option<String> {
    let (mut names, mut steps) = (Vec::new(), pointer::tokens(place));
    while steps.any(|step| matches!(&*step, "properties" | "$defs" | "definitions")) {
        names.extend(steps.next());
    }
    (!names.is_empty()).then(|| names.join("."))
}

/// `search_issues`, or `search_issues.filter.query` for a parameter.
pub(crate) fn dotted_name(tool: &str, parameter: Option<&str>) -> String {
    parameter.map_or_else(|| tool.to_owned(), |parameter| format!("{tool}.{parameter}"))
}
