//! However writing ends, each file is wholly old or wholly new.

#![cfg(unix)]

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Output};

use crate::program::{folder_with, run};

const WRITERS: [&str; 2] = ["fmt", "check --fix"];
const SMALL: &str = "output \"a\" {\n  value = \"${path.module}\"\n}\n";

fn large() -> String {
    SMALL.replace("\"a\"", "\"z\"") + &"# padding\n".repeat(10_000)
}

/// With room for only a part of the large file. The write that passes it kills the program,
/// unless `setup` has that signal ignored; it then fails, as on a full disk.
fn run_short_of_room(folder: &Path, setup: &str, command: &str) -> Output {
    let script = format!("ulimit -c 0; ulimit -f 16; {setup} exec \"$0\" {command}");
    Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_tfsight")]).current_dir(folder).output().unwrap()
}

#[test]
fn being_killed_in_the_middle_of_a_file_loses_nothing() {
    for command in WRITERS {
        let folder = folder_with(&[("z.tf", &large())]);
        assert!(run_short_of_room(folder.path(), "", command).status.signal().is_some());
        assert_eq!(fs::read_to_string(folder.path().join("z.tf")).unwrap(), large());
        // What it left behind is in nobody's way.
        assert_eq!(run(folder.path(), &command.split(' ').collect::<Vec<_>>(), "").code, 0);
        assert_eq!(
            fs::read_to_string(folder.path().join("z.tf")).unwrap(),
            large().replace("\"${path.module}\"", "path.module")
        );
    }
}

#[test]
fn a_full_disk_is_named_and_leaves_nothing_behind() {
    for command in WRITERS {
        let folder = folder_with(&[("z.tf", &large())]);
        let ran = run_short_of_room(folder.path(), "trap '' XFSZ;", command);
        let said = String::from_utf8_lossy(&ran.stderr);
        assert!(ran.status.code() == Some(2) && said.contains("z.tf") && said.contains("too large"), "{said}");
        assert_eq!(fs::read_to_string(folder.path().join("z.tf")).unwrap(), large());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
fn fixes_reach_all_their_files_or_none() {
    let folder = folder_with(&[("a.tf", SMALL), ("z.tf", &large())]);
    assert_eq!(run_short_of_room(folder.path(), "trap '' XFSZ;", "check --fix").status.code(), Some(2));
    assert_eq!(fs::read_to_string(folder.path().join("a.tf")).unwrap(), SMALL);
}

#[test]
fn bytes_that_are_not_text_are_not_overwritten() {
    let (folder, bytes) = (folder_with(&[]), [b"# caf\xe9\n", SMALL.as_bytes()].concat());
    fs::write(folder.path().join("a.tf"), &bytes).unwrap();
    for command in WRITERS {
        let ran = run(folder.path(), &command.split(' ').collect::<Vec<_>>(), "");
        assert!(ran.code == 2 && ran.stderr.contains("UTF-8"), "{}", ran.stderr);
        assert_eq!(fs::read(folder.path().join("a.tf")).unwrap(), bytes);
    }
}
