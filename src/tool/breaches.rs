//! Holding a tool against one provider limit.

use std::collections::BTreeMap;

use serde_json::Value;

use super::definition::Tool;
use super::headers;
use super::inspected::Inspected;
use super::limits::{Amount, Breach, Check, Limit};
use crate::schema::{self, Dialect, Node, Outline, Types, keywords};
use crate::text::pointer;

fn find_breaches(inspected: &Inspected<'_>, limit: &'static Limit, breaches: &mut Vec<Breach>) {
    let mut report = |pointer: String, what: String| breaches.push(Breach { limit, pointer, what });
    if let Some((pointer, what)) = in_envelope(inspected, &limit.check) {
        report(pointer.to_owned(), what);
    }
    let outline = &inspected.outline;
    match &limit.check {
        Check::FieldTypes(fields) => return check_fields(&inspected.tool, fields, report),
        Check::Headers(types) => return headers::check(outline, types, report),
        _ => {}
    }
    if let Some(what) = outline.root().and_then(|root| in_whole_schema(inspected, root, &limit.check)) {
        report(inspected.tool.schema_pointer().to_owned(), what);
    }
    for node in &outline.nodes {
        if let Some(what) = in_subschema(outline, node, &limit.check) {
            report(outline.pointer(node), what);
        }
        for (keyword, value) in node.members {
            if let Some(what) = in_keyword(node, keyword, value, &limit.check) {
                report(outline.pointer_to(node, keyword), what);
            }
        }
    }
}

fn check_fields(tool: &Tool<'_>, fields: &BTreeMap<String, Value>, mut report: impl FnMut(String, String)) {
    for (at, types) in fields {
        let Some(value) = pointer::get(tool.value(), at) else { continue };
        if Types::named(types).is_some_and(|types| !types.overlaps(Types::of(value))) {
            let key = pointer::last(at).unwrap_or_default();
            report(at.clone(), format!("{} as `{key}`", Types::phrase(value)));
        }
    }
}

fn in_envelope(inspected: &Inspected<'_>, check: &Check) -> Option<(&'static str, String)> {
    let tool: &Tool<'_> = &inspected.tool;
    let name = tool.name();
    match check {
        Check::NamePunctuation(allowed) => {
            Some(("/name", format!("a name with {:?}", foreign_character(name, allowed)?)))
        }
        Check::NameStartsWithLetter if !starts_with_letter(name) => {
            Some(("/name", "a name that starts with neither a letter nor `_`".to_owned()))
        }
        Check::NameLength(most) if name.chars().count() > *most => {
            Some(("/name", format!("a name of over {most} characters")))
        }
        Check::DescriptionNotEmpty if tool.description() == Some("") => {
            Some((tool.description_pointer(), "an empty description".to_owned()))
        }
        Check::DeferredNotCached if tool.is_deferred() && !tool.value()["cache_control"].is_null() => {
            Some(("/cache_control", "`cache_control` on a deferred tool".to_owned()))
        }
        Check::InputExamplesValid => {
            let verdicts = schema::accepts(&inspected.outline, tool.value()["input_examples"].as_array()?)?;
            verdicts
                .contains(&false)
                .then(|| ("/input_examples", "an input example that the schema rejects".to_owned()))
        }
        _ => None,
    }
}

fn in_whole_schema(inspected: &Inspected<'_>, root: &Node<'_>, check: &Check) -> Option<String> {
    let outline = &inspected.outline;
    let is_object = root.text("type").is_some_and(|name| name.eq_ignore_ascii_case("object"));
    match check {
        Check::RootIsObject if !is_object => Some("a root without `\"type\": \"object\"`".to_owned()),
        Check::RootHasProperties if is_object && !root.has("properties") => {
            Some("a root without `properties`".to_owned())
        }
        Check::ValidAs2020 if !inspected.reads_as_2020() => {
            schema::check_validity(outline, Dialect::Draft2020, false).err()?;
            Some("a schema that is not valid under draft 2020-12".to_owned())
        }
        Check::NoRecursion if outline.is_recursive() => Some("a recursive schema".to_owned()),
        Check::Most(amount) if amount.measure(outline) > amount.most() => Some(format!("a schema with over {amount}")),
        _ => None,
    }
}

