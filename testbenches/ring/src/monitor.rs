//! The protocol monitor: checks every element of one ring in every cycle.
//!
//! It knows the message formats, and nothing of what they mean. From a message's header it
//! works out where each byte must be in each cycle and who removes it; all else must be idle.

use uncore_harness::{Check, Mismatch};

const HEADER_FLAG: u64 = 0x100;

/// The cycles after which the watchdog ends a session.
pub fn session_limit(elements: usize) -> usize {
    2 * elements + 16
}

/// One ring in one cycle. Requests and grants have a bit for each element.
#[derive(Default)]
pub struct Sample {
    pub symbols: Vec<u64>,
    pub requests: u32,
    pub grants: u32,
    pub expired: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Opened {
        owner: usize,
    },
    /// The last byte of a message has entered the ring.
    Sent(Vec<u8>),
    /// That byte is about to be removed.
    Arrived,
    Closed {
        expired: bool,
    },
}

struct Session {
    owner: usize,
    opened: u64,
    /// Who may send the next message.
    speaker: Option<usize>,
    expired: bool,
}

struct Flight {
    writer: usize,
    began: u64,
    length: u64,
    /// The hops from the writer to the element that removes it.
    reach: u64,
    bytes: Vec<u8>,
}

pub struct Monitor {
    elements: usize,
    session: Option<Session>,
    flight: Option<Flight>,
    last_owner: usize,
    next_owner: Option<usize>,
}

impl Monitor {
    pub fn new(elements: usize) -> Self {
        Self {
            elements,
            session: None,
            flight: None,
            last_owner: elements - 1,
            next_owner: None,
        }
    }

    pub fn owner(&self) -> Option<usize> {
        self.session.as_ref().map(|session| session.owner)
    }

    /// Checks cycle `now`, and appends what happened in it.
    pub fn observe(&mut self, sample: &Sample, now: u64, events: &mut Vec<Event>) -> Check {
        self.follow_grants(sample, now, events)?;
        if self.flight.is_none() {
            self.flight = self.take_off(sample, now)?;
        }
        let Some(flight) = &mut self.flight else {
            return Ok(());
        };
        let age = now - flight.began;
        if age < flight.length {
            flight.bytes.push(sample.symbols[flight.writer] as u8);
        }
        for hops in 0..self.elements {
            let element = (flight.writer + hops) % self.elements;
            let (expected, actual) = (flight.symbol(age, hops as u64), sample.symbols[element]);
            if expected != actual {
                let what = format!("the symbol in element {element}");
                return Err(Mismatch::new(what, show(expected), show(actual)));
            }
        }
        if age + 1 == flight.length {
            events.push(Event::Sent(flight.bytes.clone()));
        }
        if age + 2 == flight.length + flight.reach {
            events.push(Event::Arrived);
            self.flight = None;
        }
        Ok(())
    }

    fn follow_grants(&mut self, sample: &Sample, now: u64, events: &mut Vec<Event>) -> Check {
        if let Some(owner) = self.next_owner.take() {
            events.push(Event::Opened { owner });
            self.last_owner = owner;
            self.session = Some(Session {
                owner,
                opened: now,
                speaker: Some(owner),
                expired: false,
            });
        } else if let Some(session) = &self.session
            && (session.expired || (sample.grants == 0 && self.flight.is_none()))
        {
            let expired = session.expired;
            events.push(Event::Closed { expired });
            self.session = None;
        }
        let grants = self.owner().map_or(0, |owner| 1 << owner);
        if sample.grants != grants {
            let [expected, actual] = [grants, sample.grants].map(|bits| format!("{bits:#b}"));
            return Err(Mismatch::new("the grants", expected, actual));
        }
        let mut expired = false;
        if let Some(session) = &mut self.session {
            expired = now + 1 - session.opened == session_limit(self.elements) as u64;
            session.expired = expired;
        } else {
            let mut line =
                (1..=self.elements).map(|place| (self.last_owner + place) % self.elements);
            self.next_owner = line.find(|i| sample.requests >> i & 1 == 1);
        }
        if sample.expired != expired {
            return Err(Mismatch::new(
                "the watchdog's `expired`",
                expired,
                sample.expired,
            ));
        }
        Ok(())
    }

