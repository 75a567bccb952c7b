use super::Scene;
use crate::ide::completion::{BLANK, complete};

fn labels(text: &str) -> Vec<String> {
    let scene = Scene::new(text);
    complete(&scene.cursor()).into_iter().flat_map(|found| found.items).map(|item| item.label).collect()
}

/// `expected` lists labels in their order; `!` marks one that is absent, and `.` ends the list.
#[track_caller]
pub fn check(text: &str, expected: &str) {
    let offered = labels(text);
    let (absent, mut present): (Vec<&str>, Vec<&str>) =
        expected.split_whitespace().partition(|word| word.starts_with('!'));
    let is_whole = present.pop_if(|last| *last == ".").is_some();
    let among: Vec<&str> =
        offered.iter().map(String::as_str).filter(|label| is_whole || present.contains(label)).collect();
    assert_eq!(among, present, "{offered:?}");
    assert!(absent.iter().all(|word| !offered.contains(&word[1..].to_owned())), "{offered:?}");
}

#[track_caller]
fn check_text(text: &str, label: &str, expected: &str) {
    let scene = Scene::new(text);
    let found = complete(&scene.cursor()).unwrap();
    let item = found.items.iter().find(|item| item.label == label).expect(label);
    let mut text = scene.cursor().text().to_owned();
    text.replace_range(item.replaces.unwrap_or(found.replaces).range(), &item.text.replace(BLANK, "‸"));
    assert!(text.contains(expected), "{text}");
}

const MODULE: &str = r#"
#- m/main.tf
variable "name" {
  type = string
  validation {
    condition     = contains(["dev", "prod"], var.name)
    error_message = "No."
  }
}
variable "rules" {
  type    = list(object({ action = string, when = optional(object({ age = number, live = optional(bool) })) }))
  default = []
}
resource "aws_vpc" "inner" {}
output "vpc" {
  value = aws_vpc.inner
}"#;

#[test]
fn types_are_those_of_the_provider_and_version_in_use() {
    let requiring = |entry: &str| format!("terraform {{\n  required_providers {{\n    {entry}\n  }}\n}}\n");
    let old = requiring("aws = \"~> 4.0\"");
    check(&format!("{old}resource \"aws_db_sec$0"), "aws_db_security_group");
    check("resource \"aws_db_sec$0", "!aws_db_security_group");
    let github = requiring("github = { source = \"integrations/github\" }");
    check(&format!("{github}resource \"github_reposi$0"), "github_repository");
    let unknown = requiring("tfe = {}\naws = {}");
    check(&format!("{unknown}resource \"tfe_$0"), ".");
    check("provider \"aws\" {}\nresource \"tfe_$0", ".");
}

#[test]
fn blocks_and_labels() {
    check("res$0", "variable resource module");
    check_text("vari$0", "variable", "variable \"‸\" {\n  type = ‸\n}");
    check("resource \"google_storage_b$0", "google_storage_bucket google_storage_bucket_acl !aws_vpc");
    check_text("resource \"random_str$0\"", "random_string", "resource \"random_string\" \"‸\" {\n  length = ‸\n}\n");
    check_text("data \"aws_am$0\" \"x\" {\n  a = 1\n}", "aws_ami", "data \"aws_ami\" \"x\" {\n  a = 1");
    check("terraform {\n  backend \"$0\" {}\n}", "gcs s3");
    check("resource \"google_storage_bucket\" \"b\" {\n  dynamic \"$0\" {}\n}", "cors lifecycle_rule");
    check("# res$0", ".");
}

