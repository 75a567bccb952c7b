mock_data "aws_region" {
  defaults = { region = "from-the-file" }
}

mock_resource "aws_vpc" {
  defaults = { id = "vpc-from-the-file" }
}
