//! Changes on disk that the editor says nothing of. The workspace is the folder `ws`.

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use serde_json::json;
use tower_lsp::lsp_types::Url;

use super::editor::Editor;
use crate::program::folder_with;

const BROKEN: &str = "output \"o\" {\n  value = local.a\n}\n";
const DECLARED: &str = "locals {\n  a = 1\n}\n";

fn start(files: &[(&str, &str)], links: &[(&str, &str)]) -> Editor {
    let folder = folder_with(files);
    links.iter().for_each(|(link, target)| symlink(target, folder.path().join(link)).unwrap());
    let root = Url::from_file_path(folder.path().join("ws")).unwrap();
    let mut editor = Editor::initialize(folder.into(), json!({"rootUri": root}));
    editor.notify("initialized", json!({}));
    editor
}

fn write(editor: &Editor, name: &str, text: &str) {
    crate::program::write(editor.folder.path(), name, text);
}

/// `ws/main.tf` has a problem, loses it once `name` has the one text, and gets it back with the other.
fn toggle(editor: &mut Editor, name: &str, [mended, broken]: [&str; 2]) {
    editor.await_problems("ws/main.tf", 1);
    write(editor, name, mended);
    editor.await_problems("ws/main.tf", 0);
    write(editor, name, broken);
    editor.await_problems("ws/main.tf", 1);
}

#[test]
fn the_folder_is_replaced() {
    let removals: [fn(&Path); 2] = [
        |folder| fs::remove_dir_all(folder).unwrap(),
        |folder| fs::rename(folder, folder.with_file_name("old")).unwrap(),
    ];
    for remove in removals {
        let mut editor = start(&[("ws/main.tf", BROKEN)], &[]);
        editor.await_problems("ws/main.tf", 1);
        remove(&editor.folder.path().join("ws"));
        editor.await_problems("ws/main.tf", 0);
        write(&editor, "ws/main.tf", BROKEN);
        toggle(&mut editor, "ws/main.tf", ["", BROKEN]);
    }
}

#[test]
fn the_folder_is_a_link_that_is_pointed_elsewhere() {
    let mut editor = start(&[("one/main.tf", BROKEN), ("two/main.tf", "")], &[("ws", "one")]);
    editor.await_problems("ws/main.tf", 1);
    let folder = editor.folder.path();
    symlink("two", folder.join("next")).and_then(|()| fs::rename(folder.join("next"), folder.join("ws"))).unwrap();
    editor.await_problems("ws/main.tf", 0);
    write(&editor, "two/main.tf", BROKEN);
    editor.await_problems("ws/main.tf", 1);
}

#[test]
fn an_ignore_file_changes() {
    for name in ["ws/.gitignore", ".gitignore", ".git/info/exclude"] {
        let mut editor = start(&[("ws/main.tf", BROKEN), (".git/HEAD", ""), (name, "")], &[]);
        toggle(&mut editor, name, ["main.tf\n", ""]);
    }
}

#[test]
fn settings_above_the_workspace_come_and_change() {
    let mut editor = start(&[("ws/main.tf", BROKEN)], &[]);
    toggle(&mut editor, "tfsight.hcl", ["rules {\n  undeclared-reference = \"off\"\n}\n", ""]);
}

#[test]
fn the_target_of_a_link_changes() {
    for target in ["shared/locals.tf", "ws/shared/locals.txt"] {
        let links = [("ws/locals.tf", "../hop.tf"), ("hop.tf", target), ("ws/circle", "circle")];
        let mut editor = start(&[("ws/main.tf", BROKEN), (target, "")], &links);
        toggle(&mut editor, target, [DECLARED, ""]);
    }
}

#[test]
fn a_data_file_outside_comes_with_its_folders_and_changes() {
    let main = "output \"o\" {\n  value = jsondecode(file(\"../data/deep/a.json\")).a\n}\n";
    let mut editor = start(&[("ws/main.tf", main)], &[]);
    toggle(&mut editor, "data/deep/a.json", ["{\"a\": 1}", "{}"]);
}

#[test]
fn a_module_behind_a_linked_folder_gets_a_file() {
    let main = "module \"m\" {\n  source = \"./lib/m\"\n  size   = 1\n}\n";
    let mut editor = start(&[("ws/main.tf", main), ("lib/m/main.tf", "")], &[("ws/lib", "../lib")]);
    toggle(&mut editor, "lib/m/variables.tf", ["variable \"size\" {}", ""]);
}
