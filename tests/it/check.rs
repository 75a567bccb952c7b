use serde_json::Value as Json;

use crate::program::{diagnostics, folder_with, run};

const DUPLICATE: &str = "output \"é\" {\n  value = { a = 1, a = 2 }\n}\n";

fn codes(files: &[(&str, &str)], arguments: &[&str]) -> Vec<String> {
    let word = |found: &Json, key: &str| found[key].as_str().unwrap().to_owned();
    diagnostics(folder_with(files).path(), arguments)
        .iter()
        .map(|found| format!("{} {} {}", word(found, "file"), word(found, "severity"), word(found, "code")))
        .collect()
}

#[test]
fn the_exit_status_tells_findings_from_a_wrong_call() {
    let folder = folder_with(&[("bad/main.tf", DUPLICATE), ("good/main.tf", "locals { unused = 1 }")]);
    let status = |arguments: &[&str]| run(folder.path(), arguments, "").code;
    assert_eq!(
        [
            status(&["check", "good"]),
            status(&["check", "bad/main.tf"]),
            status(&["check", "gone"]),
            status(&["check", "--var", "x"])
        ],
        [0, 1, 2, 2]
    );
}

#[test]
fn sarif_and_github_escape_what_they_must() {
    let folder = folder_with(&[("a, b/main.tf", DUPLICATE)]);
    let sarif: Json = serde_json::from_str(&run(folder.path(), &["check", "--format", "sarif"], "").stdout).unwrap();
    for rule in sarif["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap() {
        let description = rule["fullDescription"]["text"].as_str().unwrap();
        assert!(description.len() <= 1024 && !description.contains("```"), "{description}");
    }
    let location = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(
        (&location["artifactLocation"]["uri"], &location["region"]["startColumn"]),
        (&"a,%20b/main.tf".into(), &13.into())
    );
    assert!(
        run(folder.path(), &["check", "--format", "github"], "")
            .stdout
            .starts_with("::warning file=a%2C b/main.tf,line=2,")
    );
}

#[cfg(unix)]
#[test]
fn the_recipe_for_sarif_reaches_its_upload() {
    let manual = include_str!("../../docs/ci.md");
    let step = manual.lines().find_map(|line| line.split_once("run: tfsight check --format sarif")).unwrap().1;
    let folder = folder_with(&[("main.tf", DUPLICATE)]);
    let succeeds = |path: &str| {
        let script = format!("\"$0\" check {path} --format sarif{step}");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-ec", &script, env!("CARGO_BIN_EXE_tfsight")]).current_dir(folder.path());
        shell.output().unwrap().status.success()
    };
    assert!(!succeeds("absent"));
    assert!(succeeds("."));
    assert!(std::fs::read_to_string(folder.path().join("tfsight.sarif")).unwrap().contains("duplicate-key"));
}

#[test]
fn a_fix_keeps_comments_and_line_ends_and_diff_writes_nothing() {
    let text = "\u{feff}# é\r\noutput \"a\" {\r\n\tvalue = {\r\n\t\ta = 1\r\n\t\ta = 2 # wins\r\n\t}\r\n}";
    let folder = folder_with(&[("main.tf", text)]);
    let read = || std::fs::read_to_string(folder.path().join("main.tf")).unwrap();
    assert!(run(folder.path(), &["check", "--diff"], "").stdout.contains("-\t\ta = 1"));
    assert_eq!(read(), text);
    assert_eq!(run(folder.path(), &["check", "--fix"], "").code, 0);
    assert_eq!(read(), text.replace("\t\ta = 1\r\n", ""));
}

#[test]
fn only_unsafe_fixes_delete_a_declaration() {
    let text = "variable \"v\" {}\n\nlocals {\n  a = 1\n}\n";
    let folder = folder_with(&[("main.tf", text)]);
    let after = |flag: &str| {
        run(folder.path(), &["check", flag], "");
        std::fs::read_to_string(folder.path().join("main.tf")).unwrap()
    };
    assert_eq!(after("--fix"), text);
    assert_eq!(after("--unsafe-fixes"), text.replace("  a = 1\n", ""));
}

#[cfg(unix)]
#[test]
fn a_file_that_modules_share_by_a_link_is_not_tidied() {
    let shared = "locals {\n  a = 1\n  b = 2\n}\n";
    let folder = folder_with(&[
        ("a/shared.tf", shared),
        ("a/main.tf", "output \"a\" { value = local.a }"),
        ("b/main.tf", "output \"b\" { value = local.b }"),
    ]);
    std::os::unix::fs::symlink("../a/shared.tf", folder.path().join("b/shared.tf")).unwrap();
    assert_eq!(run(folder.path(), &["check", "--unsafe-fixes"], "").stdout, "");
    assert_eq!(std::fs::read_to_string(folder.path().join("a/shared.tf")).unwrap(), shared);
}

#[test]
fn what_old_releases_need_is_not_fixed() {
    let old = "terraform { required_version = \"~> 0.11.0\" }\nvariable \"a\" { type = \"string\" }\noutput \"a\" { value = \"${var.a}\" }\n";
    assert_eq!(run(folder_with(&[("main.tf", old)]).path(), &["check", "--diff"], "").stdout, "");
}

#[test]
fn ignore_comments_reach_a_line_an_attribute_or_a_block() {
    let text = "locals {\n  a = { k = 1, k = 2 } # tfsight-ignore: duplicate-key, unused-declaration\n  // tfsight-ignore: duplicate-key it is meant\n  b = {\n    k = 1\n    k = 2\n  }\n}\n# tfsight-ignore: duplicate-key\n";
    assert_eq!(codes(&[("main.tf", &format!("{text}{DUPLICATE}"))], &[]), ["main.tf hint unused-declaration"]);
}

