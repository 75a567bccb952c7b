use super::Scene;
use crate::ide::highlighting::{self, Class};
use crate::ide::{inlay_hints, lenses, links, outline, ranges, signature};

const FILE: &str = r#"$0# One
# Two
variable "names" {
  default = ["a", "b"]
}
locals {
  first = upper(var.names[0])
  fixed = { a = 1, b = uuid(), c = sensitive("x") }
}
resource "aws_vpc" "v" {
  for_each = toset(var.names)
  tags     = { Name = each.key }
}
module "m" {
  source = "terraform-aws-modules/vpc/aws"
}$1"#;

#[test]
fn inlay_hints_show_known_values_and_counts() {
    let scene = Scene::new(FILE);
    let labels = |options| {
        inlay_hints::inlay_hints(&scene.cursor(), options).into_iter().map(|hint| hint.label).collect::<Vec<_>>()
    };
    assert_eq!(labels(Default::default()), ["= \"A\"", "= 2 instances", "= \"a\" | \"b\""]);
    assert_eq!(labels(inlay_hints::Options { values: false, ..Default::default() }), ["= 2 instances"]);
}

#[test]
fn lenses_count_references() {
    let titles: Vec<String> =
        lenses::reference_counts(&Scene::new(FILE).cursor()).into_iter().map(|lens| lens.title).collect();
    assert_eq!(titles, ["2 references"]);
}

#[test]
fn symbols() {
    let scene = Scene::new(FILE);
    let items = outline::outline(&scene.cursor().file);
    assert_eq!(
        items.iter().map(|item| item.name.as_str()).collect::<Vec<_>>(),
        ["variable \"names\"", "locals", "resource \"aws_vpc\" \"v\"", "module \"m\""]
    );
    assert_eq!(items[1].children[0].kind, outline::ItemKind::Local);
    assert_eq!(
        outline::search(&scene.snapshot, "lfst").iter().map(|item| item.name.as_str()).collect::<Vec<_>>(),
        ["local.first"]
    );
}

#[test]
fn links_lead_to_documentation() {
    let urls = links::links(&Scene::new(FILE).cursor()).into_iter().filter_map(|link| match link.target {
        links::Target::Url(url) => Some(url.split_once(".io")?.1.to_owned()),
        links::Target::File(_) => None,
    });
    assert_eq!(
        urls.collect::<Vec<_>>(),
        ["/providers/hashicorp/aws/latest/docs/resources/vpc", "/modules/terraform-aws-modules/vpc/aws/latest"]
    );
}

#[test]
fn names_are_classed() {
    let scene = Scene::new("locals {\n  $0a = [for x in var.l : upper(x.k)]\n}");
    let cursor = scene.cursor();
    let classes: Vec<_> =
        highlighting::classes(&cursor).into_iter().map(|(span, class)| (cursor.slice(span), class)).collect();
    use Class::*;
    let expected = [
        ("locals", Keyword),
        ("a", Variable),
        ("x", Parameter),
        ("var", Keyword),
        ("l", Variable),
        ("upper", Function),
        ("x", Parameter),
        ("k", Property),
    ];
    assert_eq!(classes, expected);
}

#[test]
fn folds_and_selections() {
    let scene = Scene::new(FILE);
    let comments: Vec<_> = ranges::folds(&scene.cursor())
        .into_iter()
        .filter(|fold| fold.is_comment)
        .map(|fold| scene.place(fold.span))
        .collect();
    assert_eq!(comments, ["main.tf:1 # One\n# Two"]);
    let scene = Scene::new("b { a = f(x.na$0me.z) }");
    let cursor = scene.cursor();
    let selected: Vec<&str> =
        ranges::selections(&cursor).into_iter().rev().take(5).map(|span| cursor.slice(span)).collect();
    assert_eq!(selected, ["name", "x.name", "x.name.z", "f(x.name.z)", "a = f(x.name.z)"]);
}

#[test]
fn signatures_follow_the_cursor() {
    let active = |call: &str| {
        let (signature, active) =
            signature::signature_help(&Scene::new(&format!("locals {{\n  a = {call}\n}}")).cursor())?;
        Some(signature.label[signature.parameters[active].clone()].to_owned())
    };
    assert_eq!(active("substr($0").unwrap(), "text: string");
    assert_eq!(active("substr(upper(\"a,b\"), $0").unwrap(), "offset: number");
    assert_eq!(active("substr(upper(\"a\")$0").unwrap(), "text: string");
    assert_eq!(active("max(1, 2, 3$0)").unwrap(), "numbers: number...");
    assert_eq!(active("max(1)$0"), None);
}

#[test]
fn a_hint_shows_known_pieces_unless_the_code_does() {
    let text = "$0variable \"v\" {}\nlocals {\n  a = \"x-${var.v}\"\n  b = upper(local.a)\n  c = var.v\n}$1";
    let hints = inlay_hints::inlay_hints(&Scene::new(text).cursor(), Default::default());
    assert_eq!(Vec::from_iter(hints.into_iter().map(|hint| hint.label)), [r#"= "X-${upper(var.v)}""#]);
}

#[test]
fn no_hint_shows_a_value_that_becomes_sensitive() {
    let scene = Scene::new(
        r#"$0module "m" {
  source = "./m"
  secret = upper("a")
  name   = upper("c")
}
provider "consul" {
  token = upper("d")
}
resource "aws_db_instance" "this" {
  password = upper("e")
}
output "token" {
  value     = upper("f")
  sensitive = true
}$1
#- m/main.tf
variable "secret" { sensitive = true }"#,
    );
    let hints = inlay_hints::inlay_hints(&scene.cursor(), Default::default());
    assert_eq!(Vec::from_iter(hints.into_iter().map(|hint| hint.label)), [r#"= "C""#]);
}
