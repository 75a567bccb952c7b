mock_provider "aws" {}

run "lacks_a_configuration" {
  command = plan
}
