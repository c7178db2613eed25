//! The list of designs. A line here makes a design known to every command.

mod sizes;

pub use sizes::{Sizes, sizes};
use uncore_coherence_bench::StartBare;
use uncore_harness::{Design, Error, Result, unknown};

#[rustfmt::skip]
pub fn designs() -> Vec<Design> {
    vec![
        // Systems and their soak designs.
        uncore_ring_bench::ring(),
        uncore_ring_bench::ring_soak(),
        uncore_barrier_bench::barrier(),
        uncore_barrier_bench::barrier_soak(),
        uncore_node_bench::t3d(),
        uncore_node_bench::t3d_soak(),
        uncore_sci_bench::numaq(),
        uncore_sci_bench::numaq_soak(),
        uncore_dash_bench::dash(),
        uncore_dash_bench::dash_soak(),

        // Blocks of the ring.
        uncore_ring_bench::ring_element(),
        uncore_ring_bench::ring_arbiter(),
        uncore_ring_bench::ring_admission(),

        // Blocks of the barrier network.
        uncore_barrier_bench::point(),
        uncore_barrier_bench::registers(),

        // Blocks of the T3D.
        uncore_t3d_bench::translator(),
        uncore_t3d_bench::routing_lut(),
        uncore_network_bench::torus_router(),
        uncore_network_bench::torus(),
        uncore_memory_bench::local_memory(),
        uncore_node_bench::support(),
        uncore_node_bench::blt(),
        uncore_node_bench::interface(),

        // Blocks of the NUMA-Q.
        uncore_coherence_bench::quad(),
        uncore_sci_bench::sci_link(),
        uncore_sci_bench::sci_directory(),

        // Blocks of DASH.
        uncore_network_bench::mesh_router(),
        uncore_dash_bench::dash_directory(),
        uncore_dash_bench::dash_quad(),

        // Bus ports.
        uncore_bus_bench::apb_ring(),
        uncore_bus_bench::axi_t3d(),
        uncore_bus_bench::axi_coherent(),

        // Primitives.
        uncore_prim_bench::arbiter(),
        uncore_prim_bench::fifo(),
        uncore_prim_bench::secded(),
        uncore_prim_bench::event_counter(),
        uncore_prim_bench::load_gate(),
        uncore_prim_bench::random_source(),
        uncore_prim_bench::signature(),
    ]
}

/// The machines that litmus tests run on.
#[rustfmt::skip]
pub const COHERENT: &[(&str, StartBare)] = &[
    ("numaq", uncore_sci_bench::bare_numaq),
    ("dash", uncore_dash_bench::bare_dash),
];

/// How to start `design` for litmus tests.
pub fn coherent(design: &Design) -> Result<StartBare> {
    let found = COHERENT.iter().find(|(name, _)| *name == design.name);
    found.map(|(_, start)| *start).ok_or_else(|| {
        let names = Vec::from_iter(COHERENT.iter().map(|(name, _)| *name)).join(" or ");
        Error::BadInput(format!(
            "{} is no coherent machine; try {names}",
            design.name
        ))
    })
}

/// The design called `name`, in any letter case.
pub fn find(name: &str) -> Result<Design> {
    let mut all = designs();
    let place = (all.iter()).position(|design| design.name.eq_ignore_ascii_case(name));
    match place {
        Some(place) => Ok(all.swap_remove(place)),
        None => {
            let names = all.iter().map(|design| design.name.as_str());
            Err(Error::BadInput(unknown("design", name, names)))
        }
    }
}

/// The designs that `names` stand for, in the catalogue's order; all of them if there are no
/// names. A system's name is also its family's, and means the system alone: `ring-family`
/// is the whole family.
pub fn select(names: &[String]) -> Result<Vec<Design>> {
    let mut all = designs();
    let titles: Vec<[String; 3]> = all.iter().map(|design| titles(design, &all)).collect();
    let answers = |titles: &[String; 3], name: &str| {
        (titles.iter()).any(|title| title.eq_ignore_ascii_case(name))
    };
    let stranger = (names.iter()).find(|name| !titles.iter().any(|each| answers(each, name)));
    if let Some(name) = stranger {
        let choices = titles.iter().flatten().map(String::as_str);
        return Err(Error::BadInput(unknown("design", name, choices)));
    }
    let mut titles = titles.iter();
    all.retain(|_| {
        let wanted = |titles| names.iter().any(|name| answers(titles, name));
        names.is_empty() || titles.next().is_some_and(wanted)
    });
    Ok(all)
}

/// The names that select a design.
fn titles(design: &Design, all: &[Design]) -> [String; 3] {
    let family = format!("{}-family", design.family);
    let taken = all.iter().any(|other| other.name == design.family);
    let short = if taken { &family } else { design.family };
    [design.name.clone(), short.to_owned(), family]
}
