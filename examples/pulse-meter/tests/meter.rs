use pulse_meter::PulseMeter;
use uncore_toolchain::prelude::*;

#[test]
fn every_other_cycle_gives_half_the_window() -> uncore_toolchain::Result<()> {
    for engine in [Engine::Jit, Engine::RustHdl] {
        let mut wiring = Wiring::new(PulseMeter::new(10), |meter| &mut meter.clock);
        let reset = wiring.input(|meter| &mut meter.reset);
        let pulse = wiring.input(|meter| &mut meter.pulse);
        let count = wiring.output(|meter| &meter.count);
        let mut sim = wiring.start(&Options {
            engine,
            ..Options::default()
        })?;

        sim.set(reset, true);
        sim.tick()?;
        sim.set(reset, false);
        for cycle in 0..40 {
            sim.set(pulse, cycle % 2 == 0);
            sim.tick()?;
        }
        assert_eq!(sim.get(count), 5);
    }
    Ok(())
}