#[test]
fn arguments_not_yet_set() {
    check(
        "resource \"google_storage_bucket\" \"b\" {\n  name = \"a\"\n  $0\n}",
        "location labels versioning count !name !url !self_link !id",
    );
    check(
        "resource \"google_storage_bucket\" \"b\" {\n  versioning {}\n  count = 1\n  l$0\n}",
        "location !versioning !for_each",
    );
    check(
        r#"resource "google_storage_bucket" "b" {
  dynamic "lifecycle_rule" {
    content {
      action {
        $0"#,
        "type storage_class dynamic .",
    );
    check(&format!("module \"m\" {{\n  source = \"./m\"\n  $0\n}}{MODULE}"), "name rules version");
    check(&format!("#- m/a.tfvars\n$0{MODULE}"), "name rules .");
    check(&format!("#- m/tests/a.tftest.hcl\nrun \"a\" {{\n  variables {{\n    $0\n  }}\n}}{MODULE}"), "name rules .");
}

#[test]
fn values_and_typed_objects() {
    check("resource \"aws_vpc\" \"v\" {\n  instance_tenancy = \"$0\"\n}", "dedicated");
    check(&format!("module \"m\" {{\n  source = \"./m\"\n  name = $0\n}}{MODULE}"), "\"dev\" \"prod\" upper");
    check(&format!("module \"m\" {{\n  source = \"./m\"\n  rules = [{{ $0 }}]\n}}{MODULE}"), "action when .");
    check(&format!("#- m/a.tfvars\nrules = [{{\n  when = {{\n    age = 1\n    l$0\n  }}\n}}]{MODULE}"), "live .");
    check("variable \"a\" {\n  type = object({ b = $0 })\n}", "string object optional !upper");
}

#[test]
fn what_fits_comes_first() {
    let variables = r#"variable "text" {
  type = string
}
variable "flag" {
  type = bool
}
locals {
  n = 1
  t = { a = "b" }
}
"#;
    check(&format!("{variables}resource \"aws_vpc\" \"v\" {{\n  enable_dns_support = var.$0\n}}"), "flag text .");
    check(&format!("{variables}resource \"aws_vpc\" \"v\" {{\n  tags = merge(local.$0\n}}"), "t n .");
    check(
        &format!("{variables}resource \"aws_vpc\" \"v\" {{\n  count = 2\n  enable_dns_support = $0\n}}"),
        "true var.flag count.index var.text !aws_vpc.v",
    );
}

#[test]
fn dots_follow_the_evaluated_type() {
    let with = |expr: &str| {
        format!(
            r#"module "m" {{
  source = "./m"
}}
data "aws_ami" "ami" {{}}
locals {{
  map = {{ a = {{ b = 1 }}, "c d" = {{ e = 2 }} }}
  it = {expr}
  next = 1
}}{MODULE}"#
        )
    };
    check(&with("module.$0"), "m .");
    check(&with("module.m.$0"), "vpc .");
    check(&with("module.m.vpc.ar$0"), "arn cidr_block");
    check(&with("data.$0"), "aws_ami .");
    check(&with("data.aws_ami.ami.$0"), "architecture");
    check(&with("[for v in local.map : v.$0]"), "b e .");
    check(&with("\"${local.map.a.$0"), "b .");
    check(&with("[module.m][*].$0"), "vpc .");
    assert_eq!(labels(&with("local.map[\"$0\"]")), ["a", "c d"]);
    check_text(&with("local.map.$0"), "c d", "local.map[\"c d\"]");
    let inside = |body: &str| format!("{MODULE}\nresource \"google_storage_bucket\" \"b\" {{\n{body}\n}}");
    check(&inside("  for_each = { for r in var.rules : r.action => r }\n  name = each.value.when.$0"), "age live .");
    check(
        &inside(
            "  dynamic \"cors\" {\n    for_each = var.rules\n    content {\n      origin = [cors.value.$0\n    }\n  }",
        ),
        "action when .",
    );
    check(
        &format!("#- m/a.tftest.hcl\nrun \"a\" {{\n  assert {{\n    condition = aws_vpc.inner.$0\n  }}\n}}{MODULE}"),
        "arn",
    );
}

#[test]
fn dots_follow_what_has_no_type_until_it_is_known() {
    let with = |expr: &str| {
        format!(
            r#"{MODULE}
locals {{
  pairs = flatten([for r in var.rules : [for i in r.when[*] : {{ age = i.age, rule = r }}]])
  it = {expr}
}}"#
        )
    };
    check(&with("[for p in local.pairs : p.$0]"), "age rule .");
    check(
        &with("merge({ for p in local.pairs : p.age => p }, { b = { extra = 1 } })[var.name].$0"),
        "age extra rule .",
    );
    check(&with("try(local.pairs[0].rule.when, {}).$0"), "age live .");
    check(&with("[for r in values(merge([for p in local.pairs : { (p.age) = p.rule }]...)) : r.$0]"), "action when .");
}

