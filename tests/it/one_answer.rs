//! Hover and `eval` show the values that the preview shows.

use serde_json::Value as Json;

use crate::lsp::editor::Editor;
use crate::program::run;

const ROOT: &str = r#"output "policy" { value = data.aws_iam_policy_document.a.minified_json }
output "labels" { value = google_storage_bucket.a.effective_labels }
output "name" { value = local.name }
output "class" { value = google_storage_bucket.a.storage_class }
output "tags" { value = aws_vpc.a.tags_all }

locals {
  name = "ex-${basename(path.cwd)}"
}
provider "aws" {
  default_tags {
    tags = { Team = "video" }
  }
}
data "aws_iam_policy_document" "a" {
  statement {
    actions = ["s3:GetObject"]
  }
}
resource "aws_vpc" "a" {}
resource "google_storage_bucket" "a" {
  name     = "a"
  location = "EU"
  labels   = { cost = "shared" }
}
"#;

#[test]
fn hover_and_eval_agree_with_the_preview() {
    let mut editor = Editor::start(&[("complete/main.tf", ROOT)]);
    editor.open("complete/main.tf", ROOT);
    let dir = editor.folder.path().join("complete");
    let plan: Json = serde_json::from_str(&run(&dir, &["preview", "--format", "json"], "").stdout).unwrap();
    let words = ["s3:GetObject", "shared", "ex-complete", "STANDARD", "video"];
    for (number, (line, word)) in ROOT.lines().zip(words).enumerate() {
        let name = line.split('"').nth(1).unwrap();
        let expression = line.split(' ').nth(5).unwrap();
        let planned = &plan["output_changes"][name]["after"];
        assert!(planned.to_string().contains(word), "{planned}");

        let evaluated: Json =
            serde_json::from_str(&run(&dir, &["eval", "--format", "json", expression], "").stdout).unwrap();
        assert_eq!(&evaluated["value"], planned);

        let hover = editor.hover("complete/main.tf", number as u32, line.len() as u32 - 4);
        assert!(hover.contains(word), "{hover}");
    }
}
