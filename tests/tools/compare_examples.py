"""Compares the first plan of terraform-aws-vpc's examples with Terraform's own.

Usage: compare_examples.py REPOSITORY EXAMPLE..., with loopback as the only network.
In a copy, the data sources that need AWS are replaced by literals.
"""

import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from plans import other_actions, other_values
from program import tfsight
from terraform import Terraform

LITERALS = {
    r"data\.aws_availability_zones\.available\.names": '["eu-west-1a", "eu-west-1b", "eu-west-1c"]',
    r"data\.aws_region\.current(\[0\])?\.(name|region)": '"eu-west-1"',
    r"data\.aws_caller_identity\.current(\[0\])?\.account_id": '"123456789012"',
    r"data\.aws_partition\.current(\[0\])?\.partition": '"aws"',
    r"data\.aws_vpc_endpoint_service\.this\[each\.key\]\.service_name": '"com.amazonaws.eu-west-1.${each.key}"',
}
ONLINE = r"aws_(availability_zones|region|caller_identity|partition|vpc_endpoint_service)"
DECLARATION = re.compile(rf'^data "{ONLINE}" "\w+" \{{(\}}|.*?^\}})', re.MULTILINE | re.DOTALL)
OFFLINE_SETTINGS = """provider "aws" {
  access_key                  = "made-up"
  secret_key                  = "made-up"
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
"""


def main() -> int:
    repository, *examples = sys.argv[1:]
    failed = False
    with tempfile.TemporaryDirectory() as home:
        copy = shutil.copytree(repository, Path(home, "copy"), ignore=shutil.ignore_patterns(".git"))
        for file in copy.rglob("*.tf"):
            text = DECLARATION.sub("", file.read_text()).replace('provider "aws" {\n', OFFLINE_SETTINGS)
            for reference, literal in LITERALS.items():
                text = re.sub(reference, literal, text)
            file.write_text(text)
        terraform = Terraform(Path(home))
        for example in examples:
            folder = copy / "examples" / example
            real, _ = terraform.plan(folder)
            preview = tfsight(folder, "preview")
            totals: Counter[str] = Counter()
            problems = [*other_actions(real, preview), *other_values(real, preview, totals)]
            for problem in problems:
                print(f"{example}: {problem}")
            values = f"{totals['matched']} of {totals['known']} known values"
            print(f"{example}: {len(real['resource_changes'])} instances, {values}, {len(problems)} differences")
            failed |= bool(problems)
    return int(failed or not examples)


if __name__ == "__main__":
    sys.exit(main())