fn in_subschema(outline: &Outline<'_>, node: &Node<'_>, check: &Check) -> Option<String> {
    let what = match check {
        Check::PropertyNames { punctuation, length, letter_first } if node.keyword == "properties" => {
            match foreign_character(node.name, punctuation) {
                Some(character) => return Some(format!("a parameter name with {character:?}")),
                None if node.name.len() > *length => {
                    return Some(format!("a parameter name of over {length} characters"));
                }
                None if *letter_first && !starts_with_letter(node.name) => {
                    "a parameter name that starts with neither a letter nor `_`"
                }
                None => return None,
            }
        }
        Check::ArraysHaveItems if node.declares(Types::ARRAY) && !node.has("items") => "an array without `items`",
        Check::ObjectsClosed
            if (node.declares(Types::OBJECT) || node.has("properties"))
                && node.get("additionalProperties") != Some(&Value::Bool(false)) =>
        {
            "an object without `\"additionalProperties\": false`"
        }
        Check::AllPropertiesRequired if node.required == Some(false) => "a property that is not in `required`",
        Check::NoRefSiblings
            if node.has("$ref") && node.keywords().any(|k| k != "$ref" && !keywords::is_definitions(k)) =>
        {
            "a `$ref` with other keywords beside it"
        }
        Check::NotInAllOf(refused) if outline.shares_all_of(node) => {
            return Some(format!("`{}` in an `allOf` of several branches", refused.iter().find(|key| node.has(key))?));
        }
        Check::Typed if describes_a_value(node) && !node.keywords().any(tells_type) => "a schema without `type`",
        _ => return None,
    };
    Some(what.to_owned())
}

fn in_keyword(node: &Node<'_>, keyword: &str, value: &Value, check: &Check) -> Option<String> {
    let lists = |names: &[String], name: &str| names.iter().any(|listed| listed == name);
    let what = match (check, keyword, value) {
        (Check::NotAtRoot(refused), ..) if node.is_root() && lists(refused, keyword) => {
            format!("`{keyword}` at the root")
        }
        (Check::NotBesideAnyOf(refused), ..) if node.has("anyOf") && lists(refused, keyword) => {
            format!("`{keyword}` beside `anyOf`")
        }
        (Check::Typed, "items", Value::Bool(true)) => "a schema without `type`".to_owned(),
        (Check::Typed, "properties", Value::Object(properties)) if properties.values().any(|schema| schema == true) => {
            "a schema without `type`".to_owned()
        }
        (Check::OnlyKeywords(allowed), ..) if !lists(allowed, keyword) => format!("`{keyword}`"),
        (Check::NoKeywords(refused), ..) if lists(refused, keyword) => format!("`{keyword}`"),
        (Check::OnlyFormats(allowed), "format", Value::String(format))
            if node.declares(Types::STRING) && !lists(allowed, format) =>
        {
            format!("the format `{format}`")
        }
        (Check::NoTypeLists, "type", Value::Array(_)) => "a list of types".to_owned(),
        (Check::PropertiesNotEmpty, "properties", Value::Object(properties)) if properties.is_empty() => {
            "an empty `properties`".to_owned()
        }
        (Check::EnumsOfStrings, "enum", Value::Array(values)) if !values.iter().all(Value::is_string) => {
            "an enum value that is not a string".to_owned()
        }
        (Check::NoEmptyEnumValue, "enum", Value::Array(values)) if values.iter().any(|value| value == "") => {
            "an empty string in an enum".to_owned()
        }
        (Check::EnumsOfScalars, "enum", Value::Array(values))
            if values.iter().any(|v| v.is_object() || v.is_array()) =>
        {
            "an enum value that is an object or an array".to_owned()
        }
        (Check::LongEnums { values: most, characters }, "enum", Value::Array(values))
            if values.len() > *most && string_characters(values) > *characters =>
        {
            format!("an enum of over {most} values and {characters} characters")
        }
        (Check::MinItemsUpTo(most), "minItems", count) if count.as_u64()? > *most => format!("`minItems` above {most}"),
        (Check::SimplePatterns, "pattern", Value::String(pattern)) if !is_simple_pattern(pattern) => {
            "a pattern with a back reference, lookaround or word boundary".to_owned()
        }
        (Check::NoUnicodeProperties, "pattern", Value::String(pattern)) if has_unicode_property(pattern) => {
            r"a pattern with `\p` or `\P`".to_owned()
        }
        (Check::NoUnicodeProperties, "patternProperties", Value::Object(patterns))
            if patterns.keys().any(|pattern| has_unicode_property(pattern)) =>
        {
            r"a pattern with `\p` or `\P`".to_owned()
        }
        _ => return None,
    };
    Some(what)
}

