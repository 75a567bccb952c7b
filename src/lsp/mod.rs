//! The language server: a thin front on `workspace` and `ide`.
//!
//! Start with `server.rs`, which has the methods of the protocol, and `session.rs`, which has the state.

mod actions;
mod call_hierarchy;
mod capabilities;
mod command_names;
mod commands;
mod completion;
mod convert;
mod diagnostics;
mod documents;
mod fetching;
mod inputs;
mod previews;
mod progress;
mod requests;
mod restructure;
mod routes;
mod server;
mod session;
mod settings;
mod testing;
mod transport;
mod wakeup;
mod watcher;

use std::time::Duration;

use tower_lsp::LspService;

/// Requests that are still running get this long once the editor has gone.
const GRACE: Duration = Duration::from_secs(1);
/// Walks of deeply nested values need as much stack as a main thread has on Linux.
pub const STACK_BYTES: usize = 8 << 20;
/// Slow requests must not hold up the edits behind them.
const MAX_PENDING_MESSAGES: usize = 4096;

/// Serves one editor on standard input and output. Says whether it asked to shut down first.
pub fn serve() -> anyhow::Result<bool> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().thread_stack_size(STACK_BYTES).build()?;
    let was_shut_down = runtime.block_on(async {
        let (service, socket) =
            LspService::build(server::Server::new).custom_method(transport::REFUSED, server::Server::refuse).finish();
        let (input, reading) = transport::standard_input();
        let server = tower_lsp::Server::new(input, tokio::io::stdout(), socket).concurrency_level(MAX_PENDING_MESSAGES);
        let serving = tokio::spawn(server.serve(service));
        let was_shut_down = reading.await;
        _ = tokio::time::timeout(GRACE, serving).await;
        was_shut_down
    });
    runtime.shutdown_background();
    Ok(was_shut_down)
}
