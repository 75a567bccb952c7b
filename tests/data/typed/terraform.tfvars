teams = ["a"]
