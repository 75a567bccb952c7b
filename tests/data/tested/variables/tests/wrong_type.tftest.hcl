run "gives_a_list_for_a_number" {
  variables {
    name = "a"
    size = [1]
  }
}
