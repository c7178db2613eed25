mod explore;
mod machine;
