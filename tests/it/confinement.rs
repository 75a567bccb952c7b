//! What is posted shows nothing of the files outside the repository.

#![cfg(unix)]

use std::os::unix::fs::symlink;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::program::{commit, folder_with, run};

const MACHINE: [(&str, &str); 5] = [
    ("machine/token.txt", "SEKRET"),
    ("machine/SEKRET.txt", ""),
    ("machine/values.tfvars", "v = \"SEKRET\""),
    ("machine/broken.txt", "SEKRET SEKRET {"),
    ("machine/module/main.tf", "output \"o\" { value = \"SEKRET\" }"),
];

/// A repository with `files`, beside the files of the machine.
fn repository(files: &[(&str, &str)], links: &[(&str, &str)]) -> (TempDir, PathBuf) {
    let folder = folder_with(&MACHINE);
    let top = folder.path().join("repository");
    std::fs::create_dir(&top).unwrap();
    commit(&top);
    files.iter().for_each(|(name, text)| std::fs::write(top.join(name), text).unwrap());
    links.iter().for_each(|(name, target)| symlink(target, top.join(name)).unwrap());
    (folder, top)
}

fn showing(expression: &str) -> String {
    format!(
        r#"variable "v" {{ default = "" }}
           resource "terraform_data" "a" {{ input = {expression} }}
           check "c" {{
             assert {{
               condition     = !strcontains(jsonencode([var.v, {expression}]), "EKRET")
               error_message = jsonencode({expression})
             }}
           }}
           "#
    )
}

/// A configuration that tries to read outside the repository, with the files and the links that it needs.
type Attempt<'a> = (String, &'a [(&'a str, &'a str)], &'a [(&'a str, &'a str)]);

#[test]
fn no_way_out_of_the_repository_shows_a_file() {
    let local_file =
        showing("data.local_file.f.content") + "data \"local_file\" \"f\" { filename = \"../machine/token.txt\" }";
    let module = showing("module.m.o") + "module \"m\" { source = \"../machine/module\" }";
    let settings = ("tfsight.hcl", "var_files = [\"../machine/values.tfvars\"]");
    let cases: [Attempt; 11] = [
        (showing("file(\"../machine/token.txt\")"), &[], &[]),
        (showing("file(abspath(\"../machine/token.txt\"))"), &[], &[]),
        (showing("templatefile(\"../machine/token.txt\", {})"), &[], &[]),
        (showing("fileset(\"..\", \"machine/*\")"), &[], &[]),
        (showing("file(\"link\")"), &[], &[("link", "../machine/token.txt")]),
        (showing("file(\"link/token.txt\")"), &[], &[("link", "../machine")]),
        (showing("fileset(\".\", \"*/*.txt\")"), &[], &[("link", "../machine")]),
        (showing("var.v"), &[], &[("terraform.tfvars", "../machine/values.tfvars")]),
        (showing("var.v"), &[settings], &[]),
        (local_file, &[], &[]),
        (module, &[], &[]),
    ];
    for (text, files, links) in cases {
        let (_folder, top) = repository(&[&[("main.tf", text.as_str())], files].concat(), links);
        let shows = |arguments: &[&str]| {
            let ran = run(&top, arguments, "");
            assert!(ran.code == 0 || ran.stdout.contains("SEKRET"), "{arguments:?} {text}\n{}", ran.stdout);
            ran.stdout.contains("SEKRET") || ran.stderr.contains("SEKRET")
        };
        assert!(shows(&["preview"]), "{text}");
        assert!(shows(&["preview", "--format=markdown", "--allow-read=.."]), "{text}");
        for posted in [&["check"][..], &["preview", "--format=markdown"], &["preview", "--format=json", "--confine"]] {
            assert!(!shows(posted), "{posted:?} {text}");
        }
        // An earlier revision has the same ways out.
        commit(&top);
        std::fs::write(top.join("main.tf"), "resource \"terraform_data\" \"a\" {}").unwrap();
        assert!(shows(&["preview", "--since=HEAD"]), "{text}");
        assert!(!shows(&["preview", "--since=HEAD", "--format=markdown"]), "{text}");
    }
}

#[test]
fn a_link_gets_no_syntax_error_with_the_lines_of_its_target() {
    for name in ["other.tf", "terraform.tfvars", "tfsight.hcl"] {
        let (_folder, top) = repository(&[("main.tf", "locals {}")], &[(name, "../machine/broken.txt")]);
        let ran = run(&top, &["check"], "");
        assert!(ran.code == 0 && !ran.stdout.contains("SEKRET"), "{}", ran.stdout);
    }
}

#[test]
fn neither_gits_own_files_nor_a_state_outside_are_read() {
    let (_folder, top) = repository(&[("main.tf", &showing("file(\".git/config\")"))], &[]);
    assert!(run(&top, &["preview"], "").stdout.contains("[core]"));
    assert!(!run(&top, &["preview", "--format=markdown"], "").stdout.contains("[core]"));

    std::fs::write(top.join("tfsight.hcl"), "state = \"../machine/token.txt\"").unwrap();
    let ran = run(&top, &["preview", "--format=markdown"], "");
    assert!(ran.code == 2 && ran.stderr.contains("--allow-read"), "{}", ran.stderr);
}

#[test]
fn what_the_command_line_or_settings_above_name_is_read() {
    let (folder, top) = repository(&[("main.tf", &showing("var.v"))], &[]);
    let posted = |more: &[&str]| run(&top, &[&["preview", "--format=markdown"], more].concat(), "").stdout;
    assert!(posted(&["--var-file", "../machine/values.tfvars"]).contains("SEKRET"));
    std::fs::write(folder.path().join("tfsight.hcl"), "var_files = [\"machine/values.tfvars\"]").unwrap();
    assert!(posted(&[]).contains("SEKRET"));
}

#[test]
fn with_no_repository_the_called_modules_are_read_and_nothing_else() {
    let root = showing("[module.m.o, file(\"../machine/token.txt\")]") + "module \"m\" { source = \"../shared\" }";
    let shared =
        [("shared/main.tf", "output \"o\" { value = file(\"${path.module}/a.txt\") }"), ("shared/a.txt", "its own")];
    let folder = folder_with(&[&MACHINE[..], &shared, &[("root/main.tf", &root)]].concat());
    let text = run(folder.path(), &["preview", "root", "--format=markdown"], "").stdout;
    assert!(text.contains("its own") && !text.contains("SEKRET"), "{text}");
}