#[test]
fn a_module_that_is_not_installed_offers_what_is_read_of_it() {
    check(
        r#"module "m" {
  source = "a/b/c"
}
locals {
  a = module.m.$0
}
#- more.tf
locals {
  b = module.m.id
}"#,
        "id .",
    );
}

#[test]
fn addresses() {
    let with = |rest: &str| {
        format!("module \"m\" {{\n  source = \"./m\"\n}}\nresource \"aws_vpc\" \"v\" {{}}\n{rest}{MODULE}")
    };
    check(&with("resource \"aws_vpc\" \"w\" {\n  depends_on = [$0]\n}"), "aws_vpc.v module.m .");
    check(&with("moved {\n  to = module.m.$0\n}"), "aws_vpc.inner .");
    check(&with("import {\n  to = aws_vpc.$0\n}"), "v .");
    check(
        &with("resource \"aws_vpc\" \"w\" {\n  tags = {}\n  lifecycle {\n    ignore_changes = [$0]\n  }\n}"),
        "tags cidr_block !arn",
    );
}

#[test]
fn paths_and_templates() {
    check(&format!("module \"m\" {{\n  source = \"$0\"\n}}{MODULE}"), "./m .");
    check("locals {\n  a = file(\"${path.module}/files/$0\")\n}\n#- files/key.pem\nx", "key.pem .");
    let call = "locals {\n  a = templatefile(\"t.tpl\", { port = 1, hosts = [{ ip = \"\" }] })\n}\n#- t.tpl\n";
    check(&format!("{call}a ${{$0}}"), "hosts port upper");
    check(&format!("{call}%{{ for h in hosts }}${{h.$0"), "ip .");
    check(&format!("{call}plain te$0xt ${{port}}"), ".");
}

const BUCKET: &str = r#"
#- bucket/main.tf
variable "rules" {
  type = list(object({ action = string, owner = optional(string) }))
  validation {
    condition     = alltrue([for rule in var.rules : rule.owner == null || contains(["ana", "ben"], rule.owner)])
    error_message = "No."
  }
}
resource "google_storage_bucket" "this" {
  dynamic "lifecycle_rule" {
    for_each = var.rules
    content {
      action { type = lifecycle_rule.value.action }
    }
  }
}"#;

