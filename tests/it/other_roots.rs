//! Reading another root's outputs through its state.

use crate::program::{assert_findings, estate, evaluate, findings, json, run};

fn writer(dir: &str, settings: &str) -> String {
    let outputs = format!("output \"from\" {{ value = \"{dir} ${{terraform.workspace}}\" }}");
    format!("#- {dir}/main.tf\nterraform {{\n{settings}\n}}\n{outputs}\n")
}

fn reader(arguments: &str) -> String {
    format!(
        "#- app/main.tf\ndata \"terraform_remote_state\" \"it\" {{\n{arguments}\n}}\nlocals {{ it = data.terraform_remote_state.it.outputs }}\n"
    )
}

/// The output `from` as the reader sees it, if it is known.
fn read(files: &str, arguments: &str) -> Option<String> {
    let folder = estate(&format!("{files}{}", reader(arguments)));
    json(folder.path(), &["eval", "--dir", "app", "local.it.from"])["value"].as_str().map(str::to_owned)
}

#[test]
fn each_backend_is_matched_with_its_workspace() {
    let s3 = "backend \"s3\" {\nbucket = \"b\"\nkey = \"net\"\nworkspace_key_prefix = \"w\"\n}";
    let remote = "backend \"remote\" {\norganization = \"o\"\nworkspaces { prefix = \"net-\" }\n}";
    for (backend, kind, config, workspace, expected) in [
        (s3, "s3", r#"bucket = "b", key = "net""#, "default", Some("default")),
        (s3, "s3", r#"bucket = "b", key = "w/prod/net""#, "default", Some("prod")),
        (s3, "s3", r#"bucket = "b", key = "net", workspace_key_prefix = "w""#, "prod", Some("prod")),
        (s3, "s3", r#"bucket = "b", key = "net""#, "prod", None),
        (s3, "s3", r#"bucket = "other", key = "net""#, "default", None),
        (s3, "gcs", r#"bucket = "b", prefix = "net""#, "default", None),
        (r#"backend "s3" { key = "net" }"#, "s3", r#"bucket = "b", key = "net""#, "default", Some("default")),
        (r#"backend "s3" {}"#, "s3", r#"bucket = "b", key = "net""#, "default", None),
        (r#"backend "gcs" { prefix = "net/" }"#, "gcs", r#"bucket = "b", prefix = "net""#, "prod", Some("prod")),
        (r#"backend "azurerm" { key = "net" }"#, "azurerm", r#"key = "netenv:prod""#, "default", Some("prod")),
        (remote, "remote", r#"organization = "o", workspaces = { name = "net-prod" }"#, "default", Some("prod")),
        (remote, "remote", r#"organization = "x", workspaces = { name = "net-prod" }"#, "default", None),
        ("cloud {\nworkspaces { name = \"n\" }\n}", "remote", r#"workspaces = { name = "n" }"#, "default", Some("n")),
    ] {
        let arguments = format!("backend = \"{kind}\"\nworkspace = \"{workspace}\"\nconfig = {{ {config} }}");
        assert_eq!(
            read(&writer("net", backend), &arguments),
            expected.map(|name| format!("net {name}")),
            "{backend} {arguments}"
        );
    }
}

#[test]
fn two_matches_mean_unknown_and_a_backend_file_tells_them_apart() {
    let arguments = "backend = \"s3\"\nconfig = { bucket = \"b\", key = \"net\" }";
    let both = writer("one", r#"backend "s3" { key = "net" }"#) + &writer("two", r#"backend "s3" { key = "net" }"#);
    assert_eq!(read(&both, arguments), None);
    assert_eq!(
        read(&format!("{both}#- one/prod.s3.tfbackend\nbucket = \"other\"\n"), arguments).unwrap(),
        "two default"
    );
}

const NETWORK: &str = r#"
#- net/main.tf
terraform {
  cloud {
    workspaces { tags = ["net"] }
  }
}
variable "cidr" { default = "unused" }
resource "terraform_data" "vpc" { triggers_replace = var.cidr }
output "cidr" { value = var.cidr }
output "id" { value = terraform_data.vpc.id }
output "key" {
  value     = "hunter2"
  sensitive = true
}
#- net/envs/prod.tfvars
cidr = "10.0.0.0/16"
#- app/main.tf
data "tfe_outputs" "net" { workspace = "net-prod" }
locals { net = data.tfe_outputs.net.nonsensitive_values }
resource "terraform_data" "vpc" { input = local.net.id }
"#;

#[test]
fn values_flow_from_the_workspace_of_an_environment_but_secrets_do_not() {
    let folder = estate(NETWORK);
    let app = folder.path().join("app");
    assert_eq!(evaluate(&app, &["--var", "cidr=mine", "local.net.cidr"]), "\"10.0.0.0/16\"");
    assert!(!evaluate(&app, &["nonsensitive(data.tfe_outputs.net.values.key)"]).contains("hunter2"));
    assert_eq!(json(&app, &["eval", "local.net.id == terraform_data.vpc.id"])["unknown"], true);
    let text = run(&app, &["preview"], "").stdout;
    assert!(text.contains("Assuming") && text.contains("data.tfe_outputs.net: net (prod)"), "{text}");
}

#[test]
fn an_output_that_the_other_root_lacks_is_a_warning() {
    let folder = estate(&NETWORK.replace("local.net.id", "local.net.cdir"));
    let mut found = findings(folder.path(), &["app"]);
    found.retain(|found| !found.starts_with("hint"));
    assert_findings(&found, &["warning|app/main.tf:3|cdir|assumes that the other root is applied"]);
}

#[test]
fn a_replacement_in_the_other_root_reaches_the_reader() {
    let folder = estate(NETWORK);
    let summary = || run(folder.path(), &["preview", "app", "--since", "HEAD"], "").stdout;
    assert!(!summary().contains("terraform_data.vpc"), "{}", summary());
    std::fs::write(folder.path().join("net/envs/prod.tfvars"), "cidr = \"10.1.0.0/16\"").unwrap();
    assert!(summary().contains("terraform_data.vpc"), "{}", summary());
}

#[test]
fn a_default_is_not_trusted_where_the_inputs_come_from_elsewhere() {
    let net = "#- net/main.tf\nvariable \"needed\" {}\nvariable \"a\" { default = \"a\" }\noutput \"from\" { value = var.a }\n";
    let arguments = "backend = \"local\"\nconfig = { path = \"../net/terraform.tfstate\" }";
    assert_eq!(read(net, arguments), None);
    assert_eq!(read(&format!("{net}#- net/terraform.tfvars\nneeded = 1\n"), arguments).unwrap(), "a");
}

#[test]
fn what_a_state_holds_wins_over_what_is_assumed() {
    let state = r#"{"version": 4, "resources": [{"mode": "data", "type": "terraform_remote_state", "name": "it",
      "provider": "provider[\"terraform.io/builtin/terraform\"]", "instances": [{"attributes": {"backend": "s3",
      "config": {"value": {"key": "net"}, "type": ["object", {"key": "string"}]},
      "outputs": {"value": {"from": "stored"}, "type": ["object", {"from": "string"}]}}}]}]}"#;
    let app = reader("backend = \"s3\"\nconfig = { key = \"net\" }") + "output \"a\" { value = local.it.from }\n";
    let folder = estate(&format!("{}{app}#- state.json\n{state}", writer("net", r#"backend "s3" { key = "net" }"#)));
    let output = |arguments: &[&str]| json(folder.path(), arguments)["output_changes"]["a"]["after"].clone();
    assert_eq!(output(&["preview", "app"]), "net default");
    assert_eq!(output(&["preview", "app", "--state", "state.json"]), "stored");
}

#[test]
fn roots_that_read_each_other_end() {
    let root = |own: &str, other: &str| {
        format!(
            "#- {own}/main.tf\ndata \"terraform_remote_state\" \"it\" {{\nbackend = \"local\"\nconfig = {{ path = \"../{other}/terraform.tfstate\" }}\n}}\n\
             output \"own\" {{ value = \"{own}\" }}\noutput \"echo\" {{ value = data.terraform_remote_state.it.outputs.own }}\n\
             output \"endless\" {{ value = data.terraform_remote_state.it.outputs.endless }}\n"
        )
    };
    let folder = estate(&(root("a", "b") + &root("b", "a")));
    assert_findings(&findings(folder.path(), &[]), &[]);
    let outputs = &json(folder.path(), &["eval", "--dir", "a", "data.terraform_remote_state.it.outputs"]);
    assert_eq!((&outputs["value"]["echo"], &outputs["unknown"]), (&"a".into(), &true.into()));
}

#[test]
fn a_missing_output_is_found_in_a_block_whose_instances_are_not_known() {
    let state = reader("backend = \"s3\"\nconfig = { key = \"net\" }");
    let repeated = "variable \"n\" {}\nresource \"terraform_data\" \"a\" {\ncount = var.n\ninput = local.it.form\n}\n";
    let folder = estate(&format!("{}{state}{repeated}", writer("net", r#"backend "s3" { key = "net" }"#)));
    // Outside a repository, the other root is found under the working directory.
    std::fs::rename(folder.path().join(".git"), folder.path().join(".no-longer-git")).unwrap();
    let report = run(folder.path(), &["check", "app"], "").stdout;
    assert!(report.contains("warning[invalid-access]") && report.contains("did you mean `from`"), "{report}");
}

#[test]
fn an_identifier_keeps_its_kind_in_another_roots_output() {
    let vpc = "resource \"aws_vpc\" \"a\" {}\noutput \"vpc\" { value = aws_vpc.a.arn }\n";
    let state = reader("backend = \"s3\"\nconfig = { key = \"net\" }");
    let table = "resource \"aws_route_table\" \"a\" { vpc_id = local.it.vpc }\n";
    let folder = estate(&format!("{}{vpc}{state}{table}", writer("net", r#"backend "s3" { key = "net" }"#)));
    let report = run(folder.path(), &["check"], "").stdout;
    assert!(report.contains("is given the ARN of an aws_vpc"), "{report}");
}
