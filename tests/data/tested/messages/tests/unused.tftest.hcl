run "is_evaluated_though_the_condition_holds" {
  command = plan
  variables {
    name = null
  }
}
