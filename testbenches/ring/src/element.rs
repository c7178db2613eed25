use uncore_harness::{BlockBench, BlockRig, Design, Model, Params, Pin, Pins, Ports, Random};
use uncore_ring::Element;

pub fn ring_element() -> Design {
    let summary = "One 9-bit stage of the ring";
    Design::block("ring-element", "ring", summary, ElementBench).quick_proofs(&[""])
}

struct ElementBench;

impl BlockBench for ElementBench {
    fn rig(&self, _params: &Params) -> BlockRig {
        let mut ports = Ports::new(Element::default(), |e| &mut e.clock, |e| &mut e.reset);
        let model = ElementModel {
            previous: ports.input("previous", |element| &mut element.previous),
            own: ports.input("own", |element| &mut element.own),
            insert: ports.input("insert", |element| &mut element.insert),
            remove: ports.input("remove", |element| &mut element.remove),
            flush: ports.input("flush", |element| &mut element.flush),
            symbol: ports.output("symbol", |element| &element.symbol),
            held: 0,
        };
        ports.against(model)
    }

    fn scenario(&self, _params: &Params) -> String {
        "# It passes its predecessor's symbol, removes it, and inserts its own.
        bench set previous 0x125
        bench set own 0x42
        bench tick
        bench get symbol -> 0x125
        bench set remove 1
        bench tick
        bench get symbol -> 0
        bench set insert 1
        bench tick
        bench get symbol -> 0x42
        bench set flush 1
        bench tick
        bench get symbol -> 0"
            .to_owned()
    }
}

#[derive(Clone)]
struct ElementModel {
    previous: Pin,
    own: Pin,
    insert: Pin,
    remove: Pin,
    flush: Pin,
    symbol: Pin,
    held: u64,
}

impl Model for ElementModel {
    fn cycle(&mut self, pins: &mut Pins) {
        pins.set(self.symbol, self.held);
        self.held = match [self.flush, self.insert, self.remove].map(|pin| pins.is(pin)) {
            [false, true, _] => pins.get(self.own),
            [false, false, false] => pins.get(self.previous),
            _ => 0,
        };
    }

    fn stimulate(&mut self, random: &mut Random, pins: &mut Pins) {
        pins.set(self.previous, random.bits(9));
        pins.set(self.own, random.bits(9));
        pins.set(self.insert, random.chance(30));
        pins.set(self.remove, random.chance(30));
        pins.set(self.flush, random.chance(10));
    }
}
