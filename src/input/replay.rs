//! The input of a whole run, and the text file that holds it. `docs/games.md` gives the format.
//!
//! Numbers are written with just enough digits to be read back to the same bits.

use std::collections::VecDeque;
use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{Button, name, named};
use crate::glam::Vec2;
use crate::options::Size;
use crate::scenegraph::Input;
use crate::{Error, Result};

const SIGNATURE: &str = "cerium replay";
const VERSION: &str = "1";
/// Several times what every field and every button together take.
const LONGEST_LINE: u64 = 4096;
/// How much of the saved data goes on one line.
const DATA_PER_LINE: usize = 57;
/// Over three days of input that changes at every step.
const MOST_LINES: usize = 1 << 24;

#[derive(Debug, Default, PartialEq)]
pub struct Replay {
    /// That of the run's last frame.
    pub size: Option<Size>,
    /// What the game had [saved](crate::game::Game::saved_data) when the run began.
    pub saved_data: Vec<u8>,
    /// How many steps in a row have each input.
    runs: VecDeque<(u64, Input)>,
}

impl Replay {
    pub fn new(saved_data: Vec<u8>) -> Self {
        Self { saved_data, ..Self::default() }
    }

    pub fn load(path: &Path) -> Result<Self> {
        let replay = File::open(path).and_then(|file| Self::read(BufReader::new(file)));
        replay.map_err(|cause| Error::Read { path: path.to_owned(), cause })
    }

    pub fn push(&mut self, input: Input) {
        let input = Input { pushed: Default::default(), released: Default::default(), ..input };
        match self.runs.back_mut() {
            Some((steps, last)) if same_bits(last, &input) => *steps += 1,
            _ => self.runs.push_back((1, input)),
        }
    }

    /// Takes the first step. What was pushed is for [`Input::hold`] to say.
    pub fn pop(&mut self) -> Option<Input> {
        let (steps, input) = self.runs.pop_front()?;
        if steps > 1 {
            self.runs.push_front((steps - 1, input));
        }
        Some(input)
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    fn read(mut reader: impl BufRead) -> io::Result<Self> {
        let (mut replay, mut bytes) = (Self::default(), Vec::new());
        for number in 1..=MOST_LINES {
            bytes.clear();
            let length = reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes)?;
            let line = String::from_utf8_lossy(&bytes);
            let line = line.split('#').next().unwrap_or_default().trim();
            let outcome = match line {
                _ if number == 1 => {
                    check_version(line)?;
                    continue;
                }
                _ if length == 0 => Err("it is cut short: the last line must be `end`".into()),
                _ if length as u64 == LONGEST_LINE => Err("it is too long".into()),
                "end" => return Ok(replay),
                line => replay.read_line(line),
            };
            outcome.map_err(|cause| io::Error::other(format!("line {number}: {cause}")))?;
        }
        Err(io::Error::other(format!("a replay may have {MOST_LINES} lines at most")))
    }

    fn read_line(&mut self, line: &str) -> Result<(), String> {
        let mut words = line.split_whitespace();
        match words.next() {
            None => {}
            Some("size") => {
                self.size =
                    Some(words.collect::<String>().parse().map_err(|it: Error| it.to_string())?);
            }
            Some("data") => {
                let decoded = STANDARD.decode_vec(words.collect::<String>(), &mut self.saved_data);
                decoded.map_err(|_| "the data is not in Base64")?;
            }
            Some(count) => {
                let steps = count.parse().ok().filter(|&steps| steps > 0);
                let steps = steps.ok_or_else(|| format!("{count:?} is not a number of steps"))?;
                let mut input = Input::default();
                for word in words {
                    let unknown =
                        || format!("{word:?} is not a button, or a field with its numbers");
                    read_word(word, &mut input).ok_or_else(unknown)?;
                }
                self.runs.push_back((steps, input));
            }
        }
        Ok(())
    }
}

fn check_version(line: &str) -> io::Result<()> {
    match line.trim_start_matches('\u{feff}').strip_prefix(SIGNATURE).map(str::trim) {
        Some(VERSION) => Ok(()),
        Some(other) => Err(io::Error::other(format!(
            "its format is version {other:?}, and this program reads only version {VERSION}"
        ))),
        None => {
            Err(io::Error::other(format!("a replay is UTF-8 text that starts with `{SIGNATURE}`")))
        }
    }
}

