//! A PE's message queue: once each, and in order for each sender.

use std::collections::{BTreeMap, VecDeque};

use super::Verdict;

#[derive(Clone)]
struct Message {
    words: Vec<u64>,
    /// It may have been lost, or have been received in place of an equal one.
    optional: bool,
}

#[derive(Clone, Default)]
pub struct Mailbox {
    by_sender: BTreeMap<usize, VecDeque<Message>>,
}

impl Mailbox {
    pub fn send(&mut self, sender: usize, words: &[u64]) {
        let message = Message {
            words: words.to_vec(),
            optional: false,
        };
        self.by_sender.entry(sender).or_default().push_back(message);
    }

    /// The sender's last message got an error, which leaves open whether it arrived.
    pub fn doubt(&mut self, sender: usize) {
        if let Some(message) = self.by_sender.entry(sender).or_default().back_mut() {
            message.optional = true;
        }
    }

    /// Any message so far may have been thrown away.
    pub fn discard(&mut self) {
        (self.by_sender.values_mut().flatten()).for_each(|message| message.optional = true);
    }

    pub fn receive(&mut self, words: &[u64]) -> Verdict {
        let mut matches = Vec::new();
        for (&sender, queue) in &self.by_sender {
            let reach = queue
                .iter()
                .position(|it| !it.optional)
                .map_or(queue.len(), |first| first + 1);
            let equal = queue
                .iter()
                .take(reach)
                .enumerate()
                .filter(|(_, it)| it.words == words);
            matches.extend(equal.map(|(place, _)| (sender, place)));
        }
        for &(sender, place) in &matches {
            let queue = self.by_sender.entry(sender).or_default();
            if matches.len() == 1 {
                queue.drain(..=place);
            } else {
                queue[place].optional = true;
            }
        }
        if matches.is_empty() {
            return Err("the oldest message of one of the senders".to_owned());
        }
        Ok(())
    }
}
