//! The difference between two versions of a file's text.

use super::{FileId, Span};

/// Slices of this many bytes are compared at once, which is far quicker than a byte at a time.
const CHUNK: usize = 256;

/// The one replacement that accounts for all the difference between two texts.
#[derive(Clone, Copy)]
pub struct TextChange {
    /// The part of the old text that is gone. It may start or end inside a character.
    pub replaced: Span,
    /// Where the text that has taken its place ends.
    new_end: u32,
}

impl TextChange {
    pub fn between(file: FileId, old: &str, new: &str) -> TextChange {
        let start = common_prefix(old.as_bytes(), new.as_bytes());
        let kept = common_suffix(&old.as_bytes()[start..], &new.as_bytes()[start..]);
        let replaced = Span::new(file, start as u32, (old.len() - kept) as u32);
        TextChange { replaced, new_end: (new.len() - kept) as u32 }
    }

    /// Where an offset of the old text is in the new one.
    pub fn moved_offset(self, at: u32) -> u32 {
        if at >= self.replaced.end { at - self.replaced.end + self.new_end } else { at.min(self.new_end) }
    }

    pub fn moved(self, span: Span) -> Span {
        if span.file != self.replaced.file {
            return span;
        }
        Span::new(span.file, self.moved_offset(span.start), self.moved_offset(span.end))
    }
}

fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let whole = CHUNK * a.chunks_exact(CHUNK).zip(b.chunks_exact(CHUNK)).take_while(|(a, b)| a == b).count();
    whole + a[whole..].iter().zip(&b[whole..]).take_while(|(a, b)| a == b).count()
}

fn common_suffix(a: &[u8], b: &[u8]) -> usize {
    let whole = CHUNK * a.rchunks_exact(CHUNK).zip(b.rchunks_exact(CHUNK)).take_while(|(a, b)| a == b).count();
    let [a, b] = [a, b].map(|text| text[..text.len() - whole].iter().rev());
    whole + a.zip(b).take_while(|(a, b)| a == b).count()
}
