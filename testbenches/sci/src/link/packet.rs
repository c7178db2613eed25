//! Packets as lists of symbols, built and checked bit by bit.

use uncore_harness::Random;
use uncore_sci::link::{DATA_BYTES, ECHO, HEADER_SYMBOLS, SEQUENCE, SIZE};

pub type Packet = Vec<u16>;

/// The command's bits that belong to the user, and those that an echo returns.
pub const USERS: u16 = (1 << SEQUENCE) - 1;
pub const TICKET: u16 = 0xF << SEQUENCE;

/// A header and data, filled from `seed`.
pub fn compose(target: u16, source: u16, bytes: usize, seed: u64) -> Packet {
    let mut random = Random::new(seed);
    let mut packet: Packet = (0..HEADER_SYMBOLS + bytes / 2)
        .map(|_| random.bits(16) as u16)
        .collect();
    let size = DATA_BYTES
        .iter()
        .position(|&size| size == bytes)
        .unwrap_or(0) as u16;
    let command = packet[1] & 0xFF | size << SIZE;
    packet[..3].copy_from_slice(&[target, command, source]);
    packet
}

fn crc(symbols: &[u16]) -> u16 {
    let bits = symbols
        .iter()
        .flat_map(|symbol| (0..16).rev().map(move |bit| symbol >> bit & 1));
    bits.fold(0xFFFF, |crc, bit| (crc << 1) ^ (0x1021 * (crc >> 15 ^ bit)))
}

pub fn sealed(mut packet: Packet) -> Packet {
    packet.push(crc(&packet));
    packet
}

/// The packet without its CRC, if that is right.
pub fn opened(mut packet: Packet) -> Option<Packet> {
    let check = packet.pop()?;
    (packet.len() >= 3 && check == crc(&packet)).then_some(packet)
}

pub fn is_echo(packet: &[u16]) -> bool {
    packet[1] >> ECHO == 1
}

#[test]
fn the_crc_is_the_ccitt_one() {
    // "12345678" in CRC-16/IBM-3740.
    assert_eq!(crc(&[0x3132, 0x3334, 0x3536, 0x3738]), 0xA12B);
}
