//! The drafts of JSON Schema, and where they disagree.

use serde_json::Value;

use super::keywords;
use super::node::Node;
use super::outline::Outline;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Dialect {
    Unknown,
    Draft4,
    Draft6,
    Draft7,
    Draft2019,
    /// What a schema without `$schema` is read as.
    Draft2020,
}

impl Dialect {
    pub fn named(uri: &Value) -> Self {
        let address = uri.as_str().and_then(|uri| uri.split_once("://json-schema.org/"));
        match address.map(|(_, path)| path.trim_end_matches('#')) {
            Some("draft-04/schema") => Self::Draft4,
            Some("draft-06/schema") => Self::Draft6,
            Some("draft-07/schema") => Self::Draft7,
            Some("draft/2019-09/schema") => Self::Draft2019,
            Some("draft/2020-12/schema") => Self::Draft2020,
            _ => Self::Unknown,
        }
    }

    pub fn of(outline: &Outline<'_>) -> Self {
        outline.root().and_then(|root| root.get("$schema")).map_or(Self::Draft2020, Self::named)
    }

    /// Before 2019-09, whatever stands beside a `$ref` is ignored.
    pub fn allows_ref_siblings(self) -> bool {
        self >= Self::Draft2019
    }

    /// The first thing in these nodes that 2020-12 would read otherwise than this dialect does.
    pub fn difference_from_2020<'n, 'a: 'n>(
        self,
        outline: &Outline<'a>,
        nodes: impl IntoIterator<Item = &'n Node<'a>>,
    ) -> Option<String> {
        match self {
            Self::Draft2020 => None,
            Self::Unknown => Some("the dialect is unknown".to_owned()),
            _ if outline.references().leave_the_outline() => {
                Some("a reference leads outside the subschemas".to_owned())
            }
            _ => nodes.into_iter().find_map(|node| {
                let (keyword, _) = node.members.iter().find(|(keyword, value)| self.differs(node, keyword, value))?;
                Some(format!("`{keyword}` would mean something else under 2020-12"))
            }),
        }
    }

    fn differs(self, node: &Node<'_>, keyword: &str, value: &Value) -> bool {
        match keyword {
            "items" => value.is_array(),
            "exclusiveMinimum" | "exclusiveMaximum" => value.is_boolean(),
            "deprecated" | "readOnly" | "writeOnly" => !value.is_boolean(),
            "$ref" => {
                let decides = |sibling| keywords::holds(sibling).is_some() && !is_inert(sibling);
                !self.allows_ref_siblings() && node.keywords().any(decides)
            }
            "$id" => self == Self::Draft4 || value.as_str().is_none_or(|id| id.trim_end_matches('#').contains('#')),
            "id" => self == Self::Draft4,
            "const" | "contains" | "propertyNames" if self < Self::Draft6 => true,
            "if" | "then" | "else" => self < Self::Draft7,
            "dependentRequired"
            | "dependentSchemas"
            | "unevaluatedProperties"
            | "minContains"
            | "maxContains"
            | "$anchor" => self < Self::Draft2019,
            // 2020-12 made `contains` count towards it.
            "unevaluatedItems" => true,
            "dependencies" | "prefixItems" | "$dynamicRef" | "$dynamicAnchor" | "$recursiveRef"
            | "$recursiveAnchor" => true,
            _ => false,
        }
    }
}

fn is_inert(keyword: &str) -> bool {
    keywords::is_annotation(keyword) || keywords::is_definitions(keyword) || matches!(keyword, "$ref" | "$schema")
}
