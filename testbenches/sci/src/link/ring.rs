//! The rest of the ring, as node 1 sees it: peers that send, echo, refuse and pass packets.

use std::collections::{HashMap, VecDeque};

use uncore_harness::{Check, Cycle, Mismatch, Value};
use uncore_sci::link::{BUSY, ECHO, HOPS, LinkShape, SEQUENCE, SLOT};

use super::packet::{Packet, TICKET, USERS, is_echo, opened, sealed};
use super::verdicts::Verdicts;

pub const ID: u16 = 1;
const FLAG: u64 = 1 << 16;
/// A peer sends a packet again after this many cycles without an echo.
const TIMEOUT: u64 = 500;

/// A peer's packet that has not been accepted.
struct Attempt {
    agent: usize,
    packet: Packet,
    due: u64,
}

/// The latest packet from one of the node's slots.
#[derive(Default)]
struct Sending {
    packet: Packet,
    began: u64,
    /// Its busy echoes that no copy has followed yet.
    refusals: u64,
}

#[derive(Default)]
pub struct Ring {
    timeout: u64,
    pub verdicts: Verdicts,
    sendings: [Sending; 8],
    /// An agent that waits for the node's next packet, and since when.
    pub listener: Option<(usize, u64)>,
    /// The next packet for the node gets one symbol too many, under a right CRC.
    pub stretches: bool,
    /// Symbols on their way to the node, each with the agent whose passing packet it begins.
    symbols: VecDeque<(u64, Option<usize>)>,
    arriving: Packet,
    began: u64,
    attempts: Vec<Attempt>,
    /// Packets that must come out unchanged and in order, with their agents.
    passing: VecDeque<(usize, Packet)>,
    entered: HashMap<usize, u64>,
    /// The latest sequence bit for each source, target and slot.
    sequences: HashMap<(u16, u16, u16), u16>,
    /// What the node has been given to send, and no peer has accepted.
    pub unsent: Vec<Packet>,
    pub refusals: u64,
    pub losses: u64,
    /// Which symbol of the next packet for the node to damage, and how.
    pub damage: Option<(usize, u64)>,
    /// The count in the idle symbols that go to the node, and in the latest that came from it.
    pub hops_in: u64,
    pub hops_out: u64,
}

impl Ring {
    pub fn new(shape: LinkShape) -> Self {
        Self {
            timeout: 1 << shape.timeout_bits(),
            verdicts: Verdicts::new(shape.depth),
            ..Self::default()
        }
    }

    pub fn is_quiet(&self) -> bool {
        self.symbols.is_empty() && self.unsent.is_empty() && self.verdicts.is_quiet()
    }

    pub fn send(&mut self, agent: usize, slot: u16, mut packet: Packet) {
        let sequence = self.sequences.entry((packet[2], ID, slot)).or_default();
        *sequence ^= 1;
        packet[1] |= slot << SLOT | *sequence << SEQUENCE;
        let due = 0;
        self.attempts.push(Attempt { agent, packet, due });
    }

    /// Sends a packet that is not for the node. With an agent, it must come out again.
    pub fn pass(&mut self, agent: Option<usize>, packet: Packet) {
        self.passing
            .extend(agent.map(|agent| (agent, packet.clone())));
        self.transmit(&packet, agent, None);
    }

    /// Sends a packet or an echo to the node, and tells whether it is sound.
    fn address(&mut self, mut packet: Packet) -> bool {
        let (damage, stretches) = (self.damage.take(), std::mem::take(&mut self.stretches));
        packet.extend(stretches.then_some(0));
        self.transmit(&sealed(packet), None, damage);
        damage.is_none() && !stretches
    }

    fn transmit(&mut self, packet: &[u16], agent: Option<usize>, damage: Option<(usize, u64)>) {
        for (place, &data) in packet.iter().enumerate() {
            let flag = if place + 1 < packet.len() { FLAG } else { 0 };
            // Damage to the target would make it another packet that passes.
            let hit = damage.filter(|(at, _)| 1 + at % (packet.len() - 1) == place);
            let symbol = (u64::from(data) | flag) ^ hit.map_or(0, |(_, mask)| mask);
            self.symbols
                .push_back((symbol, agent.filter(|_| place == 0)));
        }
        self.symbols.push_back((self.hops_in << HOPS, None));
    }

