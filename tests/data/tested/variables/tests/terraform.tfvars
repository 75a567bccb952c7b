zone = "tests"
