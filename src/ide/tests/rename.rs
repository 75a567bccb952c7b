use super::Scene;
use crate::ide::rename::rename;

#[track_caller]
pub fn check(new: &str, text: &str, expected: &str) {
    let scene = Scene::new(text);
    scene.check_edits(&rename(&scene.cursor(), new).unwrap(), expected);
}

#[track_caller]
pub fn check_refusal(new: &str, text: &str, reason: &str) {
    let refusal = rename(&Scene::new(text).cursor(), new).unwrap_err();
    assert!(refusal.contains(reason), "{refusal}");
}

#[test]
fn a_variable_is_renamed_in_callers_tfvars_and_json() {
    let project = |name: &str, cursor: &str| {
        format!(
            "module \"m\" {{\nsource = \"./m\"\n{name} = var.old\n}}\n#- m/envs/a.tfvars\n{name} = 1\n\
             #- m/main.tf\nvariable \"{cursor}{name}\" {{}}\n\
             #- m/more.tf.json\n{{\"locals\": {{\"a\": \"${{var.{name}}}\"}}}}"
        )
    };
    check("new", &project("old", "$0"), &project("new", ""));
}

#[test]
fn a_resource_gets_its_moved_block() {
    let before = r#"
        resource "aws_vpc" "o$0ld" {} # note

        import {
          to = aws_vpc.old
          id = "x"
        }

        output "id" {
          value      = aws_vpc.old.id
          depends_on = [aws_vpc.old]
        }"#;
    let after = r#"
        resource "aws_vpc" "new" {} # note

        moved {
          from = aws_vpc.old
          to   = aws_vpc.new
        }

        import {
          to = aws_vpc.new
          id = "x"
        }

        output "id" {
          value      = aws_vpc.new.id
          depends_on = [aws_vpc.new]
        }"#;
    check("new", before, after);
    check("new", "data \"aws_vpc\" \"o$0ld\" {}", "data \"aws_vpc\" \"new\" {}");
}

#[test]
fn renaming_back_closes_no_circle() {
    let module = |name: &str, from: &str, to: &str| {
        format!("module \"{name}\" {{}}\n\nmoved {{\n  from = module.{from}\n  to   = module.{to}\n}}")
    };
    check("a", &module("$0b", "a", "b"), &module("a", "b", "a"));
    check_refusal("a", &module("$0c", "a", "b"), "became something else");
}

#[test]
fn bound_names_keep_to_their_scope() {
    check(
        "n",
        "locals {\n  a = [for $0x in [] : [x, [for x in x : x]]]\n}",
        "locals {\n  a = [for n in [] : [n, [for x in n : x]]]\n}",
    );
    let block = |iterator: &str, name: &str| {
        format!(
            r#"resource "a_b" "c" {{
  dynamic "rule" {{
{iterator}    for_each = []
    content {{
      a = {name}.value
    }}
  }}
}}"#
        )
    };
    check("r", &block("", "ru$0le"), &block("    iterator = r\n", "r"));
    check("s", &block("    iterator = r\n", "$0r"), &block("    iterator = s\n", "s"));
}

#[test]
fn clashes_and_invalid_names_are_refused() {
    check_refusal("b", "locals {\n  $0a = 1\n  b = 2\n}", "`local.b` is already declared");
    check_refusal("1 a", "locals {\n  $0a = 1\n}", "not a valid name");
    check_refusal("count", "variable \"$0a\" {}", "cannot be named");
    check_refusal("y", "locals {\n  a = [for y in [] : [for $0x in [] : [x, y]]]\n}", "means something else");
    check_refusal("k", "locals {\n  a = [for k, $0x in [] : x]\n}", "means something else");
    check_refusal("b", "locals {\n  a = var.$0gone\n}", "not declared");
}

#[test]
fn an_output_is_renamed_in_lookups_and_json() {
    let project = |name: &str, cursor: &str| {
        format!(
            r#"
module "m" {{
  source = "./m"
}}
locals {{
  a = [lookup(module.m, "{name}", null), [for m in [module.m] : lookup(m, "{name}")]]
  b = lookup({{ old = 1 }}, "old")
}}
#- more.tf.json
{{"locals": {{"c": "${{module.m[\"{name}\"]}}", "d": "${{lookup(module.m, \"{name}\")}}"}}}}
#- m/main.tf
output "{cursor}{name}" {{
  value = 1
}}"#
        )
    };
    check("new", &project("old", "$0"), &project("new", ""));
}

