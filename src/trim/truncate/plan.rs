//! Choosing which lines, rows, members or parts of a result stay.

use super::errors;
use super::limits::{Limits, NOTE_ROOM, note};

/// Up to this many long members or parts share the room, as stdout and stderr should. More are rows by another name.
const MOST_SHARING: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ChunkKind {
    Lines,
    Rows,
    Members,
    Parts,
}

pub(super) struct Chunk<'a> {
    pub text: &'a str,
    /// Its characters, `fixed` included.
    pub size: usize,
    /// The characters that stay however it is cut: a key, a comma or a line break.
    fixed: usize,
}

impl<'a> Chunk<'a> {
    pub(super) fn new(text: &'a str, fixed: usize) -> Self {
        Self { text, size: text.chars().count(), fixed }
    }
}

pub(super) enum Fate {
    Whole,
    /// It is too long ever to stay whole, so what is inside it is cut.
    Cut(Limits),
    /// The first of a run that goes has the note for them all.
    Gone(Option<String>),
}

/// A fate for each item, such that what stays fits in the limits together with the notes.
pub(super) fn plan(items: &[Chunk], kind: ChunkKind, limits: Limits) -> Vec<Fate> {
    let brackets = if matches!(kind, ChunkKind::Rows | ChunkKind::Members) { 2 } else { 0 };
    let room = limits.total() - brackets;
    let (longest_whole, cut_size) = sizes_for_long_items(items, kind, limits, room);
    let size = |item: &Chunk| match item.size > longest_whole && cut_size >= item.fixed + NOTE_ROOM {
        true => cut_size.min(item.size),
        false => item.size,
    };
    let mut sizes: Vec<_> = items.iter().map(size).collect();
    let stays = match sizes.iter().sum::<usize>() <= room {
        true => vec![true; items.len()],
        false => choose(items, &mut sizes, kind, limits),
    };

    let mut fates = Vec::with_capacity(items.len());
    for run in stays.chunk_by(|a, b| a == b) {
        let range = fates.len()..fates.len() + run.len();
        if run[0] {
            fates.extend(range.map(|index| match sizes[index] < items[index].size {
                true => Fate::Cut(limits.scaled_to(sizes[index] - items[index].fixed)),
                false => Fate::Whole,
            }));
        } else {
            let mut note = Some(note(run.len(), kind.units(), items[range].iter().map(|item| item.size).sum()));
            fates.extend(run.iter().map(|_| Fate::Gone(note.take())));
        }
    }
    fates
}

impl ChunkKind {
    fn units(self) -> &'static str {
        match self {
            Self::Lines => "lines",
            Self::Rows => "rows",
            Self::Members => "keys",
            Self::Parts => "parts",
        }
    }
}

/// The longest item that is kept or dropped as a whole, and the size to which a longer one is cut.
fn sizes_for_long_items(items: &[Chunk], kind: ChunkKind, limits: Limits, room: usize) -> (usize, usize) {
    let share_above = |longest_whole: usize| {
        let short = || items.iter().map(|item| item.size).filter(move |&size| size <= longest_whole);
        room.saturating_sub(short().sum()) / (items.len() - short().count()).max(1)
    };
    if matches!(kind, ChunkKind::Members | ChunkKind::Parts) {
        let mut share = room / MOST_SHARING;
        // Each round passes on what the items under the share leave unused.
        while share_above(share) > share && items.iter().any(|item| item.size > share) {
            share = share_above(share);
        }
        if share_above(share) >= share {
            return (share, share);
        }
    }
    let longest_whole = limits.head.max(limits.tail);
    (longest_whole, share_above(longest_whole).max(longest_whole * 2 / 5))
}

/// Whether each item stays. The limits leave room for one note; an error that splits a gap pays for another.
fn choose(items: &[Chunk], sizes: &mut [usize], kind: ChunkKind, limits: Limits) -> Vec<bool> {
    let fitting = |sizes: &mut dyn Iterator<Item = &usize>, room: usize| {
        sizes.scan(room, |left, &size| left.checked_sub(size).map(|rest| *left = rest)).count()
    };
    let start = fitting(&mut sizes.iter(), limits.head / 2);
    let end = sizes.len() - fitting(&mut sizes[start..].iter().rev(), limits.tail);
    let mut stays: Vec<_> = (0..sizes.len()).map(|index| !(start..end).contains(&index)).collect();

    let (mut notes, mut spent) = (vec![0; sizes.len()], 0);
    for index in errors::ranked(items[start..end].iter().map(|item| item.text)).map(|index| start + index) {
        let has_neighbour = stays[index.saturating_sub(1)] || stays.get(index + 1) == Some(&true);
        let note = if has_neighbour { 0 } else { NOTE_ROOM };
        // The start and the end of the most telling line are better than none of it.
        let room = (limits.head / 2).saturating_sub(note);
        if kind == ChunkKind::Lines && spent == 0 && room >= 2 * NOTE_ROOM {
            sizes[index] = sizes[index].min(room);
        }
        if !stays[index] && spent + sizes[index] + note <= limits.head / 2 {
            (stays[index], notes[index]) = (true, note);
            spent += sizes[index] + note;
        }
    }

    let mut left = limits.head - spent - sizes[..start].iter().sum::<usize>();
    for index in start..end {
        if stays[index] {
            left += notes[index];
        } else if sizes[index] <= left {
            left -= sizes[index];
            stays[index] = true;
        } else {
            break;
        }
    }
    stays
}