    /// The next symbol for the node. Peers start nothing while the node is hungry.
    pub fn next_symbol(&mut self, now: u64) -> u64 {
        let due = self
            .attempts
            .iter_mut()
            .filter(|attempt| attempt.due <= now);
        if let Some(attempt) = due.min_by_key(|attempt| attempt.due)
            && self.symbols.is_empty()
            && self.hops_out == 0
        {
            attempt.due = now + TIMEOUT;
            let packet = attempt.packet.clone();
            if self.address(packet.clone()) {
                self.verdicts.expect(&packet);
            }
        }
        let (symbol, agent) = self
            .symbols
            .pop_front()
            .unwrap_or((self.hops_in << HOPS, None));
        self.entered.extend(agent.map(|agent| (agent, now)));
        symbol
    }

    pub fn receive(&mut self, symbol: u64, cycle: &mut Cycle) -> Check {
        if self.arriving.is_empty() {
            self.began = cycle.sim.cycle();
            if symbol & FLAG == 0 {
                self.hops_out = symbol >> HOPS;
                return Ok(());
            }
        }
        self.arriving.push(symbol as u16);
        if symbol & FLAG != 0 {
            return Ok(());
        }
        let packet = std::mem::take(&mut self.arriving);
        if packet.get(2) != Some(&ID) {
            let (agent, expected) = self.passing.pop_front().unwrap_or_default();
            cycle.compare(|| "a passing packet".to_owned(), expected, packet)?;
            cycle.finish(agent, self.began - self.entered[&agent]);
            return Ok(());
        }
        let packet = opened(packet).ok_or(Mismatch::new("a packet's CRC", "right", "wrong"))?;
        match is_echo(&packet) {
            true => self.verdicts.judge(&packet)?,
            false => self.time_packet(&packet, cycle)?,
        }
        if self.losses > 0 {
            self.losses -= 1;
            Ok(())
        } else if is_echo(&packet) {
            self.take_echo(&packet, cycle);
            Ok(())
        } else {
            self.take_packet(packet, cycle)
        }
    }

    /// A packet comes again only for a busy echo, or when its time is up.
    fn time_packet(&mut self, packet: &Packet, cycle: &mut Cycle) -> Check {
        if let Some((agent, since)) = self.listener.take_if(|(_, since)| *since <= self.began) {
            cycle.finish(agent, self.began - since);
        }
        let latest = &mut self.sendings[usize::from(packet[1] >> SLOT & 7)];
        let waited = self.began - std::mem::replace(&mut latest.began, self.began);
        if latest.packet != *packet {
            (latest.packet, latest.refusals) = (packet.clone(), 0);
        } else if waited < self.timeout {
            let early = Mismatch::new("the cycles before a repeat", self.timeout, waited);
            latest.refusals = latest.refusals.checked_sub(1).ok_or(early)?;
        }
        Ok(())
    }

    fn take_echo(&mut self, echo: &[u16], cycle: &mut Cycle) {
        let answered = self.attempts.iter().position(|attempt| {
            attempt.packet[2] == echo[0] && (attempt.packet[1] ^ echo[1]) & TICKET == 0
        });
        match answered {
            Some(place) if echo[1] >> BUSY & 1 == 1 => self.attempts[place].due = cycle.sim.cycle(),
            Some(place) => cycle.finish(self.attempts.remove(place).agent, Value::OK),
            None => {}
        }
    }

    fn take_packet(&mut self, mut packet: Packet, cycle: &mut Cycle) -> Check {
        let (target, ticket) = (packet[0], packet[1] & TICKET);
        let latest = self
            .sequences
            .entry((ID, target, ticket >> SLOT))
            .or_default();
        let is_new = *latest != ticket >> SEQUENCE & 1;
        let busy = is_new && self.refusals > 0;
        self.refusals -= u64::from(busy);
        self.sendings[usize::from(ticket >> SLOT)].refusals += u64::from(busy);
        if is_new && !busy {
            *latest ^= 1;
            packet[1] &= USERS | 1 << SLOT;
            take_one(&mut self.unsent, &packet, "a packet from the node", cycle)?;
        }
        let command = 1 << ECHO | u16::from(busy) << BUSY | ticket;
        self.address(vec![ID, command, target]);
        Ok(())
    }
}

/// Checks that a packet is one of those expected, which then cannot come again.
pub fn take_one(
    expected: &mut Vec<Packet>,
    packet: &Packet,
    what: &str,
    cycle: &mut Cycle,
) -> Check {
    cycle.checked();
    let place = expected.iter().position(|candidate| candidate == packet);
    let stranger = || {
        Mismatch::new(
            what,
            "one that was sent and has not come",
            format!("{packet:X?}"),
        )
    };
    expected.swap_remove(place.ok_or_else(stranger)?);
    Ok(())
}
