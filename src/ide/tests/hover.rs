use super::Scene;
use crate::ide::{hover, markup};

fn hovered(text: &str) -> String {
    let scene = Scene::new(text);
    let parts = hover::hover(&scene.cursor()).map(|hover| hover.parts).unwrap_or_default();
    markup::render(&parts, true, &|span| Some((scene.place(span).split(' ').next()?.to_owned(), String::new())))
}

#[track_caller]
pub fn check(text: &str, expected: &[&str]) {
    let shown = hovered(text);
    assert!(expected.iter().all(|part| shown.contains(part)), "{shown}");
}

#[test]
fn an_argument_says_who_decides_it_and_what_changing_it_does() {
    let bucket = |line: &str| format!("resource \"google_storage_bucket\" \"b\" {{\n  {line}\n}}");
    check(
        &bucket("na$0me = \"a-${1 + 1}\""),
        &["name: string = \"a-2\"", "**Required**", "replaces the resource", "resources/storage_bucket#name"],
    );
    check(&bucket("storage_$0class = null"), &["**Optional**", "The default is `\"STANDARD\"`"]);
    check(&bucket("pro$0ject = \"p\""), &["**Optional and computed**"]);
    check(&bucket("vers$0ioning {}"), &["one such block"]);
    check(&bucket("co$0unt = 2"), &["count: number = 2", "How many"]);
    check(
        "resource \"aws_vpc\" \"v\" {\n  instance_$0tenancy = \"default\"\n}",
        &["Allowed values: ", "`\"dedicated\"`"],
    );
    check("resource \"aws_v$0pc\" \"v\" {}", &["aws_vpc.v", "/resources/vpc"]);
}

#[test]
fn an_argument_or_a_type_says_which_versions_have_it() {
    check("resource \"aws_vpc\" \"v\" {\n  reg$0ion = null\n}", &["It exists since aws 6.0.0."]);
    check("resource \"aws_vpc_security_group_ingress_r$0ule\" \"v\" {}", &["It exists since aws 4."]);
    let old = "terraform {\n  required_providers { aws = \"~> 5.0\" }\n}\n";
    check(&format!("{old}resource \"aws_eip\" \"v\" {{\n  v$0pc = true\n}}"), &["It is removed in aws 6.0.0."]);
}

#[test]
fn an_attribute_says_when_it_is_known() {
    check(
        "resource \"aws_vpc\" \"v\" {}\nlocals {\n  a = aws_vpc.v.a$0rn\n}",
        &["aws_vpc.v.arn: string", "Known after apply", "**Computed**"],
    );
    check(
        "variable \"a\" {\n  type = string\n}\nlocals {\n  b = upper(var.a)\n  c = local.$0b\n}",
        &["Not known here: it depends on `var.a`"],
    );
}

#[test]
fn values_are_given_for_each_caller_and_instance() {
    let text = r#"
        module "logs" {
          source = "./m"
          rule   = { age = 7 }
        }
        module "uploads" {
          source   = "./m"
          for_each = toset(["a", "b"])
          rule     = {}
        }
        #- m/main.tf
        variable "rule" {
          type = object({ age = optional(number, 30) })
        }
        output "age" {
          value = var.rule.a$0ge
        }"#;
    check(text, &["var.rule.age: number", "= 7 # module.logs", r#"= 30 # module.uploads["a"], module.uploads["b"]"#]);
    check("locals {\n  a = [for $0x in [1, 2] : x]\n}", &["x: number", "= 1", "= 2"]);
}

#[test]
fn a_value_says_where_it_came_from() {
    check(
        "variable \"a\" {}\nlocals {\n  b = var.$0a\n}\n#- terraform.tfvars\na = 5",
        &["var.a: number = 5", "From [terraform.tfvars:1]"],
    );
}

#[test]
fn templates_are_rendered() {
    let files = |call: &str, template: &str| {
        format!("locals {{\n  a = {call}(\"t.tftpl\", {{ port = 80 }})\n}}\n#- t.tftpl\nlisten ${{{template}}}\n```\n")
    };
    check(&files("template$0file", "port"), &["````text\nlisten 80\n```\n````", "templatefile(path: string"]);
    check(&files("templatefile", "po$0rt"), &["port: number = 80"]);
}

#[test]
fn secrets_are_never_shown() {
    let variable = "variable \"key\" {\n  default = \"hunter2\"\n  sensitive = true\n}\n";
    for rest in [
        "locals {\n  a = var.k$0ey\n}",
        "locals {\n  $0a = { b = \"x${var.key}\\n\" }\n}",
        "locals {\n  a = [for c in split(\",\", var.key) : $0c]\n}",
        "output \"$0o\" {\n  value = nonsensitive(var.key)\n  sensitive = true\n}",
        "#- terraform.tfvars\nk$0ey = \"hunter2\"",
    ] {
        let shown = hovered(&format!("{variable}{rest}"));
        assert!(shown.contains("sensitive value") && !shown.contains("hunter2"), "{shown}");
    }
}

#[test]
fn a_description_stays_text() {
    check("variable \"$0a\" {\n  description = \"<img> [x](y)\"\n}", &[r"\<img\> \[x\](y)"]);
}

#[test]
fn a_default_inside_a_sensitive_type_is_not_shown() {
    let variable = "variable \"a\" {\n  type = object({ key = optional(string, \"hunter2\") })\n  sensitive = true\n}";
    let shown = hovered(&format!("{variable}\n#- terraform.tfvars\na = {{ k$0ey = null }}"));
    assert!(shown.contains("Optional") && !shown.contains("hunter2"), "{shown}");
}

#[test]
fn a_partly_known_string_shows_its_pieces() {
    let with = |value: &str| format!("variable \"v\" {{}}\nlocals {{\n  a = {value}\n  b = local.a$0\n}}");
    check(&with(r#""x-${var.v.name}""#), &[r#"local.a: string = "x-${var.v.name}""#, "Not known here"]);
    check(&with(r#""one\n${var.v}\n""#), &["one\n${var.v}\n", "Not known here"]);
    assert!(!hovered(&with(r#"sensitive("hunter2${var.v}")"#)).contains("hunter2"));
}

#[test]
fn an_identifier_names_its_kind_and_an_argument_what_it_takes() {
    let vpc = "resource \"aws_vpc\" \"v\" {}\n";
    let kind = "the ID of an `aws_vpc` (`vpc-…`).";
    check(&format!("{vpc}locals {{\n  a = aws_vpc.v.i$0d\n}}"), &[kind]);
    check(&format!("{vpc}locals {{\n  a = aws_vpc.v.id\n  b = local.$0a\n}}"), &[kind]);
    check("resource \"aws_subnet\" \"s\" {\n  vpc_$0id = null\n}", &[&format!("It takes {kind}")]);
    check("resource \"aws_iam_role\" \"r\" {\n  na$0me = null\n}", &["64 characters at most"]);
}
