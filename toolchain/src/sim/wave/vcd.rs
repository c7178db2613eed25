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

pub struct Vcd {
    file: File,
    buffer: Vec<u8>,
    /// For each code, its identifier and a newline, and in the last byte their length.
    endings: Vec<[u8; 8]>,
}

impl Vcd {
    pub fn new(file: File) -> Self {
        let buffer = format!(
            "$version {} $end\n$timescale 1 ns $end\n",
            super::WAVE_VERSION
        );
        Self {
            file,
            buffer: buffer.into_bytes(),
            endings: Vec::new(),
        }
    }

    fn put(&mut self, text: &str) {
        self.buffer.extend_from_slice(text.as_bytes());
    }

    /// Appends the first `count` of eight bytes. A copy of a fixed size is a single store.
    #[inline]
    fn put_some(&mut self, bytes: [u8; 8], count: usize) {
        let length = self.buffer.len() + count;
        self.buffer.extend_from_slice(&bytes);
        self.buffer.truncate(length);
    }

    #[inline]
    fn end_line(&mut self, code: Code) {
        let ending = self.endings[code as usize];
        self.put_some(ending, ending[7].into());
    }

    /// Appends the low `count` digits of `word`, of which there is at least one.
    #[inline]
    fn put_digits(&mut self, word: u64, count: usize) {
        let length = self.buffer.len() + count;
        let bytes = (word << (64 - count)).to_be_bytes();
        let digits = |byte: u8| DIGITS[byte as usize];
        if count <= 16 {
            (self.buffer).extend_from_slice([bytes[0], bytes[1]].map(digits).as_flattened());
        } else {
            (self.buffer).extend_from_slice(bytes.map(digits).as_flattened());
        }
        self.buffer.truncate(length);
    }
}

/// Identifiers count in the 94 printable characters, least significant first.
fn ending(mut code: Code) -> [u8; 8] {
    let (mut bytes, mut length) = ([b'\n'; 8], 0);
    loop {
        bytes[length] = b'!' + (code % 94) as u8;
        length += 1;
        match (code / 94).checked_sub(1) {
            Some(rest) => code = rest,
            None => break,
        }
    }
    bytes[7] = length as u8 + 1;
    bytes
}

impl Format for Vcd {
    fn open_scope(&mut self, name: &str, scope: Scope) {
        let kind = match scope {
            Scope::Instance => "module",
            Scope::Group => "begin",
        };
        self.put(&format!("$scope {kind} {name} $end\n"));
    }

    fn close_scope(&mut self) {
        self.put("$upscope $end\n");
    }

    fn declare(&mut self, name: &str, kind: Kind, code: Code) {
        if code as usize == self.endings.len() {
            self.endings.push(ending(code));
        }
        let (keyword, width) = match kind {
            Kind::Wire(width) => ("wire", width),
            Kind::Register(width) => ("reg", width),
            Kind::Text => ("string", 1),
        };
        self.put(&format!("$var {keyword} {width} "));
        self.end_line(code);
        self.buffer.pop();
        match width {
            1 => self.put(&format!(" {name} $end\n")),
            _ => self.put(&format!(" {name} [{}:0] $end\n", width - 1)),
        }
    }

    fn end_declarations(&mut self) -> io::Result<()> {
        writeln!(self.buffer, "$enddefinitions $end")
    }

    fn time(&mut self, time: u64) -> io::Result<()> {
        if self.buffer.len() >= BUFFER_BYTES {
            self.finish()?;
        }
        self.buffer.push(b'#');
        self.put(itoa::Buffer::new().format(time));
        self.buffer.push(b'\n');
        Ok(())
    }

    #[inline]
    fn bit(&mut self, code: Code, value: bool) {
        self.buffer.push(b'0' + u8::from(value));
        self.end_line(code);
    }

    #[inline]
    fn vector(&mut self, code: Code, words: &[u64]) {
        let top = words.iter().rposition(|&word| word != 0).unwrap_or(0);
        self.buffer.push(b'b');
        self.put_digits(words[top], 64 - (words[top] | 1).leading_zeros() as usize);
        for &word in words[..top].iter().rev() {
            self.put_digits(word, 64);
        }
        self.buffer.push(b' ');
        self.end_line(code);
    }

    /// A space would end the value. GTKWave and `wellen` both read octal escapes.
    fn text(&mut self, code: Code, text: &str) {
        self.buffer.push(b's');
        for byte in text.bytes() {
            if byte.is_ascii_graphic() && byte != b'\\' {
                self.buffer.push(byte);
            } else {
                let [high, middle, low] = [6, 3, 0].map(|shift| b'0' + (byte >> shift & 7));
                self.buffer.extend_from_slice(&[b'\\', high, middle, low]);
            }
        }
        self.buffer.push(b' ');
        self.end_line(code);
    }

    fn finish(&mut self) -> io::Result<()> {
        self.file.write_all(&self.buffer)?;
        self.buffer.clear();
        Ok(())
    }
}
