//! `tfsight serve`.

use super::Outcome;

#[derive(clap::Args)]
pub struct Arguments {
    /// Accepted for editors that pass it; there is no other transport
    #[arg(long = "stdio")]
    _stdio: bool,
}

/// As LSP asks, the status is 1 if the editor left without `shutdown`.
pub fn run(_: Arguments) -> anyhow::Result<Outcome> {
    Ok(Outcome::reporting(!crate::lsp::serve()?))
}
