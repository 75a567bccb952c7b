//! Starts a provider's program and reads where it listens.

use std::io::{BufRead, BufReader, Read};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use tempfile::TempDir;

use super::client::{PluginError, Protocol, runtime};

/// Tells the program that a plugin host started it. It is a constant of the protocol, no secret.
const COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";
const LOG_SETTINGS: [&str; 6] = [
    "TF_LOG_PROVIDER",
    "TF_LOG_SDK",
    "TF_LOG_SDK_FRAMEWORK",
    "TF_LOG_SDK_HELPER_SCHEMA",
    "TF_LOG_SDK_MUX",
    "TF_LOG_SDK_PROTO",
];

/// Stops the program when dropped.
pub struct Process {
    child: Child,
    /// Its home, working and temporary folder, so that it finds nobody's credentials.
    _home: TempDir,
}

pub struct Handshake {
    pub protocol: Protocol,
    pub endpoint: String,
}

impl Process {
    pub fn start(
        program: &Path,
        extra_environment: &[(String, String)],
        patience: Duration,
    ) -> Result<(Process, Handshake), PluginError> {
        let cannot_start = |error: std::io::Error| PluginError::Start(error.to_string());
        let home = private_folder().map_err(cannot_start)?;
        let mut command = Command::new(std::path::absolute(program).map_err(cannot_start)?);
        command
            .env_clear()
            .envs(std::env::var_os("SystemRoot").map(|root| ("SystemRoot", root)))
            .envs(["HOME", "USERPROFILE", "TMPDIR", "TMP"].map(|name| (name, home.path())))
            .envs(LOG_SETTINGS.map(|name| (name, "off")))
            .env("TF_PLUGIN_MAGIC_COOKIE", COOKIE)
            .env("PLUGIN_PROTOCOL_VERSIONS", "5,6")
            .envs([("PLUGIN_MIN_PORT", "10000"), ("PLUGIN_MAX_PORT", "25000")])
            .envs(extra_environment.iter().cloned())
            .current_dir(home.path())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        die_with_this_process(&mut command);
        // The signal on death follows the thread that spawned, and the runtime's lives to the end.
        let spawned = runtime().block_on(runtime().spawn(async move { command.spawn() }));
        let mut child = spawned.map_err(|e| cannot_start(e.into()))?.map_err(cannot_start)?;

        let (sender, first_line) = mpsc::channel();
        let output = child.stdout.take();
        let process = Process { child, _home: home };
        std::thread::spawn(move || {
            let mut output = BufReader::new(output?);
            let mut line = Vec::new();
            output.by_ref().take(8192).read_until(b'\n', &mut line).ok()?;
            sender.send(String::from_utf8_lossy(&line).into_owned()).ok()?;
            std::io::copy(&mut output, &mut std::io::sink()).ok()
        });
        match first_line.recv_timeout(patience) {
            Ok(line) if line.is_empty() => Err(PluginError::Crashed),
            Ok(line) => Ok((process, Handshake::parse(&line).ok_or(PluginError::Nonsense)?)),
            Err(_) => Err(PluginError::TimedOut(patience)),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        #[cfg(target_os = "linux")]
        // SAFETY: the group is the child's own, and its number stays taken until the `wait` below.
        unsafe {
            libc::killpg(self.child.id() as libc::pid_t, libc::SIGKILL);
        }
        // Both fail only when it has already ended.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Handshake {
    fn parse(line: &str) -> Option<Handshake> {
        let fields: Vec<&str> = line.trim().split('|').collect();
        let ["1", version, network, address, "grpc", ..] = fields[..] else {
            return None;
        };
        let protocol = match version {
            "5" => Protocol::Five,
            "6" => Protocol::Six,
            _ => return None,
        };
        let endpoint = match network {
            "unix" => format!("unix://{address}"),
            "tcp" if address.parse::<SocketAddr>().ok()?.ip().is_loopback() => {
                format!("http://{address}")
            }
            _ => return None,
        };
        Some(Handshake { protocol, endpoint })
    }
}

fn private_folder() -> std::io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("tfsight-").tempdir()
}

#[cfg(target_os = "linux")]
fn die_with_this_process(command: &mut Command) {
    use std::os::unix::process::CommandExt;
    command.process_group(0);
    // SAFETY: `prctl` is a plain system call, which is safe between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
}

#[cfg(not(target_os = "linux"))]
fn die_with_this_process(_: &mut Command) {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_handshake_must_name_this_machine_and_a_known_protocol() {
        let endpoint = |line| Handshake::parse(line).map(|handshake| handshake.endpoint);
        assert_eq!(endpoint("1|5|unix|/tmp/p|grpc|\n").unwrap(), "unix:///tmp/p");
        assert_eq!(endpoint("1|6|tcp|127.0.0.1:10000|grpc").unwrap(), "http://127.0.0.1:10000");
        assert_eq!(endpoint("1|6|tcp|192.0.2.1:80|grpc"), None);
        assert_eq!(endpoint("1|4|unix|/tmp/p|netrpc"), None);
        assert_eq!(endpoint("hello"), None);
    }
}
