//! Valid code is quiet, mistakes are found, and `check` shows all that stops a preview.

use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use crate::program::{diagnostics, folder_with, run};

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn folders_in(path: &str) -> Vec<PathBuf> {
    in_project(path).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// Each finding as `SEVERITY CODE FILE:LINE: MESSAGE`, with the first line of its message.
fn findings(folder: &Path) -> Vec<String> {
    let describe = |found: &Json| {
        let text = |name: &str| found[name].as_str().unwrap().lines().next().unwrap();
        let line = &found["range"]["start"]["line"];
        format!("{} {} {}:{line}: {}", text("severity"), text("code"), text("file"), text("message"))
    };
    diagnostics(folder, &[]).iter().map(describe).collect()
}

fn errors_and_warnings(folder: &Path) -> Vec<String> {
    findings(folder).into_iter().filter(|found| found.starts_with("error") || found.starts_with("warning")).collect()
}

/// What the preview lists under "Terraform would stop".
fn stops(folder: &Path) -> Vec<String> {
    let shown = run(folder, &["preview"], "").stdout;
    let listed = shown.lines().skip_while(|line| !line.starts_with("Terraform would stop")).skip(1);
    listed.take_while(|line| !line.is_empty()).map(|line| line.trim().to_owned()).collect()
}

#[test]
fn valid_code_is_quiet() {
    for folder in folders_in("tests/data/valid") {
        assert_eq!(errors_and_warnings(&folder), [""; 0], "{folder:?}");
    }
}

#[test]
fn only_a_stale_install_asks_for_init() {
    let stale = findings(&in_project("tests/data/valid/stale-registry-module"));
    assert_eq!(stale.len(), 2, "{stale:?}");
    assert!(
        stale
            .iter()
            .all(|found| found.starts_with("hint module-source") && found.contains("another source or version"))
    );
    assert_eq!(findings(&in_project("tests/data/valid/git-source-spelling")), [""; 0]);
}

#[test]
fn a_variable_in_prevent_destroy_is_used() {
    assert_eq!(findings(&in_project("tests/data/valid/tofu112-prevent-destroy")), [""; 0]);
}

#[test]
fn mistakes_are_found() {
    for (name, expected) in [
        ("typo-beside-unknown", "error invalid-access main.tf:14: this object has no attribute `szie`"),
        ("output-in-undecided-branch", "warning invalid-access main.tf:6: `module.child` has no output `name`"),
        (
            "no-short-circuit-before-1.12",
            "warning invalid-access main.tf:6: this value is null, so `place` cannot be read from it",
        ),
    ] {
        assert_eq!(errors_and_warnings(&in_project("tests/data/missed").join(name)), [expected]);
    }
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_an_error_only_for_a_configuration_file() {
    let folder = folder_with(&[("main.tf", "output \"a\" { value = 1 }")]);
    for name in ["terraform.tfvars", "prod.tfvars", "shared.tf"] {
        std::os::unix::fs::symlink("../nowhere", folder.path().join(name)).unwrap();
    }
    let found: Vec<String> =
        findings(folder.path()).iter().map(|found| found.split(':').next().unwrap().into()).collect();
    assert_eq!(
        found,
        ["info missing-file prod.tfvars", "error syntax-error shared.tf", "info missing-file terraform.tfvars"]
    );
}

#[test]
fn a_submodule_that_is_not_checked_out_is_undecided() {
    let folder = folder_with(&[
        (".gitmodules", "[submodule \"shared\"]\r\n\tpath = shared\r\n"),
        (
            "prod/main.tf",
            "module \"a\" { source = \"../shared/net\" }\noutput \"a\" { value = file(\"../shared/a.txt\") }",
        ),
    ]);
    std::fs::create_dir(folder.path().join("shared")).unwrap();
    assert_eq!(errors_and_warnings(folder.path()), [""; 0]);
    let preview = run(folder.path(), &["preview", "prod", "--format", "json"], "");
    assert_eq!(preview.code, 0, "{}", preview.stderr);
    let undecided = &serde_json::from_str::<Json>(&preview.stdout).unwrap()["undecided"][0];
    assert_eq!(undecided["address"], "module.a");
    assert!(undecided["reason"].as_str().unwrap().contains("not checked out"));
}

#[test]
fn the_calls_that_trigger_a_modules_fault_are_underlined() {
    let folder = in_project("examples/bucket-lifecycle");
    let places: Vec<String> = stops(&folder).iter().map(|stop| stop.split(": ").next().unwrap().into()).collect();
    assert_eq!(places, ["main.tf:13", "main.tf:28"]);
    let found = errors_and_warnings(&folder);
    assert!(places.iter().all(|place| found.iter().any(|found| found.contains(&format!(" {place}: ")))), "{found:?}");
}

#[test]
fn a_modules_own_hint_hides_no_callers_warning() {
    let call = "provider \"random\" {}\nmodule \"m\" { source = \"../m\" }";
    let folder = folder_with(&[
        ("m/main.tf", "resource \"random_pet\" \"a\" { length = [] }"),
        ("new/main.tf", call),
        ("old/main.tf", call),
        ("old/.terraform.lock.hcl", "provider \"registry.terraform.io/hashicorp/random\" { version = \"2.0.0\" }"),
    ]);
    assert_eq!(stops(&folder.path().join("new")).len(), 1);
    let found = errors_and_warnings(folder.path());
    assert!(matches!(&found[..], [only] if only.starts_with("warning argument-type m/main.tf:1")), "{found:?}");
}

#[test]
fn check_shows_all_that_stops_a_preview() {
    let mut count = 0;
    let roots = folders_in("tests/data/cases").into_iter().map(|case| case.join("bad"));
    // The defaults of a library are checked only when it is previewed.
    let as_root = |folder: &Path| {
        let copy = super::copy_of(folder, |_, text| text.into());
        let settings = copy.path().join("tfsight.hcl");
        let text = std::fs::read_to_string(&settings).unwrap_or_default();
        std::fs::write(settings, format!("roots = [\".\"]\n{text}")).unwrap();
        copy
    };
    for folder in roots.chain(folders_in("tests/data/missed")) {
        let copy = as_root(&folder);
        let found = errors_and_warnings(copy.path());
        for stop in stops(copy.path()) {
            count += 1;
            assert!(found.iter().any(|found| found.ends_with(&format!(" {stop}"))), "{folder:?}: {stop} in {found:?}");
        }
    }
    assert!(count > 10, "{count}");
}

#[test]
fn what_fails_only_in_the_assumed_workspace_is_undecided() {
    let text = "output \"size\" { value = { prod = 3 }[terraform.workspace] }";
    let folder = folder_with(&[("main.tf", text)]);
    let preview = run(folder.path(), &["preview", "--format", "json"], "");
    assert_eq!((preview.code, errors_and_warnings(folder.path())), (0, Vec::new()));
    assert!(preview.stdout.contains("would fail here: this object has no attribute `default`"), "{}", preview.stdout);

    std::fs::write(folder.path().join("tfsight.hcl"), "workspace = \"test\"").unwrap();
    assert_eq!(stops(folder.path()), ["main.tf:1: this object has no attribute `test`"]);
    assert_eq!(errors_and_warnings(folder.path()).len(), 1);
}
