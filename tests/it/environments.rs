//! A root's environments: which there are, and checking and previewing in each.

use std::path::Path;

use crate::program::{assert_findings, estate, evaluate, findings, json, run};

/// Each root as `dir environment workspace files…`.
fn roots(folder: &Path) -> Vec<String> {
    let describe = |root: &serde_json::Value| {
        let words = ["dir", "environment", "workspace"].map(|key| &root[key]).into_iter();
        let words = words.chain(root["var_files"].as_array().unwrap());
        words.map(|word| word.as_str().unwrap_or("-")).collect::<Vec<_>>().join(" ")
    };
    json(folder, &["roots"])["roots"].as_array().unwrap().iter().map(describe).collect()
}

const BESIDE: &str = r#"
#- stacks/db/main.tf
variable "stage" {}
variable "replicas" {
  default = -1
  validation {
    condition     = var.replicas >= 0 && var.replicas < 5
    error_message = "Out of range."
  }
}
resource "terraform_data" "replica" {
  count = var.replicas
  input = var.stage
}
#- stacks/web/main.tf
variable "port" {}
#- variables/declarations.tf
variable "stage" {}
#- variables/dev/common.tfvars
stage     = "dev"
for_other = 1
#- variables/dev/db.tfvars
replicas = 1
#- variables/prod/common.tfvars
stage = "prod"
#- variables/prod/db.tfvars
replicas = 2
#- variables/prod/web.tfvars
port = 80
#- variables/prod/retired.tfvars
gone = true
"#;

#[test]
fn files_below_a_root() {
    let folder = estate(
        "#- a/main.tf\nvariable \"x\" {}\n#- a/envs/common.tfvars\n#- a/envs/prod.tfvars\n#- a/projects/x.tfvars\n\
         #- a/example.tfvars\n#- a/template.tfvars\nx = {{ x }}\n\
         #- b/main.tf\nvariable \"x\" {}\n#- b/env/dev/terraform.tfvars\n#- b/env/dev/more.tfvars\n\
         #- c/main.tf\nvariable \"x\" {}\n#- c/terraform.tfvars\nx = 1\n#- c/prod.tfvars\nx = 2\n\
         #- d/main.tf\nlocals {}\n#- modules/e/main.tf\nlocals {}\n",
    );
    let expected = [
        "a prod default a/envs/common.tfvars a/envs/prod.tfvars",
        "a x default a/projects/x.tfvars",
        "b dev default b/env/dev/more.tfvars b/env/dev/terraform.tfvars",
        "c - default c/terraform.tfvars",
        "c prod default c/terraform.tfvars c/prod.tfvars",
        "d - default",
    ];
    assert_eq!(roots(folder.path()), expected);
    assert_findings(&findings(folder.path(), &[]), &[]);
}

#[test]
fn a_module_with_an_environment_is_a_root_even_if_git_ignores_the_file() {
    let folder = estate("#- .gitignore\n*.tfvars\n#- main.tf\nvariable \"x\" {}\n#- envs/prod.tfvars\nx = 1\n");
    assert_eq!(roots(folder.path()), [". prod default envs/prod.tfvars"]);
}