impl Amount {
    pub fn most(self) -> usize {
        self.parts().0
    }

    /// How much of it one tool's schema has.
    pub fn measure(self, outline: &Outline<'_>) -> usize {
        let nodes = outline.nodes.iter();
        let properties = nodes.clone().filter(|node| node.keyword == "properties");
        let enums = nodes.clone().filter_map(|node| node.get("enum")?.as_array());
        match self {
            Self::Tools(_) => 1,
            Self::Properties(_) => properties.count(),
            Self::OptionalParameters(_) => properties.filter(|node| node.required == Some(false)).count(),
            Self::UnionParameters(_) => {
                properties.filter(|node| node.has("anyOf") || node.get("type").is_some_and(Value::is_array)).count()
            }
            Self::NestingLevels(_) => nodes.map(|node| outline.nesting_level(node)).max().unwrap_or(0),
            Self::EnumValues(_) => enums.map(Vec::len).sum(),
            Self::Characters(_) => {
                let named = nodes.clone().filter(|node| node.keyword == "properties" || node.is_definition());
                named.map(|node| node.name.chars().count()).sum::<usize>()
                    + enums.map(string_characters).sum::<usize>()
                    + string_characters(nodes.filter_map(|node| node.get("const")))
            }
        }
    }

    fn parts(self) -> (usize, &'static str) {
        match self {
            Self::Tools(most) => (most, "tools"),
            Self::Properties(most) => (most, "properties"),
            Self::OptionalParameters(most) => (most, "optional parameters"),
            Self::UnionParameters(most) => (most, "parameters of union type"),
            Self::NestingLevels(most) => (most, "levels of nesting"),
            Self::EnumValues(most) => (most, "enum values"),
            Self::Characters(most) => (most, "characters of names and values"),
        }
    }
}

impl std::fmt::Display for Amount {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (most, noun) = self.parts();
        write!(f, "{most} {noun}")
    }
}

/// Other subschemas, such as a branch of `allOf`, only add to what their parent says.
fn describes_a_value(node: &Node<'_>) -> bool {
    matches!(node.keyword, "properties" | "items" | "prefixItems" | "anyOf") || node.is_definition()
}

fn tells_type(keyword: &str) -> bool {
    matches!(keyword, "type" | "$ref" | "enum" | "const") || keywords::is_combinator(keyword)
}

fn foreign_character(name: &str, punctuation: &str) -> Option<char> {
    name.chars().find(|c| !c.is_ascii_alphanumeric() && !punctuation.contains(*c))
}

fn starts_with_letter(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
}

fn string_characters<'a>(values: impl IntoIterator<Item = &'a Value>) -> usize {
    values.into_iter().filter_map(Value::as_str).map(|text| text.chars().count()).sum()
}

fn has_unicode_property(pattern: &str) -> bool {
    pattern.split(r"\\").any(|part| part.contains(r"\p") || part.contains(r"\P"))
}

fn is_simple_pattern(pattern: &str) -> bool {
    let unescaped = pattern.replace(r"\\", "").replace(r"\(", "");
    let has_lookaround = ["(?=", "(?!", "(?<=", "(?<!"].iter().any(|opening| unescaped.contains(opening));
    !has_lookaround
        && !unescaped.split('\\').skip(1).any(|rest| rest.starts_with(|c| matches!(c, 'b' | 'B' | 'k' | '1'..='9')))
}

impl Inspected<'_> {
    pub fn breaches(&self) -> &[Breach] {
        self.breaches.get_or_init(|| {
            let mut found = Vec::new();
            self.limits.iter().for_each(|limit| find_breaches(self, limit, &mut found));
            found
        })
    }
}