/// A caller with the calls `one`, `keyed` and `counted` of a module whose output is `name`, and of another.
fn caller(text: &str, name: &str, cursor: &str) -> String {
    format!(
        r#"module "one" {{ source = "./m" }}
module "keyed" {{
  source = "./m"
  for_each = var.keys
}}
module "counted" {{
  source = "./m"
  count = 0
}}
module "other" {{ source = "./other" }}
{}
#- m/main.tf
output "{cursor}{name}" {{ value = 1 }}"#,
        text.replace("NAME", name)
    )
}

#[test]
fn an_output_is_followed_through_locals_loops_and_functions() {
    let text = r#"
locals {
  all = merge(module.keyed, { extra = module.one })
  pair = { ours = module.one, theirs = module.other }
  a = [values(local.all)[*].NAME, one(module.counted).NAME, try(module.counted[0], null).NAME]
  b = [local.pair.ours.NAME, local.pair.theirs.old, [for m in flatten([module.counted, module.one]) : m.NAME]]
  c = [length(module.keyed), keys(module.keyed), "%{ for m in module.counted }${m["NAME"]}%{ endfor }"]
}
resource "terraform_data" "a" {
  for_each = local.all
  input = each.value.NAME
  depends_on = [module.one]
  dynamic "b" {
    for_each = module.counted
    content { c = b.value.NAME }
  }
}"#;
    let twin = "\n#- other/main.tf\noutput \"old\" { value = 2 }";
    check("new", &(caller(text, "old", "$0") + twin), &caller(text, "new", ""));
}

#[test]
fn an_output_whose_name_may_count_elsewhere_is_not_renamed() {
    for (text, reason) in [
        ("module \"n\" {\nsource = \"./n\"\nx = module.one\n}", "main.tf:13, the module's whole value is passed on"),
        ("output \"o\" { value = module.keyed }", "passed on"),
        ("locals { a = templatefile(\"t\", { m = module.one }) }", "passed on"),
        ("locals { a = [for m in module.counted : jsonencode(m)] }", "passed on"),
        ("locals { a = module.one[var.name] }", "computed or gone over"),
        ("locals { a = keys(module.one) }", "computed or gone over"),
        ("locals { a = [for m in [module.one, module.other] : m.old] }", "either the output or"),
        ("locals { a = merge({ old = 2 }, module.one).old }", "either the output or"),
        ("locals { a = try([module.one][0].new, 0) }", "already named"),
    ] {
        check_refusal("new", &caller(text, "old", "$0"), reason);
    }
}

#[test]
fn what_cannot_be_followed_or_is_named_already_is_refused() {
    check_refusal("b", "variable \"$0a\" {}\n#- terraform.tfvars\nb = 1", "already named at terraform.tfvars:1");
    check_refusal("b", "module \"$0a\" {}\nremoved { from = module.b }", "already named");
    check_refusal("b", "variable \"$0a\" {}\n#- b.tf\n= var.a", "syntax error at b.tf:1");
    check_refusal("b", "variable \"$0a\" {}\n#- x.tofu\n\n#- x.tf\nlocals { x = var.a }", "other dialect");
}

#[test]
fn a_variable_is_renamed_in_the_files_that_the_settings_give() {
    let project = |name: &str, cursor: &str| {
        format!("#- common.tfvars\n{name} = 1\n#- a/main.tf\nvariable \"{cursor}{name}\" {{ default = 0 }}")
    };
    let before = project("old", "$0") + "\n#- tfsight.hcl\nvar_files = [\"common.tfvars\"]";
    check("new", &before, &project("new", ""));
    check_refusal("new", &(before + "\n#- b/main.tf\nvariable \"old\" { default = 0 }"), "for the root b too");
}

#[test]
fn a_moved_block_is_not_written_into_a_comment() {
    let resource = |name: &str| format!("resource \"terraform_data\" \"{name}\" {{}} /* One.\nTwo. */");
    let moved = "\n\nmoved {\n  from = terraform_data.a\n  to   = terraform_data.b\n}";
    check("b", &resource("$0a"), &(resource("b") + moved));
}