#[test]
fn every_value_that_a_check_knows() {
    let actions = "Delete SetStorageClass AbortIncompleteMultipartUpload .";
    check(
        "resource \"google_storage_bucket\" \"a\" {\n  lifecycle_rule {\n    action { type = \"$0\" }\n  }\n}",
        actions,
    );
    let scheduling = "resource \"google_compute_instance\" \"a\" {\n  scheduling { on_host_maintenance = \"$0\" }\n}";
    check(scheduling, "MIGRATE TERMINATE .");
    let call = |rules: &str| format!("module \"a\" {{\n  source = \"./bucket\"\n  rules = {rules}\n}}\n");
    check(&(call(r#"[{ action = "$0" }]"#) + BUCKET), actions);
    check(&(call(r#"[{ action = "Delete", owner = "$0" }]"#) + BUCKET), "ana ben .");
    let tfvars = "variable \"rules\" {}\n#- terraform.tfvars\nrules = [{ action = \"$0\" }]";
    check(&(call("var.rules") + tfvars + BUCKET), actions);
}

#[test]
fn references_of_the_right_kind_come_first() {
    let network = "resource \"aws_vpc\" \"main\" {}\nresource \"aws_subnet\" \"all\" { count = 2 }\n";
    let first = |text: &str| labels(&format!("{network}{text}")).remove(0);
    assert_eq!(first("resource \"aws_route_table\" \"a\" {\n  vpc_id = $0\n}"), "aws_vpc.main.id");
    assert_eq!(first("resource \"aws_lb\" \"a\" {\n  subnets = $0\n}"), "aws_subnet.all[*].id");
    assert_eq!(first("resource \"aws_route_table\" \"a\" {\n  vpc_id = aws_vpc.main.$0\n}"), "id");
    let child = "\n#- m/main.tf\nvariable \"vpc\" {}\nresource \"aws_route_table\" \"a\" { vpc_id = var.vpc }";
    assert_eq!(first(&format!("module \"m\" {{\n  source = \"./m\"\n  vpc = a$0\n}}{child}")), "aws_vpc.main.id");
    assert_eq!(first(&format!("module \"m\" {{\n  source = \"./m\"\n  vpc = aws_vpc.main.$0\n}}{child}")), "id");
}

#[test]
fn a_type_that_is_picked_after_the_snippet_brings_its_required_arguments() {
    let scene = Scene::new("resource \"random_str$0\" \"\" {\n  \n}");
    let found = complete(&scene.cursor()).unwrap();
    let item = found.items.iter().find(|item| item.label == "random_string").unwrap();
    scene.check_edits(item.further_edit.as_slice(), "resource \"random_str\" \"\" {\n  length = 0\n}");
    assert!(crate::ide::links::links(&Scene::new("resource \"$0\" \"\" {\n}").cursor()).is_empty());
}

#[test]
fn a_backends_arguments_and_blocks() {
    let backend = |kind: &str, body: &str| format!("terraform {{\n  {kind} {{\n    {body}\n  }}\n}}");
    check(&backend("backend \"s3\"", "key = \"a\"\n$0"), "bucket use_lockfile !key !state_tags");
    check(&backend("backend \"s3\"", "assume_role = { $0 }"), "external_id role_arn");
    check(&backend("cloud", "$0"), "hostname organization token workspaces .");
    check(&backend("cloud", "workspaces {\n$0\n}"), "name project tags .");
    let scene = Scene::new(&backend("backend \"s3\"", "use_lock$0file = true"));
    let hover = format!("{:?}", crate::ide::hover::hover(&scene.cursor()).unwrap().parts);
    assert!(hover.contains("use_lockfile: bool") && hover.contains("Terraform 1.10"), "{hover}");
}

#[test]
fn json_files() {
    let json =
        |text: &str| format!("#- a.tf.json\n{text}\n#- b.tf\nvariable \"size\" {{}}\nresource \"aws_vpc\" \"b\" {{}}");
    let in_vpc = |body: &str| json(&format!(r#"{{"resource": {{"aws_vpc": {{"a": {{{body}}}}}}}}}"#));
    check(&json(r#"{"$0"}"#), "variable resource");
    check(&json(r#"{"resource": {"aws_vp$0": {}}}"#), "aws_vpc");
    check(&in_vpc(r#""cidr$0", "tags": {}"#), "cidr_block count !tags");
    check_text(&in_vpc("cidr$0"), "cidr_block", r#"{"cidr_block": ‸}"#);
    check_text(&in_vpc(r#""cidr_block": "${var.si$0}""#), "size", r#""${var.size}""#);
    check(&in_vpc(r#""cidr_block": "${aws_vpc.b.$0}""#), "arn");
    check(&in_vpc(r#""enable_dns_support": $0"#), "true false !var");
    check(&in_vpc(r#""instance_tenancy": "$0""#), "dedicated");
    check(&in_vpc(r#""lifecycle": [{"$0"}]"#), "prevent_destroy");
    check(&json(r#"{"variable": {"a": {"type": "li$0"}}}"#), "list");
    let variables = "variable \"rule\" { type = object({ age = number }) }\n#- terraform.tfvars.json\n";
    check(&format!("{variables}{{\"$0\"}}"), "rule .");
    check(&format!("{variables}{{\"rule\": {{\"$0"), "age .");
}

#[test]
fn only_a_list_that_the_variable_itself_must_be_in_gives_its_values() {
    // No run follows a test's value into the module, so only the validation can tell.
    let in_a_test = |condition: &str| {
        format!(
            "variable \"other\" {{}}\nvariable \"a\" {{\n  validation {{\n    condition = {condition}\n    \
             error_message = \"No.\"\n  }}\n}}\n#- a.tftest.hcl\nvariables {{\n  a = \"$0\"\n}}"
        )
    };
    check(&in_a_test(r#"var.a == null ? true : contains(["x", "y"], var.a)"#), "x y .");
    check(&in_a_test(r#"contains(["o"], var.other) || contains(["x"], var.a)"#), "x .");
    check(&in_a_test(r#"!contains(["bad"], var.a) && contains(["x"], var.a)"#), "x .");
    check(&in_a_test(r#"contains(sensitive(["hidden"]), var.a)"#), ".");
}
