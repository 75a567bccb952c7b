use std::fs::read_to_string;

use crate::program::{folder_with, run};

#[test]
fn formats_what_terraform_would_and_names_it() {
    let folder =
        folder_with(&[("a/b.tfvars", "a=1\n"), ("ok.tf", "a = 1\n"), (".terraform/c.tf", "a=1\n"), ("d.hcl", "a=1\n")]);
    let checked = run(folder.path(), &["fmt", "--check"], "");
    assert_eq!((checked.code, checked.stdout.replace('\\', "/").as_str()), (1, "a/b.tfvars\n"));
    assert!(run(folder.path(), &["fmt", "--diff"], "").stdout.ends_with("-a=1\n+a = 1\n"));
    assert_eq!(read_to_string(folder.path().join("a/b.tfvars")).unwrap(), "a=1\n");
    assert_eq!(run(folder.path(), &["fmt"], "").code, 0);
    assert_eq!(read_to_string(folder.path().join("a/b.tfvars")).unwrap(), "a = 1\n");
    assert_eq!(run(folder.path(), &["fmt", "--check"], "").code, 0);
    assert_eq!(run(folder.path(), &["fmt", "-"], "b=2").stdout, "b = 2");
}

#[test]
fn a_broken_file_is_left_alone_and_the_rest_formatted() {
    let folder = folder_with(&[("bad.tf", "a=1\nb=(\n"), ("good.tf", "a=1\n")]);
    let ran = run(folder.path(), &["fmt"], "");
    assert_eq!((ran.code, ran.stdout.as_str()), (2, "good.tf\n"));
    assert!(ran.stderr.contains("bad.tf:2:3: "), "{}", ran.stderr);
    assert_eq!(read_to_string(folder.path().join("bad.tf")).unwrap(), "a=1\nb=(\n");
    assert!(run(folder.path(), &["fmt", "absent.tf"], "").stderr.contains("cannot read absent.tf"));
}