/// The numbers of an input, by their names in the file.
fn fields(input: &mut Input) -> [(&'static str, &mut [f32]); 5] {
    fn pair(vector: &mut Vec2) -> &mut [f32] {
        AsMut::<[f32; 2]>::as_mut(vector)
    }
    [
        ("left-stick", pair(&mut input.left_stick)),
        ("right-stick", pair(&mut input.right_stick)),
        ("mouse", pair(&mut input.mouse.position)),
        ("motion", pair(&mut input.mouse.motion)),
        ("wheel", std::slice::from_mut(&mut input.mouse.wheel)),
    ]
}

/// Unlike `==`, it tells 0 from -0, as a game's arithmetic can.
fn same_bits(a: &Input, b: &Input) -> bool {
    let bits = |mut input| -> Vec<u32> {
        let numbers = fields(&mut input).into_iter().flat_map(|(_, numbers)| numbers);
        numbers.map(|number| number.to_bits()).collect()
    };
    a.held == b.held && bits(*a) == bits(*b)
}

fn read_word(word: &str, input: &mut Input) -> Option<()> {
    let Some((field, numbers)) = word.split_once('=') else {
        return named(&Button::ALL, word).map(|button| input.held.set(button, true));
    };
    let number = |text: &str| text.parse().ok().filter(|number: &f32| number.is_finite());
    let numbers: Vec<f32> = numbers.split(',').map(number).collect::<Option<_>>()?;
    let (_, place) = fields(input).into_iter().find(|&(name, _)| name == field)?;
    (place.len() == numbers.len()).then(|| place.copy_from_slice(&numbers))
}

impl fmt::Display for Replay {
    fn fmt(&self, file: &mut fmt::Formatter) -> fmt::Result {
        writeln!(file, "{SIGNATURE} {VERSION}")?;
        if let Some(size) = self.size {
            writeln!(file, "size {size}")?;
        }
        for data in self.saved_data.chunks(DATA_PER_LINE) {
            writeln!(file, "data {}", STANDARD.encode(data))?;
        }
        for &(steps, mut input) in &self.runs {
            write!(file, "{steps}")?;
            for button in Button::ALL.into_iter().filter(|&button| input.held(button)) {
                write!(file, " {}", name(button))?;
            }
            for (field, numbers) in fields(&mut input) {
                if numbers.iter().any(|number| number.to_bits() != 0) {
                    let numbers: Vec<String> = numbers.iter().map(f32::to_string).collect();
                    write!(file, " {field}={}", numbers.join(","))?;
                }
            }
            writeln!(file)?;
        }
        writeln!(file, "end")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_input_comes_back_with_the_same_bits() {
        let mut random = fastrand::Rng::with_seed(5);
        let (mut replay, mut steps) = (Replay::new((0..=255).collect()), Vec::new());
        for _ in 0..500 {
            let held = Button::ALL.into_iter().filter(|_| random.bool()).collect();
            let mut input = Input { held, ..Input::default() };
            for number in fields(&mut input).into_iter().flat_map(|(_, numbers)| numbers) {
                let any = f32::from_bits(random.u32(..0x7f80_0000));
                *number = [0.0, -0.0, any, -any][random.usize(..4)];
            }
            steps.extend(std::iter::repeat_n(input, random.usize(1..4)));
        }
        steps.iter().for_each(|&input| replay.push(input));
        assert_eq!(replay.runs.len(), 500);

        let mut read = Replay::read(replay.to_string().as_bytes()).unwrap();
        assert!(
            steps.iter().all(|input| format!("{:?}", read.pop().unwrap()) == format!("{input:?}"))
        );
        assert!(read.is_empty() && read.saved_data.into_iter().eq(0..=255));
    }

    #[test]
    fn a_file_from_a_windows_editor_reads_the_same() {
        let clean = "cerium replay 1\nsize 4x3\n2 up wheel=1\nend\n";
        let edited = "\u{feff}cerium replay 1\r\nsize 4x3\r\n\r\n  2\tup wheel=1 # Go.\r\nend";
        assert_eq!(Replay::read(edited.as_bytes()).unwrap().to_string(), clean);
    }

    #[test]
    fn a_bad_file_gets_its_line_and_its_cause() {
        for (lines, cause) in [
            ("2\nend", "version \"2\""),
            ("1\n3 up\n", "line 3: it is cut short"),
            ("1\n0 up\nend", "line 2: \"0\" is not a number of steps"),
            ("1\n1 fire\nend", "line 2: \"fire\" is not a button"),
            ("1\n1 mouse=1\nend", "\"mouse=1\""),
            ("1\n1 wheel=NaN\nend", "\"wheel=NaN\""),
            ("1\nsize 0x0\nend", "WIDTHxHEIGHT"),
            ("1\ndata ?\nend", "line 2: the data is not in Base64"),
        ] {
            let error = Replay::read(format!("cerium replay {lines}").as_bytes()).unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
        }
        let endless = BufReader::new(io::repeat(0));
        assert!(Replay::read(endless).unwrap_err().to_string().contains("starts with"));
    }
}
