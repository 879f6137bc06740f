//! The one call into the core, the same over JNI and the C ABI: a JSON request in, a JSON answer out, and a
//! callback through which the core gives the host orders. No panic crosses it.
//!
//! The answer is `{"verdict", "message"}`, or `{"error", "message"}` where the error is `usage`, `broken` or `panic`.

pub mod c;
mod java;
mod orders;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use propcov_engine::{Error, Request};
use propcov_workflow::{Front, Invocation};
use serde::Deserialize;
use serde_json::json;

use crate::orders::{Callback, RemoteHost};

/// The command line's request has this field. Any other is a build's.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sender {
    command_line: Option<Invocation>,
}

fn call(request: &[u8], callback: &Callback) -> Vec<u8> {
    let execute = || {
        let host = &RemoteHost(callback);
        let malformed = |error| Error::Usage(format!("the request to PropCov's core is malformed: {error}"));
        match serde_json::from_slice::<Sender>(request).map_err(malformed)?.command_line {
            Some(invocation) => propcov_workflow::execute(&invocation, Front { host, order: &|order| host.ask(order) }),
            None => propcov_engine::execute(&serde_json::from_slice::<Request>(request).map_err(malformed)?, host),
        }
    };
    let answer = match catch_unwind(AssertUnwindSafe(execute)) {
        Ok(Ok(outcome)) => json!(outcome),
        Ok(Err(Error::Usage(message))) => json!({"error": "usage", "message": message}),
        Ok(Err(Error::Broken(message))) => json!({"error": "broken", "message": message}),
        Err(panic) => json!({"error": "panic", "message": describe(&*panic)}),
    };
    return_memory();
    answer.to_string().into_bytes()
}

/// glibc keeps what threads have freed, and the host may be a daemon that lives for hours.
fn return_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        unsafe extern "C" {
            safe fn malloc_trim(pad: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}

fn describe(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    format!(
        "PropCov's core panicked: {}\nhelp: this is a bug in PropCov; please report it",
        text.unwrap_or("no message")
    )
}
