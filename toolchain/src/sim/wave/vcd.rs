//! Value change dumps. Formatting digits is most of a traced run's time, so it is done by table.

use std::fs::File;
use std::io::{self, Write};

use super::format::{Code, Format, Kind, Scope};

const BUFFER_BYTES: usize = 1 << 17;

/// The binary digits of each byte.
const DIGITS: [[u8; 8]; 256] = {
    let mut table = [[b'0'; 8]; 256];
    let mut place = 0;
    while place < 256 * 8 {
        let (byte, digit) = (place / 8, place % 8);
        table[byte][digit] += (byte >> (7 - digit)) as u8 & 1;
        place += 1;
    }
    table
};

/// A line of up to 64 digits, and what its fixed-size copies write past its end.
const LINE: usize = 1 + 64 + 8;

/// How a variable's lines end: a space unless it is a single bit, its identifier and a newline.
#[derive(Clone, Copy)]
struct Ending([u8; 8]);

impl Ending {
    /// Identifiers count in the 94 printable characters, least significant first.
    fn new(code: Code, is_bit: bool) -> Self {
        let (mut bytes, mut length) = ([b' '; 8], usize::from(!is_bit));
        let mut rest = Some(code);
        while let Some(code) = rest {
            bytes[length] = b'!' + (code % 94) as u8;
            length += 1;
            rest = (code / 94).checked_sub(1);
        }
        (bytes[length], bytes[7]) = (b'\n', length as u8 + 1);
        Self(bytes)
    }

    fn length(self) -> usize {
        self.0[7].into()
    }

    fn bytes(&self) -> &[u8] {
        &self.0[..self.length()]
    }
}

pub struct Vcd {
    file: File,
    /// Its first `length` bytes are yet to be written, and the rest is room.
    buffer: Vec<u8>,
    length: usize,
    endings: Vec<Ending>,
}

impl Vcd {
    pub fn new(file: File) -> Self {
        let mut vcd = Self {
            file,
            buffer: Vec::new(),
            length: 0,
            endings: Vec::new(),
        };
        let version = super::WAVE_VERSION;
        vcd.put(format!("$version {version} $end\n$timescale 1 ns $end\n"));
        vcd
    }

    #[inline]
    fn room(&mut self, bytes: usize) -> &mut [u8] {
        let end = self.length + bytes;
        if end > self.buffer.len() {
            self.grow(end);
        }
        &mut self.buffer[self.length..end]
    }

    #[cold]
    fn grow(&mut self, end: usize) {
        self.buffer.resize(end + BUFFER_BYTES, 0);
    }

    #[inline]
    fn put(&mut self, text: impl AsRef<[u8]>) {
        let text = text.as_ref();
        self.room(text.len()).copy_from_slice(text);
        self.length += text.len();
    }

    #[inline]
    fn end_line(&mut self, code: Code) {
        let ending = self.endings[code as usize];
        self.room(8).copy_from_slice(&ending.0);
        self.length += ending.length();
    }
}

/// Starts `line` with the low `count` digits of `word`, and writes up to 64 bytes in all.
#[inline(always)]
fn write_digits(line: &mut [u8], word: u64, count: usize) {
    let bytes = (word << (64 - count)).to_be_bytes();
    let (groups, _) = line[..64].as_chunks_mut();
    (0..4).for_each(|at| groups[at] = DIGITS[bytes[at] as usize]);
    if count > 32 {
        (4..8).for_each(|at| groups[at] = DIGITS[bytes[at] as usize]);
    }
}

/// How many digits a number has without its leading zeros.
#[inline]
fn digits(word: u64) -> usize {
    (word | 1).ilog2() as usize + 1
}

impl Format for Vcd {
    fn open_scope(&mut self, name: &str, scope: Scope) {
        let kind = match scope {
            Scope::Instance => "module",
            Scope::Group => "begin",
        };
        self.put(format!("$scope {kind} {name} $end\n"));
    }

    fn close_scope(&mut self) {
        self.put("$upscope $end\n");
    }

    fn declare(&mut self, name: &str, kind: Kind, code: Code) {
        let (keyword, width) = match kind {
            Kind::Wire(width) => ("wire", width),
            Kind::Register(width) => ("reg", width),
            Kind::Text => ("string", 1),
        };
        let ending = Ending::new(code, width == 1 && kind != Kind::Text);
        if code as usize == self.endings.len() {
            self.endings.push(ending);
        }
        self.put(format!("$var {keyword} {width} "));
        self.put(ending.bytes().trim_ascii());
        match width {
            1 => self.put(format!(" {name} $end\n")),
            _ => self.put(format!(" {name} [{}:0] $end\n", width - 1)),
        }
    }

    fn end_declarations(&mut self) -> io::Result<()> {
        self.put("$enddefinitions $end\n");
        Ok(())
    }

    fn time(&mut self, time: u64) -> io::Result<()> {
        if self.length >= BUFFER_BYTES {
            self.finish()?;
        }
        self.put("#");
        self.put(itoa::Buffer::new().format(time));
        self.put("\n");
        Ok(())
    }

    #[inline]
    fn bit(&mut self, code: Code, value: bool) {
        let ending = self.endings[code as usize];
        let line = self.room(1 + 8);
        line[0] = b'0' + u8::from(value);
        line[1..].copy_from_slice(&ending.0);
        self.length += 1 + ending.length();
    }

    /// Bits and vectors take one way, since a branch between them could not be predicted.
    #[inline(always)]
    fn number(&mut self, code: Code, value: u64) {
        let (ending, count) = (self.endings[code as usize], digits(value));
        let (line, start) = (self.room(LINE), usize::from(ending.0[0] == b' '));
        line[0] = b'b';
        write_digits(&mut line[start..], value, count);
        line[start + count..][..8].copy_from_slice(&ending.0);
        self.length += start + count + ending.length();
    }

    fn wide(&mut self, code: Code, words: &[u64]) {
        let top = words.iter().rposition(|&word| word != 0).unwrap_or(0);
        self.put("b");
        let mut count = digits(words[top]);
        for &word in words[..=top].iter().rev() {
            write_digits(self.room(LINE), word, count);
            self.length += std::mem::replace(&mut count, 64);
        }
        self.end_line(code);
    }

    /// A space would end the value. GTKWave and `wellen` both read octal escapes.
    fn text(&mut self, code: Code, text: &str) {
        self.put("s");
        for byte in text.bytes() {
            if byte.is_ascii_graphic() && byte != b'\\' {
                self.put([byte]);
            } else {
                let [high, middle, low] = [6, 3, 0].map(|shift| b'0' + (byte >> shift & 7));
                self.put([b'\\', high, middle, low]);
            }
        }
        self.end_line(code);
    }

    fn finish(&mut self) -> io::Result<()> {
        let length = std::mem::take(&mut self.length);
        self.file.write_all(&self.buffer[..length])
    }
}
