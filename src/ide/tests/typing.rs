//! Types a module a character at a time, and asks for every feature at the cursor.

use std::sync::Arc;

use crate::config::FileKind;
use crate::ide::every_feature::check;
use crate::workspace::{Disk, Options, RealDisk, Workspace};

/// `TYPED_FOLDER` names another folder to type, in place of the one that is kept for this.
#[test]
fn no_feature_panics_or_leaves_the_text() {
    let folder =
        std::env::var("TYPED_FOLDER").unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/typed").into());
    let workspace = Workspace::new(vec![folder.clone().into()], Options::default());
    let mut seed: u32 = 1;
    let files = RealDisk.walk(folder.as_ref()).into_iter();
    let files: Vec<_> = files
        .filter(|path| FileKind::of(path) != FileKind::Other || path.extension().is_some_and(|kind| kind == "tftpl"))
        .collect();
    assert!(!files.is_empty());
    for path in files {
        let whole = std::fs::read_to_string(&path).unwrap();
        for (offset, _) in whole.char_indices() {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            // By turns at the end of the file, and in a line with the rest already below it.
            let below = match whole[offset..].find('\n') {
                Some(end) if seed >> 31 == 0 => &whole[offset + end..],
                _ => "",
            };
            workspace.set_text(&path, Some(Arc::from([&whole[..offset], below].concat())));
            check(&workspace.snapshot(), &path, offset);
        }
        workspace.set_text(&path, None);
    }
}
