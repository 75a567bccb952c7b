//! `tfsight trust`, and programs planted in `.terraform`.

#![cfg(target_os = "linux")]

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::program::{Ran, commit, folder_with, plant_provider, run_with};

struct User {
    home: TempDir,
    project: TempDir,
}

impl User {
    /// The project's `random` provider is a script that leaves its environment in `ran`.
    fn with_planted(script: &str) -> User {
        let config = "resource \"random_pet\" \"a\" { lenght = 1 }\n";
        let user = User {
            home: folder_with(&[]),
            project: folder_with(&[("main.tf", config), ("tfsight.hcl", "trusted = true\ntrust = [\".\"]\n")]),
        };
        plant_provider(
            user.project.path(),
            &format!("export > '{}'\n{script}", user.home.path().join("ran").display()),
        );
        user
    }

    fn run(&self, arguments: &[&str]) -> Ran {
        let home = self.home.path();
        let environment =
            [("XDG_CONFIG_HOME", home), ("XDG_CACHE_HOME", home), ("AWS_SECRET_ACCESS_KEY", Path::new("made-up"))];
        run_with(self.project.path(), arguments, "", &environment)
    }

    fn planted_environment(&self) -> Option<String> {
        let environment = fs::read_to_string(self.home.path().join("ran")).ok()?;
        fs::remove_file(self.home.path().join("ran")).unwrap();
        Some(environment)
    }
}

#[test]
fn a_planted_program_runs_only_while_its_folder_is_trusted() {
    let user = User::with_planted("exit 1");
    commit(user.project.path());
    let hints = user.run(&["check", "--format", "json"]).stdout.matches("trust this folder").count();
    user.run(&["preview"]);
    assert_eq!((hints, user.planted_environment()), (1, None));

    assert_eq!(user.run(&["trust"]).code, 0);
    assert_eq!(
        user.run(&["trust", "--list"]).stdout.trim(),
        user.project.path().canonicalize().unwrap().to_str().unwrap()
    );
    user.run(&["preview", "--since", "HEAD"]);
    assert_eq!(user.planted_environment(), None);
    user.run(&["check"]);
    assert!(!user.planted_environment().unwrap().contains("AWS_SECRET"));

    assert_eq!(user.run(&["trust", "--revoke"]).code, 0);
    user.run(&["check"]);
    assert_eq!(user.planted_environment(), None);
}

#[test]
fn a_broken_provider_costs_one_info_and_the_bundle_takes_over() {
    for (script, words) in [("exit 1", "crashed"), ("echo hello", "does not speak")] {
        let user = User::with_planted(script);
        user.run(&["trust"]);
        let found = user.run(&["check", "--format", "json"]).stdout;
        assert_eq!(found.matches("\"info\"").count(), 1, "{found}");
        assert!(found.contains(words) && found.contains("`length`"), "{found}");
    }
}

#[test]
fn the_list_keeps_what_it_does_not_know_and_a_damaged_one_is_left_alone() {
    let user = User::with_planted("exit 1");
    let list = user.home.path().join("tfsight/trust.json");
    fs::create_dir_all(list.parent().unwrap()).unwrap();
    fs::write(&list, r#"{"folders": ["/elsewhere"], "later": 1}"#).unwrap();
    user.run(&["trust"]);
    let text = fs::read_to_string(&list).unwrap();
    assert!(text.contains("/elsewhere") && text.contains("later"), "{text}");

    fs::write(&list, "{\"folders\": [").unwrap();
    let ran = user.run(&["trust"]);
    assert!(ran.code == 2 && ran.stderr.contains("trust.json"), "{}", ran.stderr);
    assert_eq!(fs::read_to_string(&list).unwrap(), "{\"folders\": [");
}