#[test]
fn files_elsewhere_with_shared_ones_beside_them() {
    let folder = estate(BESIDE);
    let expected = [
        "stacks/db dev default variables/dev/common.tfvars variables/dev/db.tfvars",
        "stacks/db prod default variables/prod/common.tfvars variables/prod/db.tfvars",
        "stacks/web prod default variables/prod/common.tfvars variables/prod/web.tfvars",
    ];
    assert_eq!(roots(folder.path()), expected);
    // Every environment overrides the default that would fail.
    assert_findings(&findings(folder.path(), &[]), &[]);
    let db = folder.path().join("stacks/db");
    assert_eq!(evaluate(&db, &["--env", "prod", "[var.stage, var.replicas]"]), r#"["prod", 2]"#);
    assert_eq!(evaluate(&db, &["--env", "prod", "--var", "stage=mine", "var.stage"]), "\"mine\"");
    assert_eq!(evaluate(&db, &["--env", "prd", "1"]), "error: there is no environment `prd`, only dev, prod");
}

#[test]
fn a_finding_names_its_environments() {
    let folder = estate(&BESIDE.replace("replicas = 1", "replicas = 7\nreplica = 1"));
    let in_dev = [
        "failed-condition variables/dev/db.tfvars:1|the environment `dev`",
        "undeclared-input variables/dev/db.tfvars:2",
    ];
    assert_findings(&findings(folder.path(), &[]), &in_dev);
    assert_findings(&findings(folder.path(), &["stacks/db"]), &in_dev);
    assert_findings(&findings(folder.path(), &["--env", "prod"]), &[]);
    let folder = estate(&BESIDE.replace("input = var.stage", "input = [1][length(var.stage)]"));
    assert_findings(&findings(folder.path(), &[]), &["warning|main.tf:11|the environments `dev` and `prod`"]);
}

#[test]
fn a_preview_shows_each_environment_unless_one_is_chosen() {
    let folder = estate(BESIDE);
    std::fs::write(folder.path().join("variables/prod/db.tfvars"), "replicas = 1").unwrap();
    let text = run(folder.path(), &["preview", "stacks/db", "--since", "HEAD"], "").stdout;
    assert!(text.contains("  stacks/db  prod  1 to destroy\n  stacks/db  dev   no changes\n"), "{text}");
    let chosen = json(folder.path(), &["preview", "stacks/db", "--since", "HEAD", "--env", "prod"]);
    assert_eq!(chosen["resource_changes"][1]["change"]["actions"][0], "delete");
    let unchosen = json(folder.path(), &["preview", "stacks/db", "--since", "HEAD"]);
    assert!(unchosen["undecided"].to_string().contains("--env chooses among dev, prod"));
}

#[test]
fn workspaces_from_maps_and_from_the_backend() {
    let folder = estate(
        r#"
#- a/main.tf
locals {
  workspace = terraform.workspace
  sizes     = { dev = 1, prod = 2, retired = 0 }
  size      = local.sizes[local.workspace]
  zone      = { dev = "a", prod = "b" }[terraform.workspace]
  extra     = lookup({ other = 1 }, terraform.workspace, 0)
}
#- a/prod.tfvars
#- b/main.tf
terraform {
  cloud {
    workspaces { name = "billing" }
  }
}
"#,
    );
    assert_eq!(roots(folder.path()), ["a dev dev", "a prod prod a/prod.tfvars", "b - billing"]);
    assert_eq!(evaluate(folder.path(), &["--dir", "a", "--env", "prod", "local.size"]), "2");
}

#[test]
fn the_projects_of_atlantis() {
    let folder = estate(
        "#- atlantis.yaml\n\u{feff}version: 3\r\nprojects:\r\n- {dir: app, workspace: blue}\r\n- {name: p, dir: ./app, workflow: w}\r\n\
         workflows:\r\n  w:\r\n    plan:\r\n      steps:\r\n      - init\r\n      - plan:\r\n          extra_args: [-var-file, ../live.tfvars]\r\n\
         #- app/main.tf\nvariable \"x\" {}\n#- app/env/blue.tfvars\n#- app/unused.tfvars\n#- live.tfvars\n",
    );
    assert_eq!(roots(folder.path()), ["app blue blue app/env/blue.tfvars", "app live default live.tfvars"]);
}

#[test]
fn the_settings_declare_them_for_many_roots_and_win() {
    let settings = r#"
#- tfsight.hcl
environment "live" {
  var_files = ["variables/prod/common.tfvars", "variables/prod/{root}.tfvars"]
  workspace = "{root}-live"
}
environment "empty" {
  roots = ["stacks/w*"]
}
"#;
    let folder = estate(&format!("{BESIDE}{settings}"));
    let expected = [
        "stacks/db live db-live variables/prod/common.tfvars variables/prod/db.tfvars",
        "stacks/web live web-live variables/prod/common.tfvars variables/prod/web.tfvars",
        "stacks/web empty default",
    ];
    assert_eq!(roots(folder.path()), expected);
    let folder = estate(&format!("{BESIDE}{}", settings.replace("roots =", "root =").replace("common", "comon")));
    let expected = [
        "invalid-settings tfsight.hcl:1|comon.tfvars` cannot be read",
        "invalid-settings tfsight.hcl:5|unknown field `root`",
    ];
    assert_findings(&findings(folder.path(), &[]), &expected);
}
