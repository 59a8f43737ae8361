//! From a syntax tree to an outline. Nothing here recurses, so no nesting can overflow the stack.

use std::ops::Range;

use tree_sitter::{Node, Parser};

use super::language::Language;
use super::literal::{Kind, Literal, Piece};
use super::outline::{Block, Outline, Role};
use super::quoting::Quoting;

/// The error is the offset at which the text stops making sense.
pub(crate) fn scan(text: &str, language: Language) -> Result<Outline, usize> {
    let mut parser = Parser::new();
    let tree = parser.set_language(&language.grammar()).ok().and_then(|()| parser.parse(text, None)).ok_or(0_usize)?;
    let root = tree.root_node();
    if root.has_error() {
        let faulty = std::iter::successors(Some(root), |node| node.children(&mut node.walk()).find(Node::has_error));
        return Err(faulty.last().map_or(0, |node| node.start_byte()));
    }
    let file = Block { role: Role::Group, span: 0..text.len(), name: 0..0, parent: None };
    let mut scanner = Scanner { text, language, outline: Outline { blocks: vec![file], ..Outline::default() } };
    let mut waiting = vec![(root, "", 0)];
    while let Some((node, parent, block)) = waiting.pop() {
        let block = scanner.enter(node, parent, block);
        waiting.extend(scanner.read(node, parent, block).into_iter().rev().map(|child| (child, node.kind(), block)));
    }
    Ok(scanner.outline)
}

struct Scanner<'t> {
    text: &'t str,
    language: Language,
    outline: Outline,
}

impl Scanner<'_> {
    /// The block that holds the node's children.
    fn enter(&mut self, node: Node<'_>, parent: &str, block: usize) -> usize {
        let field = |name| node.child_by_field_name(name);
        let (role, name) = match node.kind() {
            "function_definition" | "class_definition" if parent == "decorated_definition" => return block,
            "decorated_definition" => {
                (Role::Definition, field("definition").and_then(|inner| inner.child_by_field_name("name")))
            }
            "function_definition"
            | "class_definition"
            | "function_declaration"
            | "class_declaration"
            | "method_definition"
            | "public_field_definition"
            | "variable_declarator" => (Role::Definition, field("name")),
            "assignment" | "type_alias_statement" => (Role::Definition, field("left")),
            "typed_parameter" | "typed_default_parameter" | "default_parameter" | "keyword_argument" | "pair" => {
                (Role::Member, node.named_child(0))
            }
            "shorthand_property_identifier" => (Role::Member, Some(node)),
            "argument_list" | "arguments" | "dictionary" | "object" | "list" | "array" => (Role::Group, None),
            _ => return block,
        };
        let name = name.map_or_else(|| self.word_before(node), |name| self.without_quotes(name));
        self.outline.blocks.push(Block { role, span: node.byte_range(), name, parent: Some(block) });
        self.outline.blocks.len() - 1
    }

    fn word_before(&self, node: Node<'_>) -> Range<usize> {
        self.text[..node.start_byte()].trim_end_matches(char::is_alphanumeric).len()..node.start_byte()
    }

    fn without_quotes(&self, name: Node<'_>) -> Range<usize> {
        self.string(name).map_or(name.byte_range(), |piece| piece.body)
    }

    /// Takes note of the node, and returns what is still to be read of it.
    fn read<'n>(&mut self, node: Node<'n>, parent: &str, block: usize) -> Vec<Node<'n>> {
        let is_name = self.outline.blocks[block].name == self.without_quotes(node);
        match node.kind() {
            "identifier" | "property_identifier" | "string" if is_name => {}
            "identifier" | "property_identifier" | "shorthand_property_identifier" => {
                self.outline.mentions.push(node.byte_range());
            }
            "string" | "template_string" => {
                let is_statement = matches!(parent, "expression_statement" | "block" | "module");
                let is_docstring = is_statement && self.language == Language::Python;
                return self.read_sum(node, if is_docstring { Kind::Docstring } else { Kind::Plain }, block);
            }
            _ if is_sum(node) => return self.read_sum(node, Kind::Plain, block),
            _ => match self.joined(node) {
                Some((pieces, glue)) => self.add(Kind::Plain, block, pieces, glue),
                None => return children(node),
            },
        }
        Vec::new()
    }

    /// Each run of strings is one literal. Returns the other terms.
    fn read_sum<'n>(&mut self, sum: Node<'n>, kind: Kind, block: usize) -> Vec<Node<'n>> {
        let (mut waiting, mut run, mut others) = (vec![sum], Vec::new(), Vec::new());
        while let Some(term) = waiting.pop() {
            match self.string(term) {
                _ if is_sum(term) => waiting.extend(children(term).into_iter().rev()),
                Some(piece) if substitutions(term).is_empty() => run.push(piece),
                template => {
                    self.add(kind, block, std::mem::take(&mut run), String::new());
                    match template {
                        Some(template) => others.extend(self.read_template(term, &template, block)),
                        None => others.extend(Some(term).filter(|term| term.kind() != "string")),
                    }
                }
            }
        }
        self.add(kind, block, run, String::new());
        others
    }

    fn read_template<'n>(&mut self, node: Node<'n>, template: &Piece, block: usize) -> Vec<Node<'n>> {
        let holes = substitutions(node);
        let starts = [template.body.start].into_iter().chain(holes.iter().map(Node::end_byte));
        let ends = holes.iter().map(Node::start_byte).chain([template.body.end]);
        for (start, end) in starts.zip(ends) {
            self.add(Kind::Fragment, block, vec![Piece { body: start..end, ..template.clone() }], String::new());
        }
        holes
    }

    /// The strings and the glue of `["a", "b"].join(" ")` or `" ".join(["a", "b"])`.
    fn joined(&self, call: Node<'_>) -> Option<(Vec<Piece>, String)> {
        let [object, method] = children(call.child_by_field_name("function")?)[..] else { return None };
        let [argument] = children(call.child_by_field_name("arguments")?)[..] else { return None };
        let (list, glue) = if self.language == Language::Python { (argument, object) } else { (object, argument) };
        if &self.text[method.byte_range()] != "join" || !matches!(list.kind(), "array" | "list" | "tuple") {
            return None;
        }
        let fixed = |node| self.string(node).filter(|_| substitutions(node).is_empty());
        Some((children(list).into_iter().map(fixed).collect::<Option<_>>()?, fixed(glue)?.value(self.text)))
    }

    fn string(&self, node: Node<'_>) -> Option<Piece> {
        let span = matches!(node.kind(), "string" | "template_string").then(|| node.byte_range())?;
        let (quoting, opening) = Quoting::of(&self.text[span.clone()], self.language)?;
        Some(Piece { body: span.start + opening..span.end - quoting.delimiter.len(), span, quoting })
    }

    fn add(&mut self, kind: Kind, block: usize, pieces: Vec<Piece>, glue: String) {
        self.outline.literals.extend(Literal::new(self.text, kind, block, pieces, glue));
    }
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

fn is_sum(node: Node<'_>) -> bool {
    let is_plus = || node.child_by_field_name("operator").is_some_and(|operator| operator.kind() == "+");
    node.kind() == "concatenated_string"
        || (matches!(node.kind(), "binary_operator" | "binary_expression") && is_plus())
}

fn substitutions(string: Node<'_>) -> Vec<Node<'_>> {
    children(string)
        .into_iter()
        .filter(|child| matches!(child.kind(), "interpolation" | "template_substitution"))
        .collect()
}
