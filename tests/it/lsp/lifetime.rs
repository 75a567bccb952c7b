//! Neither the server nor its providers outlive the editor.

#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;
use std::rc::Rc;
use std::time::Duration;

use serde_json::json;

use super::editor::Editor;
use crate::program::{folder_with, plant_provider};

#[test]
fn it_ends_when_its_input_does() {
    assert_eq!(Editor::start(&[]).exit_code(true), Some(1));
}

#[test]
fn it_ends_with_the_editor_though_the_pipe_stays_open() {
    let mut process = Command::new("sleep").arg("600").spawn().unwrap();
    let mut editor = Editor::start_with(&[], json!({"processId": process.id()}));
    process.kill().and_then(|()| process.wait()).unwrap();
    assert_eq!(editor.exit_code(false), Some(1));
}

#[test]
fn an_editor_that_cannot_be_seen_is_not_taken_for_dead() {
    let mut editor = Editor::start_with(&[("main.tf", "locals {\n")], json!({"processId": i32::MAX}));
    assert_eq!(editor.await_problems("main.tf", 1)[0]["code"], "syntax-error");
}

fn eventually<T>(what: &str, look: impl Fn() -> Option<T>) -> T {
    let attempts = (0..6000).map(|_| look().ok_or_else(|| std::thread::sleep(Duration::from_millis(10))));
    attempts.flatten().next().unwrap_or_else(|| panic!("{what} never happened"))
}

#[test]
fn a_provider_that_hangs_ends_with_the_server() {
    for is_killed in [false, true] {
        let (folder, notes) = (folder_with(&[("main.tf", "resource \"random_pet\" \"a\" {}\n")]), folder_with(&[]));
        let id_file = notes.path().join("id");
        plant_provider(folder.path(), &format!("echo $$ > '{}'\nexec /bin/sleep 600", id_file.display()));
        let mut editor = Editor::initialize(Rc::new(folder), json!({"initializationOptions": {"trusted": true}}));
        editor.notify("initialized", json!({}));
        let id: u32 = eventually("its start", || fs::read_to_string(&id_file).ok()?.trim().parse().ok());
        if is_killed {
            editor.kill_server();
        }
        editor.exit_code(true);
        // A process that has ended has no command line, even while nobody has reaped it.
        eventually("its end", || fs::read(format!("/proc/{id}/cmdline")).unwrap_or_default().is_empty().then_some(()));
    }
}
