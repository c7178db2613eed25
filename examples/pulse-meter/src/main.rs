use pulse_meter::PulseMeter;
use uncore_toolchain::prelude::*;

fn main() -> uncore_toolchain::Result<()> {
    let netlist = elaborate(&PulseMeter::new(10), "pulse_meter")?;
    println!("wrote {}", verilog::export(&netlist, "out")?.display());
    Ok(())
}
