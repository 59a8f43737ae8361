//! Which heading, lead-in or item a line stands under.

use std::cmp::Ordering;

/// Lists nested deeper than this are read as flat.
const MAX_NESTING: usize = 8;

/// How a line is set off from the text around it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Marker {
    None,
    Bullet,
    Number,
    Fence,
}

#[derive(Clone, Copy)]
pub(super) struct Line {
    pub indent: usize,
    pub marker: Marker,
    pub follows_blank: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Tag,
    Heading,
    Item,
    LeadIn,
}

/// How a line stands to an earlier one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Nesting {
    Indented,
    Flush(Marker),
}

struct Scope {
    sentence: usize,
    role: Role,
    line: Line,
    /// How the first line under a lead-in was set off. The others must follow suit.
    first: Option<Nesting>,
}

/// The sentences that the next line may stand under, outermost first.
#[derive(Default)]
pub(super) struct Scopes(Vec<Scope>);

impl Scopes {
    pub fn open(&mut self, sentence: usize, role: Role, line: Line) {
        self.0.push(Scope { sentence, role, line, first: None });
    }

    /// Closes the scopes that a heading or a tag leaves, and returns the tag that it stands in.
    pub fn start_section(&mut self, role: Role) -> Option<usize> {
        self.0.retain(|scope| scope.role == Role::Tag && role != Role::Tag);
        self.0.last().map(|scope| scope.sentence)
    }

    /// Closes the scopes that `line` leaves, and returns the sentence that it stands under.
    pub fn enter(&mut self, line: Line) -> Option<(usize, Role)> {
        while self.0.pop_if(|scope| !scope.takes(line)).is_some() {}
        self.0.truncate(MAX_NESTING);
        self.0.last().map(|scope| (scope.sentence, scope.role))
    }
}

impl Scope {
    fn takes(&mut self, line: Line) -> bool {
        let nesting = match line.indent.cmp(&self.line.indent) {
            _ if matches!(self.role, Role::Tag | Role::Heading) => return true,
            _ if line.marker == Marker::Fence => Nesting::Flush(Marker::Fence),
            Ordering::Greater => Nesting::Indented,
            Ordering::Equal => Nesting::Flush(line.marker),
            Ordering::Less => return false,
        };
        let is_next_item = line.marker == self.line.marker && line.marker != Marker::None;
        if nesting == Nesting::Indented {
            self.first.get_or_insert(nesting);
            return true;
        }
        if self.role == Role::Item || is_next_item {
            return false;
        }
        match self.first {
            None => self.first.replace(nesting).is_none(),
            Some(Nesting::Flush(Marker::None)) => !line.follows_blank,
            Some(first) => first == nesting,
        }
    }
}
