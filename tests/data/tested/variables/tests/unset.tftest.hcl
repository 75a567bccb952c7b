run "lacks_a_variable" {
  command = plan
}
