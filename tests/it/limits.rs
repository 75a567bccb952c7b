//! Input that is too much ends with a result, or with a message that names the limit.

use crate::program::{folder_with, run};

#[track_caller]
fn check_reports(main: &str, expected: &str) {
    let ran = run(folder_with(&[("main.tf", main)]).path(), &["check"], "");
    assert!(ran.code < 2 && ran.stdout.contains(expected), "{}{}", ran.stdout, ran.stderr);
}

#[track_caller]
fn check_value(main: &str, expr: &str, expected: &str) {
    let ran = run(folder_with(&[("main.tf", main)]).path(), &["eval", expr], "");
    assert_eq!(ran.stdout.trim(), expected, "{}", ran.stderr);
}

fn output(value: &str) -> String {
    format!("output \"a\" {{\n  value = {value}\n}}\n")
}

/// `first`, and then `count` locals that each apply `step` to the one before, written `PREVIOUS`.
fn chain(first: &str, step: &str, count: usize) -> String {
    let steps: String = (1..=count)
        .map(|index| format!("l{index} = {}\n", step.replace("PREVIOUS", &format!("local.l{}", index - 1))))
        .collect();
    format!("locals {{\nl0 = {first}\n{steps}}}\n{}", output(&format!("local.l{count}")))
}

#[test]
fn deep_nesting() {
    check_reports(&output(&format!("{}{}", "[".repeat(100_000), "]".repeat(100_000))), "256");
    check_reports(&chain("1", "[PREVIOUS]", 300), "nest 256 levels");
}

#[test]
fn long_sums_and_chains_have_a_result() {
    check_value(&format!("locals {{\n  a = 1{}\n}}", " + 1".repeat(199_999)), "local.a", "200000");
    check_value(&chain("0", "PREVIOUS + 1", 50_000), "local.l50000", "50000");
}

#[test]
fn values_that_double() {
    check_reports(&chain("\"ab\"", "\"${PREVIOUS}${PREVIOUS}\"", 60), "64 MiB");
    check_reports(&chain("1", "[PREVIOUS, PREVIOUS]", 60), "64 MiB");
}

#[test]
fn many_values_that_are_each_within_the_limit() {
    let copies: String = (0..200).map(|index| format!("l{index} = \"${{local.big}}{index}\"\n")).collect();
    check_reports(&format!("locals {{\nbig = format(\"%30000000d\", 1)\n{copies}}}"), "20000000 steps");
    check_reports(
        &format!("resource \"aws_instance\" \"a\" {{ count = 60000 }}\n{}", output("aws_instance.a[*].id")),
        "20000000 steps",
    );
}

#[test]
fn a_cycle_through_every_node_of_a_chain() {
    let text = chain("local.l5000", "[PREVIOUS, local.l0]", 5000);
    let report = run(folder_with(&[("main.tf", &text)]).path(), &["check"], "").stdout;
    assert!(report.contains("error[cycle]") && report.len() < 100_000, "{}", report.len());
}

#[test]
fn functions_that_multiply() {
    let aliases: String =
        (1..30).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}, *a{0}]\\n", level - 1)).collect();
    for call in [
        "setproduct(range(1000), range(1000), range(1000))",
        "format(\"%999999999d\", 1)",
        "1e99999999",
        &format!("yamldecode(\"a0: &a0 x\\n{aliases}\")"),
    ] {
        check_reports(&output(call), "info[limit]");
    }
}

#[test]
fn too_many_instances() {
    check_reports("resource \"terraform_data\" \"a\" { count = 1000000000 }", "100000 instances");
}

#[test]
fn calls_without_end() {
    check_reports("module \"a\" { source = \"./\" }", "calls itself");
    let modules: Vec<_> = (0..70)
        .map(|depth| (format!("m{depth}/main.tf"), format!("module \"a\" {{ source = \"../m{}\" }}", depth + 1)))
        .collect();
    let folder = folder_with(&modules.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect::<Vec<_>>());
    assert!(run(folder.path(), &["check", "m0"], "").stdout.contains("64 deep"));
}

#[test]
fn a_file_that_is_too_large() {
    check_reports(&"#".repeat((16 << 20) + 1), "16 MiB");
}

#[cfg(unix)]
#[test]
fn link_loops_and_devices() {
    let main = format!(
        "module \"a\" {{ source = \"./loop\" }}\n{}",
        output("[fileset(path.module, \"**\"), file(\"${path.module}/device\")]")
    );
    let folder = folder_with(&[("main.tf", &main)]);
    std::os::unix::fs::symlink(".", folder.path().join("loop")).unwrap();
    std::os::unix::fs::symlink("/dev/zero", folder.path().join("device")).unwrap();
    let report = run(folder.path(), &["check"], "").stdout;
    assert!(report.contains("calls itself") && report.contains("only regular files"), "{report}");
}
