use super::Scene;
use crate::ide::{definition, references};

const PROJECT: &str = r#"
module "m" {
  source   = "./m"
  for_each = toset(["a"])
  rule     = { age = 1 }
}
locals {
  direct = module.m["a"].age
  looped = [for each_one in module.m : each_one.age]
  other  = { age = 2 }.age
  text   = templatefile("t.tftpl", { port = 80 })
}
provider "aws" {
  alias = "west"
}
resource "aws_vpc" "v" {
  provider   = aws.west
  cidr_block = local.text
  tags       = { a = aws_vpc.v.cidr_block, b = aws_vpc.v.arn }
  lifecycle { ignore_changes = [tags.a] }
}
#- t.tftpl
${port}
#- m/main.tf
variable "rule" {
  type = object({ age = number })
}
output "age" {
  value = var.rule.age
}
#- m/tests/a.tftest.hcl
run "a" {
  variables {
    rule = null
  }
  assert {
    condition = output.age == var.rule.age
  }
}"#;

/// Puts the cursor where `marked` has it, at the first place with that text.
fn at(marked: &str) -> Scene {
    Scene::new(&PROJECT.replacen(&marked.replace("$0", ""), marked, 1))
}

#[test]
fn definitions() {
    for (marked, expected) in [
        ("ru$0le     =", "m/main.tf:1 variable \"rule\""),
        ("{ a$0ge = 1", "m/main.tf:2 age"),
        ("var.rule.a$0ge", "m/main.tf:2 age"),
        ("v$0ar.rule", "m/main.tf:1 variable \"rule\""),
        ("].a$0ge", "m/main.tf:4 output \"age\""),
        ("each_one.a$0ge", "m/main.tf:4 output \"age\""),
        (": each$0_one", "main.tf:8 each_one"),
        ("}.a$0ge", "main.tf:9 age"),
        ("output.a$0ge", "m/main.tf:4 output \"age\""),
        ("aws.we$0st", "main.tf:12 provider \"aws\""),
        ("v.cidr$0_block", "main.tf:17 cidr_block"),
        ("v.a$0rn", "main.tf:15 resource \"aws_vpc\" \"v\""),
        ("[tags.$0a]", "main.tf:18 tags"),
        ("${po$0rt}", "main.tf:10 port"),
        ("\"./$0m\"", "m/main.tf:1 "),
        ("\"t.$0tftpl\"", "t.tftpl:1 "),
    ] {
        let scene = at(marked);
        let found: Vec<String> =
            definition::definition(&scene.cursor()).into_iter().map(|span| scene.place(span)).collect();
        assert_eq!(found, [expected], "{marked}");
    }
}

#[test]
fn references_cross_modules_and_tests() {
    let places = |marked: &str| {
        let scene = at(marked);
        let mut places: Vec<String> =
            references::references(&scene.cursor(), false).into_iter().map(|span| scene.place(span)).collect();
        places.sort();
        places
    };
    assert_eq!(places("output \"a$0ge\""), ["m/tests/a.tftest.hcl:6 age", "main.tf:7 age", "main.tf:8 age"]);
    assert_eq!(
        places("variable \"r$0ule\""),
        ["m/main.tf:5 rule", "m/tests/a.tftest.hcl:3 rule", "m/tests/a.tftest.hcl:6 rule", "main.tf:4 rule"]
    );
}

#[test]
fn highlights_tell_writes_from_reads() {
    let scene = at("local.te$0xt");
    let found: Vec<_> =
        references::highlights(&scene.cursor()).into_iter().map(|(span, writes)| (scene.place(span), writes)).collect();
    assert_eq!(found, [("main.tf:10 text".to_owned(), true), ("main.tf:17 text".to_owned(), false)]);
}

#[test]
fn the_call_hierarchy_is_of_modules() {
    use crate::ide::call_hierarchy::{Call, incoming, module_at, outgoing};
    let scene = Scene::new(
        r#"
        module $0"a" { source = "./a" }
        module "far" { source = "acme/far/aws" }
        #- a/main.tf
        locals {}
        #- other/calls.tf
        module "again" { source = "../a" }"#,
    );
    let shown =
        |calls: Vec<Call>| Vec::from_iter(calls.iter().map(|it| format!("{}: {}", it.node.name, it.node.detail)));
    let called = module_at(&scene.cursor()).unwrap().dir.unwrap();
    assert_eq!(shown(incoming(&scene.snapshot, &called)), ["fixture: module.a", "other: module.again"]);
    assert_eq!(shown(outgoing(&scene.snapshot, called.parent().unwrap())), ["module.a: a", "module.far: not at hand"]);
}
