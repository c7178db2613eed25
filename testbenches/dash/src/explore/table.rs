//! The protocol's block, run on the compiled engine, and the table that comes of it.

use std::cell::RefCell;
use std::sync::LazyLock;

use uncore_cells::Packed;
use uncore_coherence_bench::{Column, Rulebook, variant};
use uncore_dash::protocol::{
    CopyState, Decision, Event, Favour, LineState, Pending, Presence, Protocol, Situation, Turn,
    Want,
};
use uncore_toolchain::{Input, Options, Output, Sim, Wiring};

pub const COLUMNS: usize = 15;
type Case = [u8; COLUMNS];
type Block = (Sim, Input<Situation>, Output<Decision>, Output<bool>);

thread_local! {
    static BLOCK: RefCell<Block> = {
        let mut wiring = Wiring::new(Protocol::default(), |block| &mut block.clock);
        let situation = wiring.input(|block| &mut block.situation);
        let decision = wiring.output(|block| &block.decision);
        let legal = wiring.output(|block| &block.legal);
        let sim = wiring.start(&Options::default()).expect("the protocol block elaborates");
        RefCell::new((sim, situation, decision, legal))
    };
}

/// What [`Protocol`] decides, and whether it expects the event.
fn evaluate(situation: Situation) -> (Decision, bool) {
    BLOCK.with_borrow_mut(|(sim, input, decision, legal)| {
        sim.set(*input, situation);
        (sim.get(*decision), sim.get(*legal))
    })
}

pub fn decide(situation: Situation) -> Decision {
    evaluate(situation).0
}

fn columns() -> [Column; COLUMNS] {
    [
        Column::of::<Event>("event"),
        Column::flag("not at home", "at home"),
        Column::of::<LineState>("directory"),
        Column::of::<CopyState>("copy"),
        Column::of::<Pending>("request"),
        Column::flag("no victim", "a victim"),
        Column::flag("may not ask", "may ask"),
        Column::flag("first try", "repeated"),
        Column::flag("not called", "called"),
        Column::of::<Favour>("turn of"),
        Column::flag("not listed", "listed"),
        Column::flag("for another", "for the home"),
        Column::flag("not settled", "settled"),
        Column::flag("cannot forward", "can forward"),
        Column::flag("cannot invalidate", "can invalidate"),
    ]
}

pub fn case(now: Situation) -> Case {
    [
        now.event as u8,
        now.at_home.into(),
        now.state as u8,
        now.copy as u8,
        now.pending as u8,
        now.victim.into(),
        now.may_ask.into(),
        now.repeated.into(),
        now.called.into(),
        now.favour as u8,
        now.listed.into(),
        now.for_home.into(),
        now.settled.into(),
        now.can_forward.into(),
        now.can_invalidate.into(),
    ]
}

fn situation(case: Case) -> Situation {
    Situation {
        event: variant(case[0]),
        at_home: variant(case[1]),
        state: variant(case[2]),
        copy: variant(case[3]),
        pending: variant(case[4]),
        victim: variant(case[5]),
        may_ask: variant(case[6]),
        repeated: variant(case[7]),
        called: variant(case[8]),
        favour: variant(case[9]),
        listed: variant(case[10]),
        for_home: variant(case[11]),
        settled: variant(case[12]),
        can_forward: variant(case[13]),
        can_invalidate: variant(case[14]),
    }
}

/// Whether the inputs fit together. The search fails if it meets some that do not.
fn is_possible(now: Situation) -> bool {
    let accesses = matches!(now.event, Event::Read | Event::Write);
    let misses = accesses || now.event == Event::Evict;
    let entry = now.state != LineState::Uncached || !now.listed;
    let remote_only = [Pending::Closing, Pending::Overtaken, Pending::Postponing];
    let place = match now.at_home {
        true => now.copy == CopyState::Invalid && !remote_only.contains(&now.pending),
        false => now.state == LineState::Uncached && now.favour == Favour::Nobody,
    };
    let request = match now.pending {
        Pending::Idle | Pending::Closing => true,
        Pending::Writing => now.copy != CopyState::Dirty,
        Pending::Collecting => now.copy != CopyState::Dirty && now.state == LineState::Uncached,
        _ => now.copy == CopyState::Invalid,
    };
    let idle = now.pending == Pending::Idle;
    (entry && place && request && now.event != Event::Nothing)
        && (!now.victim || (accesses && idle && now.copy != CopyState::Invalid))
        && (!now.may_ask || (misses && idle))
        && !(now.for_home && now.listed)
}

/// A decision's actions, packed, with all that does not count at zero.
fn actions(mut decision: Decision) -> [u64; 1] {
    (decision.state, decision.copy, decision.pending) = Default::default();
    if !decision.orders {
        decision.action = Default::default();
    }
    let mut words = [0];
    decision.pack(&mut words, 0);
    words
}

pub fn spell(decision: Decision) -> Vec<String> {
    let sends = |event: Event, to: &str| {
        let carries = decision.carries && event != Event::Transfer;
        let line = if carries { " and the line" } else { "" };
        (event != Event::Nothing, format!("{event:?}{line} to {to}"))
    };
    let says = |applies: bool, words: &str| (applies, words.to_owned());
    let all = [
        says(decision.presence == Presence::Clear, "list nobody"),
        says(
            decision.presence == Presence::AddRequester,
            "list the requester too",
        ),
        says(
            decision.presence == Presence::OnlyRequester,
            "list the requester alone",
        ),
        says(decision.counts, "count it"),
        says(decision.stores, "store"),
        (decision.orders, format!("bus {:?}", decision.action)),
        says(decision.drops, "bus Invalidate"),
        sends(decision.request, "home"),
        sends(decision.forward, "owner"),
        says(decision.invalidates, "Invalidate to the others"),
        sends(decision.reply, "requester"),
        sends(decision.notice, "home"),
        says(decision.acknowledges, "Ack"),
        says(decision.turn == Turn::Wait, "queue for a turn"),
        says(decision.turn == Turn::End, "end its turn"),
        says(decision.want == Want::Take, "hold the miss"),
        says(decision.want == Want::Refused, "try again"),
        says(decision.want == Want::Called, "try again, called"),
        says(decision.want == Want::Done, "free the miss"),
    ];
    let done = all.into_iter().filter(|(applies, _)| *applies);
    done.map(|(_, words)| words).collect()
}

pub fn rulebook() -> &'static Rulebook<COLUMNS> {
    static BOOK: LazyLock<Rulebook<COLUMNS>> = LazyLock::new(|| {
        let respond = |given: Case| {
            let now = Some(situation(given)).filter(|&now| is_possible(now))?;
            let (decision, _) = Some(evaluate(now)).filter(|(_, legal)| *legal)?;
            let mut next = now;
            (next.state, next.copy, next.pending) =
                (decision.state, decision.copy, decision.pending);
            Some((case(next), actions(decision)))
        };
        Rulebook::new(columns(), respond, |words| {
            spell(Decision::unpack(words, 0))
        })
    });
    &BOOK
}

pub fn page() -> String {
    "# The DASH protocol\n\n\
        `uncore explore dash --table` writes this page from the block that is synthesized.\n\
        [DASH](dash.md) explains the states, events and conditions.\n\n"
        .to_owned()
        + &rulebook().sections()
}