    /// The message that begins in this cycle, if any element is not idle.
    fn take_off(&mut self, sample: &Sample, now: u64) -> Result<Option<Flight>, Mismatch> {
        let Some(writer) = sample.symbols.iter().position(|&symbol| symbol != 0) else {
            return Ok(None);
        };
        let header = sample.symbols[writer];
        let refuse = |why| Mismatch::new(format!("element {writer}"), why, show(header));
        let session = self.session.as_mut();
        let session = session.filter(|session| session.speaker == Some(writer));
        let session = session.ok_or_else(|| refuse("idle, since it may not write"))?;
        let (opcode, destination) = (header >> 5, header as usize & 31);
        let addressee = (destination < self.elements).then_some(destination);
        let (length, addressee) = match opcode ^ (HEADER_FLAG >> 5) {
            1 => (3, addressee),
            2 | 3 => (7, addressee),
            4 => (7, None),
            5 => (5, None),
            6 | 7 => (1, None),
            _ => return Err(refuse("a header")),
        };
        session.speaker = addressee;
        let remover = addressee.unwrap_or(session.owner);
        Ok(Some(Flight {
            writer,
            began: now,
            length,
            reach: ((remover + self.elements - writer - 1) % self.elements + 1) as u64,
            bytes: Vec::new(),
        }))
    }
}

impl Flight {
    /// What the element `hops` past the writer holds, `age` cycles after the header entered.
    fn symbol(&self, age: u64, hops: u64) -> u64 {
        match age.checked_sub(hops).filter(|_| hops < self.reach) {
            Some(0) => HEADER_FLAG | u64::from(self.bytes[0]),
            Some(place) if place < self.length => self.bytes[place as usize].into(),
            _ => 0,
        }
    }
}

fn show(symbol: u64) -> String {
    match symbol {
        0 => "idle".to_owned(),
        1..HEADER_FLAG => format!("the byte {symbol:#04X}"),
        _ => format!("the header {:#04X}", symbol - HEADER_FLAG),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Element 0 of three asks in cycle 0 and is granted from cycle 1 to `last`.
    fn watch(symbols: &[[u64; 3]], last: u64) -> Result<Vec<Event>, Mismatch> {
        let (mut monitor, mut events) = (Monitor::new(3), Vec::new());
        for (now, symbols) in (0..).zip(symbols) {
            let sample = Sample {
                symbols: symbols.to_vec(),
                requests: u32::from(now == 0),
                grants: u32::from((1..=last).contains(&now)),
                expired: false,
            };
            monitor.observe(&sample, now, &mut events)?;
        }
        Ok(events)
    }

    /// A read of 0x0809 from element 2, which answers with an error.
    const READ: [[u64; 3]; 8] = [
        [0, 0, 0],
        [0, 0, 0],
        [0x122, 0, 0],
        [8, 0x122, 0],
        [9, 8, 0],
        [0, 9, 0],
        [0, 0, 0x1E0],
        [0, 0, 0],
    ];

    #[test]
    fn a_lawful_session_becomes_events() {
        let expected = [
            Event::Opened { owner: 0 },
            Event::Sent(vec![0x22, 8, 9]),
            Event::Arrived,
            Event::Sent(vec![0xE0]),
            Event::Arrived,
            Event::Closed { expired: false },
        ];
        assert_eq!(watch(&READ, 6), Ok(expected.to_vec()));
    }

    #[test]
    fn each_breach_is_named() {
        for (cycle, element, symbol, complaint) in [
            (0, 1, 0x122, "idle, since it may not write"),
            (2, 0, 0x22, "a header"),
            (4, 1, 7, "the byte 0x08"),
            (4, 2, 0x122, "idle"),
            (7, 0, 0x1E0, "idle, since it may not write"),
        ] {
            let mut symbols = READ;
            symbols[cycle][element] = symbol;
            assert_eq!(watch(&symbols, 6).unwrap_err().expected, complaint);
        }
        assert_eq!(watch(&READ, 3).unwrap_err().what, "the grants");
    }
}
