//! The blocks and arguments of test files and mock files.

use super::ConstantType::*;
use super::Dialect::*;
use super::Kind::*;
use super::blocks::{ASSERT, VARIABLE};
use super::{ArgumentSpec, BlockSpec, argument, block};

const TARGET: ArgumentSpec = argument("target", Unchecked, "The address of what is overridden.").required();
const VALUES: ArgumentSpec = argument("values", Unchecked, "Values for the computed attributes.");
const DEFAULTS: ArgumentSpec = argument("defaults", Unchecked, "Values for the computed attributes.");
const OVERRIDE_DURING: ArgumentSpec =
    argument("override_during", Keyword(&["plan", "apply"]), "When the computed attributes become known.");

pub static TEST_FILE: BlockSpec = BlockSpec {
    blocks: &[
        &TEST,
        &RUN,
        &TEST_VARIABLES,
        &VARIABLE,
        &TEST_PROVIDER,
        &MOCK_PROVIDER,
        &OVERRIDE_RESOURCE,
        &OVERRIDE_DATA,
        &OVERRIDE_MODULE,
    ],
    ..block("", "A test file.")
};

static TEST: BlockSpec = BlockSpec {
    arguments: &[
        argument("parallel", Constant(Flag), "Lets its runs go on beside each other."),
        argument("skip_cleanup", Constant(Flag), "Leaves what its runs created."),
    ],
    single: true,
    ..block("test", "Settings of this test file.")
};

static RUN: BlockSpec = BlockSpec {
    labels: &["name"],
    arguments: &[
        argument("command", Keyword(&["plan", "apply"]), "Whether to plan only, or to apply."),
        argument("providers", Unchecked, "The provider configurations that the run gets."),
        argument("expect_failures", References, "The conditions that should fail."),
        argument("state_key", Constant(Text), "Names the state that the run uses."),
        argument("parallel", Constant(Flag), "Lets it run beside others."),
        argument("skip_cleanup", Constant(Flag), "Leaves what it created."),
    ],
    blocks: &[
        &PLAN_OPTIONS,
        &TEST_VARIABLES,
        &TEST_MODULE,
        &ASSERT,
        &OVERRIDE_RESOURCE,
        &OVERRIDE_DATA,
        &OVERRIDE_MODULE,
        &TEST_BACKEND,
    ],
    ..block("run", "One plan or apply, with assertions.")
};

static PLAN_OPTIONS: BlockSpec = BlockSpec {
    arguments: &[
        argument("mode", Keyword(&["normal", "refresh-only"]), "The kind of plan."),
        argument("refresh", Constant(Flag), "Whether objects are read first."),
        argument("replace", Unchecked, "Instances to replace."),
        argument("target", Unchecked, "What to limit the plan to."),
    ],
    single: true,
    ..block("plan_options", "Options of the plan.")
};

static TEST_VARIABLES: BlockSpec =
    BlockSpec { open: true, single: true, ..block("variables", "Values for the variables under test.") };

static TEST_MODULE: BlockSpec = BlockSpec {
    arguments: &[
        argument("source", Constant(Text), "Where the module is.").required(),
        argument("version", Constant(Text), "The versions that may be used."),
    ],
    single: true,
    ..block("module", "Another module to run instead.")
};

static TEST_BACKEND: BlockSpec = BlockSpec {
    labels: &["type"],
    open: true,
    evaluated: false,
    single: true,
    ..block("backend", "Where the state of the run is kept.")
};

static TEST_PROVIDER: BlockSpec = BlockSpec {
    labels: &["name"],
    open: true,
    evaluated: false,
    ..block("provider", "Configures a provider for the tests.")
};

static MOCK_PROVIDER: BlockSpec = BlockSpec {
    labels: &["name"],
    arguments: &[
        argument("alias", Constant(Text), "Names this configuration, to tell it from the default one."),
        argument("source", Constant(Text), "A folder of `.tfmock.hcl` files."),
        argument("for_each", Unchecked, "A map or a set of strings, with a mock for each key.").only(OpenTofu),
        OVERRIDE_DURING,
    ],
    blocks: MOCK_DATA_BLOCKS,
    ..block("mock_provider", "Stands in for a provider.")
};

pub static MOCK_FILE: BlockSpec = BlockSpec { blocks: MOCK_DATA_BLOCKS, ..block("", "A mock file.") };

static MOCK_DATA_BLOCKS: &[&BlockSpec] = &[&MOCK_RESOURCE, &MOCK_DATA, &OVERRIDE_RESOURCE, &OVERRIDE_DATA];

static MOCK_RESOURCE: BlockSpec = BlockSpec {
    labels: &["type"],
    arguments: &[DEFAULTS, OVERRIDE_DURING],
    ..block("mock_resource", "Gives fixed values to every resource of a type.")
};

static MOCK_DATA: BlockSpec = BlockSpec {
    labels: &["type"],
    arguments: &[DEFAULTS, OVERRIDE_DURING],
    ..block("mock_data", "Gives fixed values to every data source of a type.")
};

static OVERRIDE_RESOURCE: BlockSpec = BlockSpec {
    arguments: &[TARGET, VALUES, OVERRIDE_DURING],
    ..block("override_resource", "Gives fixed values to one resource.")
};

static OVERRIDE_DATA: BlockSpec = BlockSpec {
    arguments: &[TARGET, VALUES, OVERRIDE_DURING],
    ..block("override_data", "Gives fixed values to one data source.")
};

static OVERRIDE_MODULE: BlockSpec = BlockSpec {
    arguments: &[TARGET, argument("outputs", Unchecked, "Values for the module's outputs."), OVERRIDE_DURING],
    ..block("override_module", "Gives fixed values to one module.")
};
