//! A running provider, with blocking calls.

use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use prost::Message;
use tokio::runtime::Runtime;
use tonic::transport::{Channel, Endpoint};

use super::messages::{self, Diagnostic, Empty};
use super::process::Process;
use super::wire::{self, Wire};
use crate::address::Mode;
use crate::schema::ProviderParts;

const MESSAGE_LIMIT: usize = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Five,
    Six,
}

/// Reads as the end of "the provider …".
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PluginError {
    #[error("could not be started ({0})")]
    Start(String),
    #[error("crashed")]
    Crashed,
    #[error("did not answer within {} seconds", .0.as_secs())]
    TimedOut(Duration),
    #[error("does not speak plugin protocol 5 or 6")]
    Nonsense,
    #[error("refused a call")]
    Refused,
}

pub struct Plugin {
    channel: Channel,
    protocol: Protocol,
    /// How long a call may take.
    pub patience: Duration,
    _process: Process,
}

pub(super) fn runtime() -> &'static Runtime {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        builder.worker_threads(1).enable_all().build().expect("a thread for providers")
    });
    &RUNTIME
}

impl Plugin {
    pub fn start(
        program: &Path,
        extra_environment: &[(String, String)],
        patience: Duration,
    ) -> Result<Plugin, PluginError> {
        let (process, handshake) = Process::start(program, extra_environment, patience)?;
        let endpoint = Endpoint::from_shared(handshake.endpoint).map_err(|_| PluginError::Nonsense)?;
        let connect = async { tokio::time::timeout(patience, endpoint.connect()).await };
        let connected = runtime().block_on(connect).map_err(|_| PluginError::TimedOut(patience))?;
        Ok(Plugin {
            channel: connected.map_err(|_| PluginError::Nonsense)?,
            protocol: handshake.protocol,
            patience,
            _process: process,
        })
    }

    /// `methods` are the call's names in protocols 5 and 6.
    pub(super) fn call<Request, Response>(&self, methods: [&str; 2], request: Request) -> Result<Response, PluginError>
    where
        Request: Message + 'static,
        Response: Message + Default + 'static,
    {
        let path = match self.protocol {
            Protocol::Five => format!("/tfplugin5.Provider/{}", methods[0]),
            Protocol::Six => format!("/tfplugin6.Provider/{}", methods[1]),
        };
        let path = path.parse().map_err(|_| PluginError::Nonsense)?;
        let mut grpc = tonic::client::Grpc::new(self.channel.clone()).max_decoding_message_size(MESSAGE_LIMIT);
        let call = async {
            grpc.ready().await.map_err(|_| PluginError::Crashed)?;
            let codec = tonic_prost::ProstCodec::default();
            match grpc.unary(tonic::Request::new(request), path, codec).await {
                Ok(response) => Ok(response.into_inner()),
                Err(status) if std::error::Error::source(&status).is_some() => Err(PluginError::Crashed),
                Err(status) if status.code() == tonic::Code::Internal => Err(PluginError::Nonsense),
                Err(_) => Err(PluginError::Refused),
            }
        };
        let limited = runtime().block_on(async { tokio::time::timeout(self.patience, call).await });
        limited.map_err(|_| PluginError::TimedOut(self.patience))?
    }

    /// Everything but the source and the version, which a provider does not tell.
    pub fn schemas(&self) -> Result<ProviderParts, PluginError> {
        let schemas: messages::Schemas = self.call(["GetSchema", "GetProviderSchema"], Empty {})?;
        if schemas.diagnostics.iter().any(Diagnostic::is_error) {
            return Err(PluginError::Refused);
        }
        let identities = match self.call(["GetResourceIdentitySchemas"; 2], Empty {}) {
            // Identities are newer than many providers.
            Err(PluginError::Refused) => messages::Identities::default(),
            answer => answer?,
        };
        super::schemas::convert(schemas, identities, self.protocol).ok_or(PluginError::Nonsense)
    }

    pub fn validate(&self, mode: Mode, type_name: &str, config: &Wire) -> Result<Vec<Diagnostic>, PluginError> {
        let methods = match mode {
            Mode::Managed => ["ValidateResourceTypeConfig", "ValidateResourceConfig"],
            Mode::Data => ["ValidateDataSourceConfig", "ValidateDataResourceConfig"],
            Mode::Ephemeral => ["ValidateEphemeralResourceConfig"; 2],
            Mode::Action => ["ValidateActionConfig"; 2],
        };
        let request = messages::Validate {
            type_name: type_name.to_owned(),
            config: Some(wire::encode(config)),
            capabilities: (mode == Mode::Managed).then_some(messages::Capabilities { write_only_attributes: true }),
        };
        Ok(self.call::<_, messages::Diagnostics>(methods, request)?.diagnostics)
    }
}
