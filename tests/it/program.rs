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
    files.iter().for_each(|(name, text)| write(folder.path(), name, text));
    folder
}

pub fn write(folder: &Path, name: &str, text: &str) {
    let path = folder.join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, text).unwrap();
}

pub fn git(folder: &Path, arguments: &[&str]) {
    let identity = ["-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false"];
    assert!(Command::new("git").args(identity).args(arguments).current_dir(folder).output().unwrap().status.success());
}

/// Makes the folder a repository if it is none yet, and commits all that is in it.
pub fn commit(folder: &Path) {
    for step in [&["init"][..], &["add", "--all"], &["commit", "--allow-empty", "--message=."]] {
        git(folder, step);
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

/// A repository of the files in `text`, each of which starts with a line `#- PATH`.
pub fn estate(text: &str) -> TempDir {
    let files: Vec<(&str, &str)> = text.split("#- ").skip(1).map(|file| file.split_once('\n').unwrap()).collect();
    let folder = folder_with(&files);
    commit(folder.path());
    folder
}

pub fn json(folder: &Path, arguments: &[&str]) -> serde_json::Value {
    let ran = run(folder, &[arguments, &["--format", "json"]].concat(), "");
    serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{}", ran.stderr))
}

/// All that `check` finds.
pub fn diagnostics(folder: &Path, arguments: &[&str]) -> Vec<serde_json::Value> {
    json(folder, &[&["check"], arguments].concat())["diagnostics"].as_array().unwrap().clone()
}

/// What `check` finds, but for unused declarations, as `severity code file:line message`.
pub fn findings(folder: &Path, arguments: &[&str]) -> Vec<String> {
    let all = diagnostics(folder, arguments).into_iter().filter(|found| found["code"] != "unused-declaration");
    let describe = |found: serde_json::Value| {
        let [severity, code, file, message] =
            ["severity", "code", "file", "message"].map(|key| found[key].as_str().unwrap());
        format!("{severity} {code} {file}:{} {message}", found["range"]["start"]["line"])
    };
    all.map(describe).collect()
}

/// Each finding must have all the pieces of its line in `expected`, which `|` separates.
#[track_caller]
pub fn assert_findings(found: &[String], expected: &[&str]) {
    let fits = |(found, expected): (&String, &&str)| expected.split('|').all(|piece| found.contains(piece));
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(fits), "{found:#?}");
}

pub fn evaluate(folder: &Path, arguments: &[&str]) -> String {
    let ran = run(folder, &[&["eval"], arguments].concat(), "");
    format!("{}{}", ran.stdout, ran.stderr).split_whitespace().collect::<Vec<_>>().join(" ")
}
