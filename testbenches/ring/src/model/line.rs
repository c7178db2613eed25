//! The senders that one receiver has refused, by name.

/// Room goes to the older of two batches, whose names are 0 and 1 in turn.
#[derive(Clone)]
pub struct Line<T> {
    older: Vec<T>,
    younger: Vec<T>,
    younger_name: u8,
}

impl<T> Default for Line<T> {
    fn default() -> Self {
        Self {
            older: Vec::new(),
            younger: Vec::new(),
            younger_name: 0,
        }
    }
}

impl<T: PartialEq> Line<T> {
    pub fn younger_name(&self) -> u8 {
        self.younger_name
    }

    /// Accepts `sender`, or refuses it with the name of the batch that newcomers join.
    pub fn knock(&mut self, sender: T, room: bool) -> Result<(), u8> {
        let mut verdict = Err(self.younger_name);
        if room && (self.older.is_empty() || self.older.contains(&sender)) {
            self.older.retain(|waiting| *waiting != sender);
            verdict = Ok(());
        } else if !self.older.contains(&sender) && !self.younger.contains(&sender) {
            self.younger.push(sender);
        }
        if self.older.is_empty() && !self.younger.is_empty() {
            std::mem::swap(&mut self.older, &mut self.younger);
            self.younger_name ^= 1;
        }
        verdict
    }
}
