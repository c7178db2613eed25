//! `rust_hdl`'s own widgets.

use uncore_toolchain::prelude::*;

use crate::lockstep::{agree, noise};
use crate::on_engines;

on_engines!(stock_widgets_agree);

#[derive(LogicBlock)]
struct Widgets {
    clock: Signal<In, Clock>,
    a: Signal<In, Bits<8>>,
    push: Signal<In, Bit>,
    pop: Signal<In, Bit>,
    flags: Vec<Signal<Out, Bit>>,
    bytes: Vec<Signal<Out, Bits<8>>>,
    queue: SynchronousFIFO<Bits<8>, 3, 4, 1>,
    strobe: Strobe<8>,
    pwm: PulseWidthModulator<8>,
    power_up: AutoReset,
    start: DFFWithInit<Bits<8>>,
    delay: DelayLine<Bits<8>, 7, 3>,
    ram: RAM<Bits<8>, 4>,
    rom: ROM<Bits<8>, 4>,
    sync_rom: SyncROM<Bits<8>, 4>,
}

impl Logic for Widgets {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(
            self, clock, queue, strobe, pwm, power_up, start, delay, sync_rom
        );
        self.queue.write.next = self.push.val();
        self.queue.read.next = self.pop.val();
        self.queue.data_in.next = self.a.val();
        self.strobe.enable.next = self.push.val();
        self.pwm.enable.next = true;
        self.pwm.threshold.next = self.a.val();
        self.start.d.next = self.start.q.val() + 3;
        self.delay.data_in.next = self.a.val();
        self.delay.delay.next = self.a.val().get_bits::<3>(5);
        self.ram.read_clock.next = self.clock.val();
        self.ram.write_clock.next = self.clock.val();
        self.ram.read_address.next = self.a.val().get_bits::<4>(0);
        self.ram.write_address.next = self.a.val().get_bits::<4>(4);
        self.ram.write_data.next = self.start.q.val();
        self.ram.write_enable.next = self.push.val() & self.pop.val();
        self.rom.address.next = self.a.val().get_bits::<4>(1);
        self.sync_rom.address.next = self.a.val().get_bits::<4>(2);

        self.flags[0].next = self.queue.empty.val();
        self.flags[1].next = self.queue.full.val();
        self.flags[2].next = self.strobe.strobe.val();
        self.flags[3].next = self.pwm.active.val();
        self.flags[4].next = self.power_up.reset.val();
        self.bytes[0].next = self.queue.data_out.val();
        self.bytes[1].next = self.delay.data_out.val();
        self.bytes[2].next = self.ram.read_data.val();
        self.bytes[3].next = self.rom.data.val();
        self.bytes[4].next = self.sync_rom.data.val();
    }
}

fn stock_widgets_agree(engine: Engine) {
    agree(engine, 600, || {
        let table = || (0..11_u64).map(|index| bits::<8>(index * 23 + 1));
        let block = Widgets {
            clock: Signal::default(),
            a: Signal::default(),
            push: Signal::default(),
            pop: Signal::default(),
            flags: vec![Signal::default(); 5],
            bytes: vec![Signal::default(); 5],
            queue: SynchronousFIFO::default(),
            strobe: Strobe::new(100, 10.0),
            pwm: PulseWidthModulator::default(),
            power_up: AutoReset::default(),
            start: DFFWithInit::new(77.into()),
            delay: DelayLine::default(),
            ram: table().into(),
            rom: table().into(),
            sync_rom: table().into(),
        };
        let mut wiring = Wiring::new(block, |b| &mut b.clock);
        let stimuli = vec![
            noise(wiring.input(|b| &mut b.a)),
            noise(wiring.input(|b| &mut b.push)),
            noise(wiring.input(|b| &mut b.pop)),
        ];
        (wiring, stimuli)
    });
}

#[test]
fn the_larger_stock_widgets_elaborate() {
    let spi = SPIConfig {
        clock_speed: 1000,
        cs_off: true,
        mosi_off: false,
        speed_hz: 50,
        cpha: true,
        cpol: false,
    };
    let timings = MemoryTimings::fast_boot_sim(100e6);
    let netlists = [
        elaborate(&SPIMaster::<32>::new(spi), "spi"),
        elaborate(&SPISlave::<32>::new(spi), "spi"),
        elaborate(
            &MultiplyAccumulateSymmetricFiniteImpulseResponseFilter::<3>::new(&[1, -2, 3, -2, 1]),
            "fir",
        ),
        elaborate(
            &SDRAMBaseController::<5, 5, 64, 16>::new(3, timings, OutputBuffer::DelayOne),
            "sdram",
        ),
    ];
    for netlist in netlists {
        assert!(verilog::write(&netlist.unwrap()).contains("always @(posedge clock)"));
    }
}
