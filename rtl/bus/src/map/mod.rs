//! Each port's byte addresses and bit positions.

pub mod coherent;
pub mod ring;
pub mod t3d;
