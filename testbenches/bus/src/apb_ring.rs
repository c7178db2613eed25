use uncore_bus::{ApbRing, map};
use uncore_harness::{BlockBench, BlockRig, Design, Model, Params, Pin, Pins, Ports, Random};
use uncore_ring::{Interrupt, Operation, Request, Response};

use crate::exchange::{Exchange, Offer, address_near, number, strobes, value};
use crate::ticks;

const MAILBOX: u64 = 0xC_0000;
const TAKE: u64 = 0xC_0004;

pub fn apb_ring() -> Design {
    let summary = "An APB4 port for a node of the ring";
    Design::block("apb-ring", "bus", summary, ApbBench)
        .register_map(map::ring::ENTRIES)
        .quick_proofs(&[""])
}

struct ApbBench;

impl BlockBench for ApbBench {
    fn rig(&self, _params: &Params) -> BlockRig {
        let mut ports = Ports::new(ApbRing::default(), |b| &mut b.clock, |b| &mut b.reset);
        let model = ApbModel {
            select: ports.input("apb_psel", |b| &mut b.apb.psel),
            enable: ports.input("apb_penable", |b| &mut b.apb.penable),
            write: ports.input("apb_pwrite", |b| &mut b.apb.pwrite),
            address: ports.input("apb_paddr", |b| &mut b.apb.paddr),
            data: ports.input("apb_pwdata", |b| &mut b.apb.pwdata),
            strobes: ports.input("apb_pstrb", |b| &mut b.apb.pstrb),
            ready: ports.output("apb_pready", |b| &b.apb.pready),
            result: ports.output("apb_prdata", |b| &b.apb.prdata),
            error: ports.output("apb_pslverr", |b| &b.apb.pslverr),
            irq: ports.output("irq", |b| &b.irq),
            ring: Exchange::new(
                ports.output("request_valid", |b| &b.request.valid),
                ports.input("request_ready", |b| &mut b.request.ready),
                ports.output("request_data", |b| &b.request.data),
            ),
            answered: ports.input("response_valid", |b| &mut b.response.valid),
            listens: ports.output("response_ready", |b| &b.response.ready),
            answer: ports.input("response_data", |b| &mut b.response.data),
            pending: ports.input("interrupt_valid", |b| &mut b.interrupt.valid),
            takes: ports.output("interrupt_ready", |b| &b.interrupt.ready),
            interrupt: ports.input("interrupt_data", |b| &mut b.interrupt.data),
            now: 0,
            job: None,
            end: None,
            sending: false,
            send_failed: false,
            load: 50,
        };
        ports.against(model)
    }

    fn scenario(&self, _params: &Params) -> String {
        let request = number(Request {
            address: 0x600.into(),
            target: 6.into(),
            ..Request::default()
        });
        format!(
            "# A read of ring register 0x0600.
            bench set apb_paddr 0x1800
            bench set apb_psel 1
            bench tick
            bench set apb_penable 1
            {}
            bench get request_data -> {request:#X}
            bench set request_ready 1
            bench set response_valid 1
            bench set response_data 0xCAFE
            bench tick
            bench set response_valid 0
            bench get apb_pready -> 1
            bench get apb_prdata -> 0xCAFE
            bench tick
            bench set apb_psel 0
            bench tick",
            ticks(4)
        )
    }
}

#[derive(Clone, Copy)]
enum Job {
    Ask(Request),
    Mailbox,
    Take,
    Refuse,
}

#[derive(Clone)]
struct ApbModel {
    select: Pin,
    enable: Pin,
    write: Pin,
    address: Pin,
    data: Pin,
    strobes: Pin,
    ready: Pin,
    result: Pin,
    error: Pin,
    irq: Pin,
    ring: Exchange,
    answered: Pin,
    listens: Pin,
    answer: Pin,
    pending: Pin,
    takes: Pin,
    interrupt: Pin,
    now: u64,
    /// The transfer in hand, and the first cycle in which it may be carried out.
    job: Option<(u64, Job)>,
    /// The cycle of `pready`, and the word or a failure.
    end: Option<(u64, Option<u64>)>,
    sending: bool,
    send_failed: bool,
    load: u64,
}

impl ApbModel {
    fn job(&self, pins: &Pins) -> (u64, Job) {
        let (address, write) = (pins.get(self.address) & !3, pins.is(self.write));
        let operation = match (address, write) {
            (_, true) if pins.get(self.strobes) != 0xF => return (2, Job::Refuse),
            (..0x4_0000, false) => Operation::Read,
            (..0x4_0000, true) => Operation::Write,
            (0x4_0000..0x8_0000, false) => Operation::Copy,
            (0x8_0000..0xA_0000, true) => Operation::Interrupt,
            (MAILBOX, false) => return (2, Job::Mailbox),
            (TAKE, false) => return (2, Job::Take),
            _ => return (2, Job::Refuse),
        };
        let request = Request {
            operation,
            address: (address / 4 % 0x1_0000).into(),
            target: (address / 0x400 % 128).into(),
            data: (pins.get(self.data) * u64::from(write)).into(),
        };
        (3, Job::Ask(request))
    }

