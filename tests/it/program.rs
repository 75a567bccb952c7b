//! Running the program in a folder of files.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::Builder::new().prefix("tf é [1] ").tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// Makes the folder a repository if it is none yet, and commits all that is in it.
pub fn commit(folder: &Path) {
    let identity = ["-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false"];
    for step in [&["init"][..], &["add", "--all"], &["commit", "--allow-empty", "--message=."]] {
        assert!(Command::new("git").args(identity).args(step).current_dir(folder).output().unwrap().status.success());
    }
}

/// Installs a shell script as the `random` provider of the root in `folder`.
#[cfg(target_os = "linux")]
pub fn plant_provider(folder: &Path, script: &str) {
    use std::os::unix::fs::PermissionsExt;
    let platform = format!("linux_{}", std::env::consts::ARCH.replace("x86_64", "amd64").replace("aarch64", "arm64"));
    let folder = folder.join(".terraform/providers/registry.terraform.io/hashicorp/random/3.9.0").join(platform);
    let program = folder.join("terraform-provider-random_v3.9.0");
    std::fs::create_dir_all(folder).unwrap();
    std::fs::write(&program, format!("#!/bin/sh\n{script}\n")).unwrap();
    std::fs::set_permissions(program, std::fs::Permissions::from_mode(0o755)).unwrap();
}

pub fn run(folder: &Path, arguments: &[&str], stdin: &str) -> Ran {
    run_with(folder, arguments, stdin, &[])
}

pub fn run_with(folder: &Path, arguments: &[&str], stdin: &str, environment: &[(&str, &Path)]) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tfsight"));
    command.envs(environment.iter().copied());
    command.args(arguments).current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || input.write_all(stdin.as_bytes()));
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}
