//! The parts in which the larger blocks are proved. Whole, their memories are too much for the
//! solvers.

use uncore_harness::Params;
use uncore_network::{REQUEST, RESPONSE};
use uncore_node::parts::{
    LocalPath, MemoryHub, MessageQueue, PrefetchQueue, Receiver, Sender, Sequencer, Server,
};
use uncore_toolchain::{Netlist, Result, elaborate};

pub fn support(params: &Params) -> Result<Vec<Netlist>> {
    let messages = MessageQueue::new(crate::memory_map(params));
    Ok(vec![
        elaborate(&Sequencer::default(), "sequencer")?,
        elaborate(&LocalPath::default(), "local_path")?,
        elaborate(&MemoryHub::default(), "memory_hub")?,
        elaborate(&messages, "message_queue")?,
        elaborate(&PrefetchQueue::default(), "prefetch_queue")?,
    ])
}

pub fn interface(_params: &Params) -> Result<Vec<Netlist>> {
    Ok(vec![
        elaborate(&Receiver::new(REQUEST), "request_receiver")?,
        elaborate(&Receiver::new(RESPONSE), "response_receiver")?,
        elaborate(&Server::default(), "request_server")?,
        elaborate(&Sender::new(REQUEST), "request_sender")?,
        elaborate(&Sender::new(RESPONSE), "response_sender")?,
    ])
}