    /// Carries out a job, unless it must wait for the ring.
    fn work(&mut self, job: Job, pins: &mut Pins) {
        let (now, pending) = (self.now, pins.is(self.pending));
        let interrupt: Interrupt = value(pins.wide(self.interrupt));
        let word = match job {
            Job::Ask(_) if !self.ring.is_idle() => return,
            Job::Ask(request) => {
                self.ring.offer = Some(Offer {
                    from: now + 2,
                    word: number(request),
                    has_answer: true,
                });
                if request.operation == Operation::Interrupt {
                    (self.sending, self.end) = (true, Some((now + 2, Some(0))));
                }
                self.job = None;
                return;
            }
            Job::Mailbox => {
                let flags = [self.send_failed, self.sending, pending];
                let flags = flags.into_iter().fold(0, |all, it| 2 * all + u64::from(it));
                Some(flags << 8 | interrupt.vector.to_u64())
            }
            Job::Take => {
                pins.set(self.takes, true);
                pending.then(|| interrupt.data.to_u64())
            }
            Job::Refuse => None,
        };
        (self.job, self.end) = (None, Some((now + 1, word)));
    }
}

impl Model for ApbModel {
    fn cycle(&mut self, pins: &mut Pins) {
        let now = self.now;
        let end = self.end.take_if(|(at, _)| *at == now).map(|(_, word)| word);
        pins.set(self.ready, end.is_some());
        pins.set(self.error, end == Some(None));
        if let (Some(Some(word)), false) = (end, pins.is(self.write)) {
            pins.set(self.result, word);
        }
        pins.set(self.irq, pins.is(self.pending));
        pins.set(self.listens, true);
        pins.set(self.takes, false);

        if pins.is(self.select) && !pins.is(self.enable) {
            let (delay, job) = self.job(pins);
            self.job = Some((now + delay, job));
        }
        if let Some((_, job)) = self.job.filter(|(from, _)| *from <= now) {
            self.work(job, pins);
        }
        if self.ring.cycle(now, pins, pins.is(self.answered)) {
            let answer: Response = value(pins.wide(self.answer));
            match std::mem::take(&mut self.sending) {
                true => self.send_failed = answer.error,
                false => self.end = Some((now + 1, (!answer.error).then(|| answer.data.to_u64()))),
            }
        }
        self.now += 1;
    }

    fn stimulate(&mut self, random: &mut Random, pins: &mut Pins) {
        if pins.is(self.select) && !pins.is(self.ready) {
            pins.set(self.enable, true);
        } else {
            // Another completer's transfer raises `penable` without `psel`.
            let starts = random.chance(self.load);
            pins.set(self.select, starts);
            pins.set(self.enable, !starts && random.chance(30));
            let places = [MAILBOX, MAILBOX, TAKE, TAKE, 0x8_0000 + random.bits(17)];
            let address = address_near(&places, 20, random);
            let writes = if address >> 17 == 4 { 90 } else { 25 };
            pins.set(self.address, address);
            pins.set(self.write, random.chance(writes));
            pins.set(self.data, random.bits(32));
            pins.set(self.strobes, strobes(4, random));
        }
        let answers = self.ring.stimulate(self.now, random, pins);
        pins.set(self.answered, answers);
        pins.set(self.answer, random.bits(33));
        if !pins.is(self.pending) || pins.is(self.takes) {
            pins.set(self.pending, random.chance(5));
            pins.set(self.interrupt, random.bits(47));
        }
    }

    fn new_batch(&mut self, random: &mut Random) {
        self.load = random.pick(&[30, 100]);
        self.ring.rate = random.pick(&[15, 50, 100]);
    }
}
