//! The barrier network against its specification. Every run is also checked by the model.

mod eureka;
mod groups;
mod release;
mod script;
mod soak;
