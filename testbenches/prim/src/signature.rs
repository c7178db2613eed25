use uncore_harness::{BlockBench, BlockRig, Design, Model, Params, Pin, Pins, Ports, Random};
use uncore_prim::Signature;

/// The exponents of the CRC-32 polynomial.
const TERMS: [u32; 15] = [32, 26, 23, 22, 16, 12, 11, 10, 8, 7, 5, 4, 2, 1, 0];

pub fn signature() -> Design {
    let summary = "A running hash of 32-bit words";
    Design::block("signature", "prim", summary, SignatureBench).quick_proofs(&[""])
}

struct SignatureBench;

impl BlockBench for SignatureBench {
    fn rig(&self, _params: &Params) -> BlockRig {
        let signature = Signature::default();
        let mut ports = Ports::new(
            signature,
            |block| &mut block.clock,
            |block| &mut block.reset,
        );
        let model = SignatureModel {
            valid: ports.input("valid", |block| &mut block.valid),
            data: ports.input("data", |block| &mut block.data),
            value: ports.output("value", |block| &block.value),
            remainder: u32::MAX.into(),
        };
        ports.against(model)
    }

    fn scenario(&self, _params: &Params) -> String {
        "bench get value -> 0xFFFF_FFFF
        bench set valid 1
        bench tick
        bench get value -> 0xFB3E_E249
        bench set data 0xCAFE
        bench tick
        bench get value -> 0xF2BC_13DB"
            .to_owned()
    }
}

#[derive(Clone)]
struct SignatureModel {
    valid: Pin,
    data: Pin,
    value: Pin,
    remainder: u64,
}

impl Model for SignatureModel {
    fn cycle(&mut self, pins: &mut Pins) {
        pins.set(self.value, self.remainder);
        if pins.is(self.valid) {
            let divisor: u64 = TERMS.iter().map(|exponent| 1 << exponent).sum();
            let dividend = (self.remainder * 2) ^ pins.get(self.data);
            self.remainder = dividend.min(dividend ^ divisor);
        }
    }

    fn stimulate(&mut self, random: &mut Random, pins: &mut Pins) {
        pins.set(self.valid, random.chance(70));
        pins.set(self.data, random.bits(32));
    }
}
