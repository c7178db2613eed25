//! Formats and writes a wave on a thread of its own, since that takes as long as simulating does.

use std::io;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use super::format::{Change, Code, Format, Sample};
use super::header::Header;

/// Steps and changes are handed over this many at a time, and this many batches may wait.
const BATCH: usize = 1 << 13;
const BACKLOG: usize = 4;

pub enum Step {
    Time(u64),
    Clock(bool),
    /// So many of the batch's changes.
    Changes(usize),
    Text(Code, String),
}

#[derive(Default)]
struct Batch {
    steps: Vec<Step>,
    changes: Vec<Change>,
}

pub struct Scribe {
    batch: Batch,
    /// Gone once the file has ended, or could not be written.
    thread: Option<(SyncSender<Batch>, JoinHandle<io::Result<()>>)>,
}

impl Scribe {
    pub fn start(mut format: Box<dyn Format>, header: Header) -> io::Result<Self> {
        let (sender, batches) = sync_channel::<Batch>(BACKLOG);
        let thread = thread::Builder::new().spawn(move || {
            let mut sample = Sample::default();
            for batch in batches {
                batch.write(&mut *format, &header, &mut sample)?;
            }
            format.finish()
        })?;
        Ok(Self {
            batch: Batch::default(),
            thread: Some((sender, thread)),
        })
    }

    #[inline]
    pub fn step(&mut self, step: Step) {
        self.batch.steps.push(step);
    }

    /// They must be in the order of their words.
    #[inline]
    pub fn changes(&mut self, changes: impl ExactSizeIterator<Item = Change>) {
        self.step(Step::Changes(changes.len()));
        self.batch.changes.extend(changes);
    }

    /// Hands over what has gathered, if that is enough. An error may be an earlier batch's.
    #[inline]
    pub fn pass_on(&mut self) -> io::Result<()> {
        let Batch { steps, changes } = &self.batch;
        if steps.len() + changes.len() < BATCH || self.send() {
            return Ok(());
        }
        self.finish()
    }

    fn send(&mut self) -> bool {
        let fresh = Batch {
            steps: Vec::with_capacity(self.batch.steps.capacity()),
            changes: Vec::with_capacity(self.batch.changes.capacity()),
        };
        let batch = std::mem::replace(&mut self.batch, fresh);
        (self.thread.as_ref()).is_some_and(|(sender, _)| sender.send(batch).is_ok())
    }

    /// Waits until the file is complete.
    pub fn finish(&mut self) -> io::Result<()> {
        self.send();
        let Some((sender, thread)) = self.thread.take() else {
            return Err(io::Error::other("an earlier write failed"));
        };
        drop(sender);
        thread
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Batch {
    fn write(
        self,
        format: &mut dyn Format,
        header: &Header,
        sample: &mut Sample,
    ) -> io::Result<()> {
        let mut rest = &self.changes[..];
        for step in self.steps {
            match step {
                Step::Time(time) => format.time(time)?,
                Step::Clock(level) => (header.clock.iter()).for_each(|&it| format.bit(it, level)),
                Step::Changes(count) => {
                    let changes = rest.split_off(..count).expect("they were counted");
                    format.changes(header, sample, changes);
                }
                Step::Text(code, text) => format.text(code, &text),
            }
        }
        Ok(())
    }
}