/// Every setting of the first format of `tfsight.hcl`, which each later release must still read.
#[test]
fn settings_of_every_kind() {
    let settings = r#"
        exclude   = ["old/**"]
        roots     = ["app"]
        libraries = ["lib"]
        var_files = ["shared.tfvars"]
        state     = "app/terraform.tfstate"
        schemas   = ["acme.json"]
        knowledge = ["acme.hcl"]
        dialect   = "opentofu"
        workspace = "prod"
        rules {
          duplicate-key      = "error"
          unused-declaration = "off"
        }
    "#;
    let schema = r#"{"provider_schemas": {"hashicorp/acme": {"resource_schemas": {"acme_disk": {"block": {"attributes": {"size": {"type": "number", "optional": true}}}}}}}}"#;
    let knowledge = "resource \"acme_disk\" {\n check \"\" {\n when = self.size > 9\n blame = self.size\n message = \"too large\"\n }\n}";
    let disk = "variable \"size\" {}\nresource \"acme_disk\" \"a\" {\n size = terraform.workspace == \"prod\" ? var.size : 1\n}\n";
    let files = [
        ("tfsight.hcl", settings),
        ("acme.json", schema),
        ("acme.hcl", knowledge),
        ("shared.tfvars", "size = 10"),
        ("app/main.tf", disk),
        ("lib/main.tf", &format!("{disk}{DUPLICATE}locals {{ a = 1 }}")),
        ("old/a/main.tf", "{"),
    ];
    assert_eq!(codes(&files, &[]), ["lib/main.tf error duplicate-key", "shared.tfvars warning service-constraint"]);
}

#[test]
fn a_mistake_in_the_settings_costs_only_itself() {
    let files = [("tfsight.hcl", "exclued = []\nrules {\n  duplicate-key = \"off\"\n}"), ("main.tf", DUPLICATE)];
    assert_eq!(codes(&files, &[]), ["tfsight.hcl error invalid-settings"]);
}

#[test]
fn inputs_take_terraforms_precedence() {
    let folder = folder_with(&[
        ("main.tf", "variable \"a\" {}\nvariable \"b\" {}\nvariable \"c\" { type = list(number) }"),
        ("terraform.tfvars", "a = 1\nb = 1"),
        ("z.auto.tfvars.json", r#"{"a": 2}"#),
        ("extra.tfvars", "b = 3\nc = [3]"),
    ]);
    let arguments = ["eval", "[var.a, var.b, var.c]", "--var", "b=4", "--var-file", "extra.tfvars", "--var", "c=[5]"];
    assert_eq!(run(folder.path(), &arguments, "").stdout, "[2, 3, [5]]\n");
}

#[test]
fn json_override_and_tofu_files_make_one_module() {
    let json = r#"{"locals": {"a": "${upper(var.v)}"}, "variable": {"v": {"type": "string", "default": "${x}"}}}"#;
    let files = [
        ("main.tf.json", json),
        ("b.tf", "locals { b = 1 }"),
        ("b.tofu", "locals {\n b = 2\n c = 2\n}"),
        ("override.tf", "locals { c = 3 }"),
    ];
    assert_eq!(
        run(folder_with(&files).path(), &["eval", "[local.a, local.b, local.c]"], "").stdout,
        "[\"$${X}\", 2, 3]\n"
    );
}

#[test]
fn an_installed_module_is_followed_and_its_faults_stand_at_the_call() {
    let files = [
        ("main.tf", "module \"a\" {\n source = \"acme/disk/aws\"\n}\noutput \"a\" { value = module.a.nmae }"),
        (
            ".terraform/modules/modules.json",
            r#"{"Modules": [{"Key": "a", "Source": "registry.terraform.io/acme/disk/aws", "Dir": ".terraform/modules/a"}]}"#,
        ),
        (
            ".terraform/modules/a/main.tf",
            "variable \"v\" { default = null }\noutput \"name\" { value = var.v.name }\nlocals { a = { k = 1, k = 2 } }",
        ),
    ];
    assert_eq!(codes(&files, &[]), ["main.tf warning invalid-access", "main.tf error invalid-access"]);
}

#[test]
fn a_sensitive_value_is_in_no_output() {
    let main = "variable \"a\" {\n type = number\n sensitive = true\n}\nvariable \"b\" { sensitive = true }\nlocals { c = [tonumber(var.b), { x = 1 }[var.b], cidrhost(var.b, 1)] }";
    let folder = folder_with(&[("main.tf", main), ("terraform.tfvars", "a = \"hunter2\"\nb = \"hunter2\"")]);
    for arguments in [
        &["check"][..],
        &["check", "--format", "json"],
        &["eval", "var.b"],
        &["eval", "local.c"],
        &["eval", "--format", "json", "[var.b]"],
    ] {
        let ran = run(folder.path(), arguments, "");
        assert!(!(ran.stdout + &ran.stderr).contains("hunter2"), "{arguments:?}");
    }
}

#[test]
fn another_encoding_or_line_end_is_named() {
    let folder = folder_with(&[("mac/main.tf", "locals {\r}\r"), ("wide/main.tf", "")]);
    let wide: Vec<u8> = "\u{feff}locals {}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(folder.path().join("wide/main.tf"), wide).unwrap();
    let report = run(folder.path(), &["check"], "").stdout;
    assert!(report.contains("LF or CRLF") && report.contains("not UTF-8"), "{report}");
}

#[test]
fn rules_are_listed_and_explained() {
    let folder = folder_with(&[]);
    assert!(run(folder.path(), &["rules"], "").stdout.contains("lookup-on-iterator"));
    assert!(run(folder.path(), &["rules", "dropped-attribute"], "").stdout.contains("discards"));
    assert_eq!(run(folder.path(), &["rules", "nope"], "").code, 2);
}
