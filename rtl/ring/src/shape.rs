/// The size of a machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    cpus: usize,
    clusters: usize,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShapeError {
    #[error("clusters={0} is not from 1 to {most}", most = Shape::MAX_CLUSTERS)]
    Clusters(usize),
    #[error(
        "cpus={cpus} is not from 1 to {most}: with clusters={clusters}, that many fill a ring of {elements} elements",
        elements = Shape::MAX_ELEMENTS
    )]
    Cpus {
        cpus: usize,
        clusters: usize,
        most: usize,
    },
}

impl Shape {
    pub const MIN_ELEMENTS: usize = 3;
    pub const MAX_ELEMENTS: usize = 32;
    pub const MAX_CLUSTERS: usize = 4;

    /// `clusters` clusters of `cpus` processors each.
    pub fn new(cpus: usize, clusters: usize) -> Result<Self, ShapeError> {
        if !(1..=Self::MAX_CLUSTERS).contains(&clusters) {
            return Err(ShapeError::Clusters(clusters));
        }
        let shape = Self { cpus, clusters };
        let most = Self::MAX_ELEMENTS - shape.switches() - 1;
        if !(1..=most).contains(&cpus) {
            return Err(ShapeError::Cpus {
                cpus,
                clusters,
                most,
            });
        }
        Ok(shape)
    }

    /// Processors in a cluster.
    pub fn cpus(self) -> usize {
        self.cpus
    }

    pub fn clusters(self) -> usize {
        self.clusters
    }

    /// Switches in a cluster: one for each other cluster, or one with an open link.
    pub fn switches(self) -> usize {
        (self.clusters - 1).max(1)
    }

    /// Processors and switches in a cluster. It is also the register block's ring address.
    pub fn nodes(self) -> usize {
        self.cpus + self.switches()
    }

    /// Elements in a cluster's ring.
    pub fn elements(self) -> usize {
        self.nodes() + 1
    }

    /// Links that lead out of the machine: one from a lone cluster, and otherwise none.
    pub fn open_links(self) -> usize {
        usize::from(self.clusters == 1)
    }
}
