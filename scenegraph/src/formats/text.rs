//! Text files of words and numbers, from any system.

use std::borrow::Cow;
use std::iter::from_fn;

use anyhow::{Context, Result, bail};
use encoding_rs::{UTF_8, WINDOWS_1252};

/// About how many bytes of text are parsed as one job.
const PIECE_SIZE: usize = 1 << 17;
const LONGEST_QUOTE: usize = 200;

/// Unicode, or else the code page of older tools, under which any two names at least stay apart.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match UTF_8.decode(bytes) {
        (text, _, false) => text,
        _ => WINDOWS_1252.decode(bytes).0,
    }
}

/// Takes the next line that is not blank, without the white space around it.
#[inline]
pub(super) fn take_line<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let text = rest.trim_ascii_start();
    let end = memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len());
    let line;
    (line, *rest) = text.split_at(end);
    (end > 0).then_some(line.trim_ascii_end())
}

pub(super) fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    from_fn(move || take_line(&mut text))
}

/// The first word of a line, and what follows it.
#[inline]
pub(super) fn split_word(line: &str) -> (&str, &str) {
    let end = line.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(line.len());
    (&line[..end], line[end..].trim_ascii_start())
}

/// Cuts a text into pieces to parse in parallel, each after a line of which `may_end` approves.
pub(super) fn pieces(mut text: &str, may_end: impl Fn(&str) -> bool) -> Vec<&str> {
    let piece = || {
        let mut rest = &text[text.ceil_char_boundary(PIECE_SIZE)..];
        // The end of a line whose start is out of sight.
        take_line(&mut rest);
        while take_line(&mut rest).is_some_and(|line| !may_end(line)) {}
        let piece;
        (piece, text) = text.split_at(text.len() - rest.len());
        (!piece.is_empty()).then_some(piece)
    };
    from_fn(piece).collect()
}

/// Where `part`, a slice of `text`, begins. Lines are counted only when there is something to say.
pub(super) fn place(text: &str, part: &str) -> String {
    let before = &text.as_bytes()[..part.as_ptr().addr() - text.as_ptr().addr()];
    let count = |end| memchr::memchr_iter(end, before).count();
    format!("line {}", 1 + count(b'\n').max(count(b'\r')))
}

#[inline]
pub(super) fn number(word: &str) -> Result<f64> {
    word.parse().or_else(|_| odd_number(word))
}

#[cold]
fn odd_number(word: &str) -> Result<f64> {
    // Microsoft's C libraries write 1.#QNAN, -1.#IND00, 1.#INF and -nan(ind).
    let unsigned = word.trim_start_matches('-');
    if unsigned.starts_with("1.#") || unsigned.starts_with("nan(") {
        return Ok(f64::NAN);
    }
    bail!("{} is not a number such as -1.5", quote(word))
}

/// Takes `N` numbers.
#[inline]
pub(super) fn numbers<'a, const N: usize>(
    words: &mut impl Iterator<Item = &'a str>,
) -> Result<[f64; N]> {
    let mut numbers = [0.0; N];
    for (found, slot) in numbers.iter_mut().enumerate() {
        let word = words.next().with_context(|| format!("it has {found} of {N} numbers"))?;
        *slot = number(word)?;
    }
    Ok(numbers)
}

/// A file's own words, fit for a message: short, and with nothing that a terminal would obey.
pub(super) fn quote(words: &str) -> String {
    let shown = words.chars().take(LONGEST_QUOTE);
    let shown: String = shown.map(|it| if it.is_control() { '\u{fffd}' } else { it }).collect();
    format!("\"{shown}\"")
}
