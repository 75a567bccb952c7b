//! The names of the commands that `workspace/executeCommand` takes.

pub const PREVIEW: &str = "tfsight.preview";
pub const OPEN_PREVIEW: &str = "tfsight.openPreview";
pub const PREVIEW_OUTLINE: &str = "tfsight.previewOutline";
pub const PREVIEW_REPORT: &str = "tfsight.previewReport";
pub const EXPLAIN_REPORT: &str = "tfsight.explainReport";
pub const EXPLAIN: &str = "tfsight.explain";
pub const LIST_INPUTS: &str = "tfsight.listInputs";
pub const SELECT_INPUTS: &str = "tfsight.selectInputs";
pub const APPLY_EDIT: &str = "tfsight.applyEdit";
pub const STATUS: &str = "tfsight.status";
pub const OPEN_STATUS: &str = "tfsight.openStatus";
pub const FETCH: &str = "tfsight.fetch";
pub const LIST_MISSING: &str = "tfsight.listMissing";
pub const TEST: &str = "tfsight.test";
pub const WRITE_TEST: &str = "tfsight.writeTest";
pub const REFACTOR: &str = "tfsight.refactor";
pub const ALL: [&str; 16] = [
    PREVIEW,
    PREVIEW_OUTLINE,
    PREVIEW_REPORT,
    OPEN_PREVIEW,
    EXPLAIN,
    EXPLAIN_REPORT,
    LIST_INPUTS,
    SELECT_INPUTS,
    APPLY_EDIT,
    STATUS,
    OPEN_STATUS,
    FETCH,
    REFACTOR,
    LIST_MISSING,
    TEST,
    WRITE_TEST,
];
