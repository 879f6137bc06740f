//! Runs the fixtures in real JVMs. Build the agent first: `mvn package -pl java/runner`.
//!
//! `cargo test -p propcov-run -- --ignored` tries older and newer frameworks. `PROPCOV_TEST_JDK` names another JDK
//! to run on.

mod contract;
mod faults;
mod frameworks;
mod host;
mod launch;
mod project;
