mod promises;
mod soak;
